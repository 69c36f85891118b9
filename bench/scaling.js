// Each way into the library at one size and at ten times it. Run: npm run bench:setup && node bench/scaling.js
import assert from 'node:assert/strict';
import { Agent, ToolRegistry, createFunctionTool, extractTools, openaiModel } from 'toolwright';
import { SimulatedTools } from 'toolwright/toolsets/simulated';
import { orderDto, orderTools } from './order-tools.js';
import { zodOrder } from './overhead/runners/zod-order.js';
import { BASE_URL, order, toolName } from './overhead/workloads.js';
import { z } from 'zod';

const range = (length, make) => Array.from({ length }, (_, index) => make(index));
const ORDER = JSON.stringify(order);
const tool = (name, fn, options) => createFunctionTool(fn, { name, description: name, ...options });
const calling = (registry, name, args) => async () => assert((await registry.call(name, args)).ok);
const only = (fn, options, args) => calling(new ToolRegistry([tool('t', fn, options)]), 't', args);

function responsesModel(turns) {
  const call = (turn) => ({ type: 'function_call', call_id: `call_${turn}`, name: toolName(0), arguments: ORDER });
  const answer = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] };
  const replies = [...range(turns - 1, call), answer].map((item) =>
    JSON.stringify({ status: 'completed', output: [item] }),
  );
  let asked = 0;
  const fetch = async (_url, { body }) => (assert(body.lastIndexOf('}') > 0), new Response(replies[asked++ % turns]));
  return openaiModel('bench', { api: 'responses', baseURL: BASE_URL, fetch });
}

/** Calls `t` a number of times when the user has just spoken, and otherwise answers. */
const callingModel = (calls) => ({
  name: 'bench',
  provider: 'bench',
  async respond({ messages }) {
    const toolCalls =
      messages.at(-1).role === 'user'
        ? range(calls, (n) => ({ id: `c${n}`, name: 't', arguments: '{"input":""}' }))
        : undefined;
    return { message: { role: 'assistant', content: toolCalls ? '' : 'Done.', toolCalls }, finishReason: 'stop' };
  },
});
const answering = (agent) => async () => assert.equal((await agent.run('Go.')).output, 'Done.');

async function resuming(length, stateSecret) {
  const agent = new Agent({
    name: 'A',
    model: callingModel(1),
    tools: [tool('t', () => 1, { needsApproval: true })],
    stateSecret,
  });
  const history = range(length, (n) => ({ role: n % 2 ? 'user' : 'assistant', content: `Message ${n}. `.repeat(10) }));
  const paused = await agent.run(history);
  const [state, decisions] = [JSON.stringify(paused.state), { [paused.pending[0].id]: true }];
  return async () => assert.equal((await agent.resume(JSON.parse(state), decisions)).output, 'Done.');
}

const rows = (length) => range(length, (id) => ({ ...order, id, at: new Date(id) }));

/** `[what, the smaller size, a function from a size to the work]` */
const cases = [
  [
    '`registry.call` with a DTO, among N tools',
    100,
    (n) => calling(extractTools(new (orderTools(n, () => 1))()), toolName(0), ORDER),
  ],
  [
    '`registry.call` with zod, among N tools',
    100,
    (n) => calling(new ToolRegistry(range(n, (i) => tool(`t${i}`, () => 1, { schema: zodOrder() }))), 't0', ORDER),
  ],
  [
    '`registry.call` with a generated schema (`get_weather`), among N tools',
    100,
    (n) =>
      calling(
        new ToolRegistry().merge(
          ...range(n, (i) =>
            extractTools(new SimulatedTools())
              .filter(({ name }) => name === 'get_weather')
              .prefix(`p${i}`),
          ),
        ),
        'p0_get_weather',
        '{"city":"Ulm"}',
      ),
  ],
  [
    '`extractTools` on a new instance with N tools',
    10,
    (n) => {
      const Tools = orderTools(n, () => 1);
      return () => assert.equal(extractTools(new Tools()).size, n);
    },
  ],
  [
    'An argument of N kB of text',
    100,
    (n) => only(() => 1, {}, JSON.stringify({ input: 'word\n'.repeat((n * 1000) / 6) })),
  ],
  [
    'An argument of N orders, zod (6,000 are 1 MB)',
    600,
    (n) => only(() => 1, { schema: z.object({ all: z.array(zodOrder()) }) }, `{"all":[${range(n, () => ORDER)}]}`),
  ],
  [
    'An argument with N unknown keys, refused',
    5000,
    (n) => {
      const registry = new ToolRegistry([tool('t', () => 1, { schema: orderDto() })]);
      const args = JSON.stringify(Object.fromEntries(range(n, (i) => [`key${i}`, i])));
      return async () => assert(!(await registry.call('t', args)).ok);
    },
  ],
  [
    'A result of N rows, uncut (5,000 are 1 MB)',
    5000,
    (n) => ((all) => only(() => all, { maxResultLength: Infinity }, '{"input":""}'))(rows(n)),
  ],
  ['A result of N rows, cut to the default size', 5000, (n) => ((all) => only(() => all, {}, '{"input":""}'))(rows(n))],
  [
    'A turn of N calls',
    100,
    (n) => answering(new Agent({ name: 'A', model: callingModel(n), tools: [tool('t', () => 1, { readOnly: true })] })),
  ],
  [
    'A run of N turns on the Responses API',
    20,
    (n) =>
      answering(
        new Agent({
          name: 'A',
          model: responsesModel(n),
          tools: extractTools(new (orderTools(10, () => 1))()),
          maxIterations: n,
        }),
      ),
  ],
  ['`resume` from JSON with N messages', 200, (n) => resuming(n)],
  ['The same, with `stateSecret`', 200, (n) => resuming(n, 'secret')],
];

/** The best of five rounds of about 100 ms, in CPU microseconds. */
async function time(work) {
  let [best, repeats] = [Infinity, 1];
  for (let round = 0; round < 7; round++) {
    const start = process.cpuUsage();
    for (let index = 0; index < repeats; index++) await work();
    const { user, system } = process.cpuUsage(start);
    const each = Math.max(user + system, 1) / repeats;
    if (round > 1) best = Math.min(best, each);
    repeats = Math.min(Math.ceil(100_000 / each), repeats * 100);
  }
  return best;
}

const show = (figure) => Number(figure.toPrecision(2)).toLocaleString('en');
console.log('| Work | N | CPU µs at N | At 10 × N | Growth |\n| --- | --: | --: | --: | --: |');
for (const [label, size, prepare] of cases) {
  // Warms the compiler up, or the smaller size would pay for it.
  await time(await prepare(size));
  const [small, large] = [await time(await prepare(size)), await time(await prepare(10 * size))];
  console.log(`| ${label} | ${show(size)} | ${show(small)} | ${show(large)} | ${(large / small).toFixed(1)} |`);
}
