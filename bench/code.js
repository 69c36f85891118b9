// run_javascript through the call pipeline, and the turns and tokens that it saves on a job of 20 calls.
//
//   npm run build && node bench/code.js
import { Agent, ToolRegistry, createFunctionTool, extractTools, openaiModel } from '../dist/esm/index.js';
import { startTestServer } from '../dist/esm/testing.js';
import { CodeTools } from '../dist/esm/toolsets/code.js';
import { measure, report, succeed } from './fresh-process.js';

const object = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });
const [string, number] = [{ type: 'string' }, { type: 'number' }];
const idOf = (index) => `ord_${1001 + index}`;
const order = (id) => ({
  id,
  customer: 'Acme Trading Ltd',
  status: 'paid',
  placedAt: '2025-03-14T09:26:53Z',
  lines: [
    { sku: 'TEA-250', quantity: 3, price: 4.5 },
    { sku: 'POT-1L', quantity: 1, price: 24 },
  ],
  total: 37.5,
});
const lines = { type: 'array', items: object({ sku: string, quantity: number, price: number }) };
const orders = new ToolRegistry([
  createFunctionTool(({ id }) => order(id), {
    name: 'get_order',
    description: 'Get an order by its id.',
    schema: object({ id: string }),
    outputSchema: object({ id: string, customer: string, status: string, placedAt: string, lines, total: number }),
    readOnly: true,
  }),
]);

const totalOf = (count) => `let sum = 0;
for (let n = 1001; n <= ${1000 + count}; n++) sum += (await tools.get_order({ id: 'ord_' + n })).total;
return sum;`;
const logs = (megabytes) => `const line = 'x'.repeat(999); for (let n = 0; n < ${megabytes}e3; n++) console.log(line)`;
const sorts = (count) => `Array.from({ length: ${count} }, (_, n) => (n * 7919) % 100003).sort((a, b) => a - b)[0]`;
const SCRIPTS = {
  '1 + 1': '1 + 1',
  '20 calls': totalOf(20),
  '200 calls': totalOf(200),
  'one call, among 10 tools': totalOf(1),
  'one call, among 1,000 tools': totalOf(1),
  'sort 10,000': sorts(1e4),
  'sort 100,000': sorts(1e5),
  'log 10 MB': logs(10),
  'log 100 MB': logs(100),
};

/** Plays a model's turns through the real loop and client, and counts the JSON that each side sends. */
async function cost(tools, turns) {
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
  const replies = [...turns.map((toolCalls) => ({ toolCalls })), { text: 'They come to 750.00.' }];
  const server = await startTestServer(replies);
  const model = openaiModel('scripted', { api: 'chat', baseURL: server.baseURL, apiKey: 'none' });
  const { messages } = await new Agent({ name: 'Clerk', model, tools, maxIterations: 21 }).run(
    'What do orders ord_1001 to ord_1020 come to?',
  );
  await server.close();
  const failed = messages.find(({ role, content }) => role === 'tool' && content.startsWith('Error'));
  if (failed) throw new Error(failed.content);
  const count = (values) => values.reduce((sum, value) => sum + countTokens(JSON.stringify(value)), 0);
  const input = count(server.requests.map(({ body }) => [body.tools, body.messages]));
  return { turns: server.requests.length, input, output: count(replies), total: input + count(replies) };
}

const [name] = process.argv.slice(2);
const size = Number(/among ([\d,]+)/.exec(name)?.[1].replace(',', '') ?? 1);
const others = Array.from({ length: size - 1 }, (_, index) => ({ ...orders.tools[0], name: `get_other_${index}` }));
const code = extractTools(new CodeTools({ tools: orders.merge(others), maxCalls: 200 }));
if (name) {
  await measure(() => succeed(code, 'run_javascript', { code: SCRIPTS[name] }));
} else {
  await report(Object.keys(SCRIPTS));
  const calls = Array.from({ length: 20 }, (_, index) => ({ name: 'get_order', args: { id: idOf(index) } }));
  console.table({
    'one call a turn': await cost(
      orders,
      calls.map((call) => [call]),
    ),
    'all calls in one turn': await cost(orders, [calls]),
    'one script': await cost(code, [[{ name: 'run_javascript', args: { code: totalOf(20) } }]]),
  });
}
