import { Agent, createFunctionTool } from 'toolwright';
import { z } from 'zod';
import { Imitation } from './imitation.js';
import { SERVERS } from './servers.js';

function imitate(server) {
  let count = 100_000_000;
  return new Imitation(server, () => String(++count));
}

describe.each(Object.keys(SERVERS))('%s', (server) => {
  test.each(['plain', 'streamed'])('takes a call and an answer, %s', async (way) => {
    const imitation = imitate(server);
    const asked: number[] = [];
    const schema = z.object({ n: z.number() });
    const look = createFunctionTool(({ n }) => asked.push(n), { name: 'look', description: 'Look.', schema });
    const calls = [1, 2].map((n) => ({ name: 'look', args: `{"n":${n}}` }));
    imitation.script = [
      { text: 'Let me see.', thought: 'I should look.', calls, end: 'stop' },
      { text: 'Both are there.', thought: 'That is all.', calls: [], end: 'stop' },
    ];
    const agent = new Agent({ name: 'Clerk', model: imitation.model, tools: [look] });

    let result: any = way === 'plain' && (await agent.run('Look.'));
    if (way === 'streamed') for await (const event of agent.stream('Look.')) result = (event as any).result;

    expect(imitation.requests.map(({ refusals }) => refusals)).toEqual([[], []]);
    expect(asked).toEqual([1, 2]);
    expect(result.output).toBe('Both are there.');
    expect(result.usage.inputTokens).toBe(40);
  });
});

const user = (content: unknown = 'Hello') => ({ role: 'user', content });
const picture = (url) => user([{ type: 'image_url', image_url: { url } }]);
const step = ({ id = 'abcdefghi', name = 'look', args = '{}', ...rest }: any = {}) => [
  user(),
  {
    role: 'assistant',
    content: null,
    tool_calls: [{ id, type: 'function', function: { name, arguments: args } }],
    ...rest,
  },
  { role: 'tool', tool_call_id: id, content: 'Found.' },
];

test.each<[string, object[], string]>([
  ['openai chat', step().slice(0, 2), 'a call without a result'],
  ['openai chat', [user(), step()[2]], 'a result without a call'],
  ['azure chat', step({ name: 'functions.look' }), 'a name is not'],
  ['anthropic compatible', [user('\ud83d')], 'a lone surrogate'],
  ['anthropic compatible', [...step(), ...step()], 'a repeated call id'],
  ['anthropic compatible', [picture('data:image/png;base64,/9j/4A==')], 'a mislabelled image'],
  ['gemini compatible', step(), 'a call without a thought signature'],
  ['groq', step({ channel: 'analysis' }), 'unknown message field: channel'],
  ['mistral', step({ id: 'call_1' }), 'a call id is not'],
  ['mistral', [...step(), user()], 'user after tool'],
  ['deepseek', step(), 'calls without reasoning_content'],
  ['xai', [user('')], 'an empty user message'],
  ['openrouter', step({ reasoning_details: [{ type: 'reasoning.text', text: 'Hm.' }] }), 'an invalid signature'],
  ['ollama', [picture('https://example.com/photo.png')], 'a linked image'],
  ['vllm', step({ args: '{"n":' }), 'not a JSON object'],
  ['llama.cpp', [user(), { role: 'system', content: 'Be brief.' }], 'a system message that is not first'],
  ['unknown', step({ reasoning_content: '' }), 'unknown message field'],
])('%s refuses a bad history (%#)', async (server, messages, reason) => {
  const response = await imitate(server).fetch('/chat/completions', { body: JSON.stringify({ messages }) });
  expect(response.status).toBe(400);
  expect(await response.text()).toContain(reason);
});
