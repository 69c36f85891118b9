import { jest } from '@jest/globals';
import { Agent } from 'toolwright';
import { collect, failureOf, hang, resultsIn, tick, toolOf } from '../fixtures/harness.js';

/** Streams its calls, lets `midway` look at the world, and only then ends the turn. */
function agentStreaming(names, tools, midway, config = {}) {
  const toolCalls = names.map((name, index) => ({ id: `c${index}`, name, arguments: '{}' }));
  async function respond({ messages, onToolCall }) {
    if (messages.length > 1) return { message: { role: 'assistant', content: 'Done.' }, finishReason: 'stop' };
    for (const call of toolCalls) onToolCall?.(call);
    await tick();
    midway();
    return { message: { role: 'assistant', content: '', toolCalls }, finishReason: 'tool_calls' };
  }
  return new Agent({ name: 'Main', model: { name: 'paced', provider: 'test', respond }, tools, ...config });
}

test.each([
  [['read', 'read', 'write', 'read'], {}, ['c0', 'c1']],
  [['write', 'read'], {}, []],
  [['concurrent', 'read'], {}, []],
  [['read', 'read', 'read'], { maxConcurrency: 2 }, ['c0', 'c1']],
  [['read'], { guardrails: { output: [() => true] } }, []],
])('of %j with %j, only %j start before the turn ends, and each runs once', async (names, config, early) => {
  const ran = [];
  const note = (_args, ctx) => (ran.push(ctx.callId), ctx.iteration);
  const tools = [
    toolOf('read', note, { readOnly: true }),
    toolOf('write', note),
    toolOf('concurrent', note, { concurrent: true }),
  ];
  let midway;
  const events = await collect(agentStreaming(names, tools, () => (midway = [...ran]), config).stream('Go.'));
  expect(midway).toEqual(early);
  expect(ran).toEqual(names.map((_, index) => `c${index}`));
  expect(resultsIn(events.at(-1).result)).toEqual(names.map(() => '1'));
  expect(events.filter(({ type }) => type === 'tool_result')).toHaveLength(names.length);
});

test('an early read is still guarded', async () => {
  const read = jest.fn();
  const config = { guardrails: { toolCall: [() => false] } };
  await collect(
    agentStreaming(['read'], [toolOf('read', read, { readOnly: true })], () => undefined, config).stream('Go.'),
  );
  expect(read).not.toHaveBeenCalled();
});

test('an early read is cancelled, and leaves no trace in the history, when the stream breaks', async () => {
  let signal;
  const read = toolOf('read', (_args, ctx) => (({ signal } = ctx), hang()), { readOnly: true });
  const breakStream = () => {
    throw new Error('Reset.');
  };
  const error = await failureOf(collect(agentStreaming(['read'], [read], breakStream).stream('Go.')));
  expect([signal.aborted, error.messages]).toEqual([true, [{ role: 'user', content: 'Go.' }]]);
});
