import { ToolRegistry, createFunctionTool } from 'toolwright';
import { z } from 'zod';

const named = (name, options = {}) =>
  createFunctionTool((input) => `${name} ${input}`, { name, description: 'Echoes.', ...options });
const names = (tools) => [...tools].map(({ name }) => name);
const codeOf = (code) => expect.objectContaining({ code });

test('filters, prefixes and merges into new registries', async () => {
  const registry = new ToolRegistry([named('a'), named('b')]);
  const merged = registry
    .filter(({ name }) => name === 'a')
    .merge(registry.prefix('x'), registry.prefix('y-'), named('c'));
  expect(names(merged)).toEqual(['a', 'x_a', 'x_b', 'y-a', 'y-b', 'c']);
  expect(registry.size).toBe(2);
  expect((await merged.call('x_b', { input: '1' })).text).toBe('b 1');
});

test('refuses duplicate and illegal names, and what is not a tool', () => {
  expect(() => new ToolRegistry([named('a'), named('a')])).toThrow(codeOf('duplicate_tool_name'));
  expect(() => new ToolRegistry([named('a.b')])).toThrow(codeOf('illegal_tool_name'));
  expect(() => new ToolRegistry([named('a')]).prefix('x'.repeat(63))).toThrow(codeOf('illegal_tool_name'));
  expect(() => new ToolRegistry([{}])).toThrow(codeOf('not_a_tool'));
});

test('middleware wraps in order, and stays with its tools through merge and replace', async () => {
  const registry = new ToolRegistry([named('a')]);
  registry.use(async (_call, next) => `(${await next()})`);
  registry.use(async ({ args }, next) => `${args.input}[${await next()}]`);
  expect((await new ToolRegistry().merge(registry).call('a', { input: '1' })).text).toBe('(1[a 1])');
  expect((await registry.replace([named('b')]).call('b', { input: '2' })).text).toBe('(2[b 2])');
});

test('an unknown tool gets the nearest name', async () => {
  expect((await new ToolRegistry([named('get_weather')]).call('getWeather')).text).toBe(
    'Error: There is no tool named "getWeather". Did you mean "get_weather"? The tools are: get_weather.',
  );
});

test('a tool that is disabled for a caller is neither listed, callable nor hinted at', async () => {
  const registry = new ToolRegistry([named('read'), named('purge', { enabled: async (ctx) => ctx.context.admin })]);
  const [admin, guest] = [{ context: { admin: true } }, { context: { admin: false } }];
  expect(names(await registry.list(admin))).toEqual(['read', 'purge']);
  expect(names(await registry.list(guest))).toEqual(['read']);
  expect((await registry.call('purge', { input: '' }, admin)).ok).toBe(true);
  expect((await registry.call('purge', '{', guest)).text).toBe(
    'Error: There is no tool named "purge". The tools are: read.',
  );
});

describe('createFunctionTool', () => {
  test('with no schema, takes one string', () => {
    expect(named('a').inputSchema).toEqual({
      type: 'object',
      properties: { input: { type: 'string' } },
      required: ['input'],
      additionalProperties: false,
    });
    expect(() => createFunctionTool((a, b) => a + b, { name: 'add', description: 'Adds.' })).toThrow(
      'must take one string',
    );
  });

  test('inject hides a field from the model, and refuses to fill it with undefined', async () => {
    const schema = z.object({ tenantId: z.string(), query: z.string() });
    const inject = { tenantId: (ctx) => ctx.context.tenant };
    const registry = new ToolRegistry([
      createFunctionTool((args) => args, { name: 'find', description: 'Finds.', schema, inject }),
    ]);
    const find = (args, tenant?) => registry.call('find', args, { context: { tenant } });
    expect(Object.keys(registry.get('find').inputSchema.properties)).toEqual(['query']);
    expect((await find({ query: 'q' }, 't1')).value).toEqual({ tenantId: 't1', query: 'q' });
    expect((await find({ query: 'q', tenantId: 't2' }, 't1')).text).toContain('tenantId: is not a known key');
    expect((await find({ query: 'q' })).error.code).toBe('inject_undefined');
  });

  test('examples are validated and shown', () => {
    expect(named('a', { examples: [{ input: 'hi' }] }).description).toBe('Echoes.\nExample: {"input":"hi"}');
    expect(() => named('a', { examples: [{ input: 1 }] })).toThrow(
      'examples[0] is invalid:\n- input: must be a string',
    );
  });

  test.each([
    [{ description: ' ' }, 'missing_description'],
    [{ timeoutMs: 0 }, 'invalid_option'],
    [{ schema: z.string() }, 'invalid_schema'],
    [{ schema: z.object({ when: z.date() }) }, 'invalid_schema'],
    [{ schema: z.object({}), inject: { tenant: () => 1 } }, 'invalid_inject'],
  ])('refuses a bad declaration at once (%#)', (options, code) => {
    expect(() => named('a', options)).toThrow(codeOf(code));
  });
});
