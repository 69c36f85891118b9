import fc from 'fast-check';
import { Agent, MemoryStore, createFunctionTool } from '../../index.js';
import { scriptedModel } from '../../testing/index.js';
import { observeSpans } from '../../tracing/index.js';
import { inRun } from '../host/place.js';
import { recorder } from '../host/recorder.js';
import { RunLog } from '../run-log.js';

let log: RunLog, spans: any[];
observeSpans(recorder((span, prompt) => log.add(span, prompt)));
function start() {
  spans = [];
  log = new RunLog(({ span }: any) => span?.kind === 'model' && span.outcome !== 'running' && spans.push(span));
}
beforeEach(start);

const breaks = () => spans.flatMap(({ cacheBreak }) => cacheBreak ?? []);
const toolOf = (name, description = 'Does it.', run: any = () => 'ok') =>
  createFunctionTool(run, { name, description, schema: { type: 'object', properties: {} }, readOnly: true });
const [a, b, c] = ['a', 'b', 'c'].map((name) => toolOf(name));
const user = (content) => ({ role: 'user', content });
const history = [user('My code is 1234 today'), { role: 'assistant', content: 'Noted' }, user('Thanks')];
const model = (name = 'm') => scriptedModel(() => ({ text: '{}', usage: { inputTokens: 1000 } }), { name });
const ask = ({ messages = history, ...config }: any = {}) =>
  inRun('run', () =>
    new Agent({ name: 'Shop', instructions: 'It is 09:15 here.', model: model(), tools: [a, b], ...config }).run(
      messages,
    ),
  );

test.each([
  [{ instructions: 'It is 09:16 here.' }, 'The instructions changed.', { removed: '09:15', added: '09:16' }],
  [{ tools: [a, b, c], instructions: 'Other' }, 'A tool was added: `c`.'],
  [{ tools: [b] }, 'A tool was removed: `a`.'],
  [{ tools: [b, a] }, 'The tools were reordered: `b` stands where `a` stood.'],
  [{ tools: [a, toolOf('b', 'Undoes it.')] }, 'The definition of `b` changed.', { removed: 'Does', added: 'Undoes' }],
  [{ model: model('n') }, 'The model changed from toolwright/m to toolwright/n.'],
  [{ tools: [a, b], outputSchema: { type: 'object', properties: {} } }, 'The output schema changed.'],
  [
    { messages: history.with(0, user('My code is X today')) },
    'Message 1, from the user, was edited.',
    { removed: '1234' },
  ],
  [{ messages: history.slice(2) }, 'Message 1, from the user, was dropped.'],
  [{ messages: [user('First'), ...history] }, 'A message, from the user, was put in before message 1.'],
])('names the first change: case %#', async (config, message, words = undefined) => {
  await ask();
  await ask(config);
  expect(breaks()).toMatchObject([{ message, cost: undefined, ...(words && { words }) }]);
});

test('prices what was lost at the difference between a fresh token and a cached one', async () => {
  const prices = { m: { input: 10, output: 50, cacheRead: 1 } };
  await ask({ prices });
  await ask({ prices, tools: [b, a] });
  expect(breaks()).toMatchObject([{ tokens: 1000, cost: expect.closeTo(0.009, 9) }]);
});

test('found tools may be added at the end, and their leaving is expected', async () => {
  const found = (...addedTools) => ({
    plugins: [{ name: 'adds', model: (step, next) => next({ ...step, request: { ...step.request, addedTools } }) }],
  });
  const [early, late] = [1, 3].map((at) => ({ at, tools: [toolOf(`at_${at}`)], guidance: 'Be brief.' }));
  for (const added of [[early], [early, late], [late], [{ ...late, guidance: 'Be kind.' }]]) await ask(found(...added));
  expect(spans.map(({ cacheBreak }) => cacheBreak?.cause)).toEqual([
    undefined,
    undefined,
    'compaction',
    'instructions',
  ]);
});

test.each([true, false])(
  'tool search breaks nothing, whether or not the model takes added tools (%s)',
  async (addsTools) => {
    const topics = ['weather', 'taxi', 'hotel', 'train'];
    const tools = [...Array.from({ length: 200 }, (_, n) => `widget_${n}`), ...topics].map((it) =>
      toolOf(it, `${it}.`),
    );
    const call = (name, args) => (addsTools ? { name, args } : { name: 'call_tool', args: { name, arguments: args } });
    const conversation = new MemoryStore().conversation('c');
    for (const [asked, found] of [topics.slice(0, 2), topics.slice(2), ['weather', 'hotel']]) {
      const turns = [call('find_tools', { query: found }), call(found, {}), call(asked, {})];
      const replies = scriptedModel([...turns.map((it) => ({ toolCalls: [it] })), 'Done.'], { name: 'm' });
      const agent = new Agent({ name: 'Shop', tools, model: Object.assign(replies, { addsTools }) });
      const { messages } = await inRun('run', () => agent.run(`${asked}?`, { conversation }));
      expect(messages.at(-2)).toMatchObject({ name: asked, content: 'ok' });
      expect(spans.at(-1).toolCount).toBeLessThan(5);
    }
    expect([spans.length, breaks()]).toEqual([12, []]);
  },
);

test('a history that only grows breaks nothing', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.string({ minLength: 1 }), { minLength: 2, maxLength: 5 }), async (questions) => {
      start();
      let messages: any[] = [];
      for (const text of questions)
        ({ messages } = await ask({ messages: structuredClone([...messages, user(text)]) }));
      expect([spans.length, breaks()]).toEqual([questions.length, []]);
    }),
    { seed: 17, numRuns: 20 },
  ));

test('a new chat, and each call of an inner agent, is a conversation of its own', async () => {
  const inner = new Agent({ name: 'Shop', model: model() }).asTool({ name: 'inner' });
  const toolCalls = Array.from({ length: 40 }, (_, n) => ({ name: 'inner', args: { input: `${n}` } }));
  await ask();
  log.cache.forgetChat();
  const { messages } = await ask({ tools: [inner], model: scriptedModel([{ toolCalls }, 'Done'], { name: 'm' }) });
  expect([spans.length, breaks()]).toEqual([43, []]);
  await ask({ tools: [inner], messages: [...messages, user('More')], instructions: 'Other' });
  expect(breaks()).toMatchObject([{ cause: 'instructions' }]);
});

test('compaction is expected, and its summaries are no turns', async () => {
  const replies = scriptedModel(({ tools, messages }) =>
    tools.length > 0 && messages.at(-1)!.role === 'user' ? { toolCalls: [{ name: 'read' }] } : 'Words. '.repeat(60),
  );
  const tools = [toolOf('read', 'Reads.', () => 'row '.repeat(300))];
  let messages: any[] = [];
  for (let turn = 0; turn < 30; turn++) {
    const config = { model: replies, tools, compaction: { contextWindow: 4000 } };
    ({ messages } = await ask({ ...config, messages: [...messages, user(`Question ${turn}`)] }));
  }
  expect(breaks().map(({ cause }) => cause)).toEqual(messages.filter((it) => it.compaction).map(() => 'compaction'));
  expect(spans.filter(({ purpose }) => purpose).length).toBe(spans.length - 60);
  expect(spans.length).toBeGreaterThan(60);
});
