import { Agent, createFunctionTool } from 'toolwright';
import { replayModel } from 'toolwright/testing';

// Never regenerate this file: it stands for what users have stored.
test('a recording of format version 1 replays whole', async () => {
  const model = replayModel('src/testing/fixtures/recording-v1.json');
  const shout = createFunctionTool((text) => text.toUpperCase(), { name: 'shout', description: 'Shouts.' });
  const result = await new Agent({ name: 'Crier', instructions: 'Shout.', model, tools: [shout] }).run('Say hello.');
  expect(result).toMatchObject({ output: 'It is HELLO.', usage: { requests: 2, inputTokens: 7 } });
  expect(result.messages[2]).toMatchObject({ role: 'tool', content: 'HELLO' });
  expect(model.remaining).toBe(0);
});
