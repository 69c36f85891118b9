import { jest } from '@jest/globals';
import { ToolRegistry, createFunctionTool } from 'toolwright';

const described = (name, description, options = {}) =>
  createFunctionTool(() => name, { name, description, ...options });
const units = {
  type: 'object',
  properties: { scale: { enum: ['celsius', 'kelvin'], description: 'A thermometer scale.' } },
};
const tools = () => [
  described('getHTTPStatus', 'Check whether a site is up.'),
  described('refund_order', 'Give money back for a purchase.', { enabled: (ctx) => ctx.context !== 'guest' }),
  described('list_orders', 'List purchases.'),
  described('convert', 'Convert a value.', { schema: units }),
  described('cafe', 'Réserver une table au café.'),
  described('tianqi', '查询城市的天气预报'),
];
const names = async (...args) => (await new ToolRegistry(tools()).search(...args)).map(({ name }) => name);

test.each([
  ['http status', 'getHTTPStatus'],
  ['I would like my orders refunded, please', 'refund_order'],
  ['refnud the money', 'refund_order'],
  ['in Kelvin', 'convert'],
  ['thermometers', 'convert'],
  ['RESERVER', 'cafe'],
  ['明天北京的天气怎么样', 'tianqi'],
  [`${'x '.repeat(100_000)} is the site up?`, 'getHTTPStatus'],
])('finds the right tool first (%#)', async (query, name) => {
  expect(await names(query, { limit: 1 })).toEqual([name]);
});

test('finds nothing for nothing, and no tool that is disabled for the caller', async () => {
  expect([await names(''), await names('zzzz'), await new ToolRegistry().search('a')]).toEqual([[], [], []]);
  expect(await names('refund order', { context: 'guest' })).toEqual(['list_orders']);
});

test('follows a registry that changes', async () => {
  const [first, second] = tools();
  const registry = new ToolRegistry([first]);
  expect(await registry.search('money')).toEqual([]);
  expect(await registry.replace([first, second]).search('money')).toEqual([second]);
});

test('embed adds meaning, and each tool is embedded once', async () => {
  const embed = jest.fn(async (texts) => texts.map((text) => (/money|reimburse/.test(text) ? [3, 0] : [0, 1])));
  expect(await names('reimburse', { embed, limit: 1 })).toEqual(['refund_order']);
  await names('reimburse', { embed });
  expect(embed.mock.calls.map(([texts]) => texts.length)).toEqual([6, 1, 1]);
});

test('a failed or malformed embedding is an error, and is not remembered', async () => {
  const registry = new ToolRegistry(tools());
  const embed = jest.fn((texts) => texts.map(() => [1])).mockReturnValueOnce([]);
  await expect(registry.search('a', { embed })).rejects.toMatchObject({ code: 'invalid_embedding' });
  expect(await registry.search('a', { embed })).toHaveLength(6);
});
