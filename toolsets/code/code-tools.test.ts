import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, ToolError, ToolRegistry, createFunctionTool, extractTools, registerSecret } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';
import ts from 'typescript';
import { CodeTools, declareTools } from './index.js';

const schema = { type: 'object', properties: { n: { type: 'number' } } };
const toolNamed = (name, fn, options = {}) => createFunctionTool(fn, { name, description: 'Act.', schema, ...options });
const never = () => new Promise(() => {});

function setUp(list, options = {}) {
  const tools = extractTools(new CodeTools({ tools: new ToolRegistry(list), ...options }));
  const run = (code, callOptions = {}) => tools.call('run_javascript', { code }, callOptions);
  return { tools, run, description: tools.get('run_javascript').description };
}

test('a job of 20 calls takes two turns', async () => {
  const { tools } = setUp([toolNamed('square', ({ n }) => ({ value: n * n }), { readOnly: true })]);
  const code = 'let sum = 0; for (let n = 1; n <= 20; n++) sum += (await tools.square({ n })).value; return sum';
  const model = scriptedModel([{ toolCalls: [{ name: 'run_javascript', args: { code } }] }, 'Done.']);
  await new Agent({ name: 'Coder', model, tools }).run('Sum the squares.');
  expect(model.requests).toHaveLength(2);
  expect(model.requests[0].tools[0].description).toContain('square(args?: { n?: number })');
  expect(model.requests[1].messages.at(-1).content).toBe('2870');
});

test('calls are validated, and a failure can be caught', async () => {
  const { run } = setUp([toolNamed('square', ({ n }) => n * n, { readOnly: true })]);
  expect((await run('\nawait tools.square({ n: "x" })')).text).toMatch(
    /square did not run[^]*\(line 2\)\nIt changed nothing/,
  );
  expect((await run('await tools.square({ n: NaN })')).text).toMatch(/square did not run/);
  expect((await run('await tools.square(3)')).text).toMatch(/takes one object of named arguments/);
  expect((await run('await tools.sqare({})')).text).toMatch(/Did you mean "square"/);
  expect((await run('await tools.square(JSON.parse(\'{"m":1}\')).catch(() => "caught")')).text).toBe('caught');
});

test("each script has its own caller's context, guards, masking and trace", async () => {
  const { run } = setUp([
    toolNamed('who', (_args, ctx) => `${ctx.context.user} ${ctx.traceId}`),
    toolNamed('crash', () => Promise.reject(new Error('internals'))),
  ]);
  const guards = [({ tool }) => tool.name !== 'who'];
  for (const user of ['ada', 'bob']) {
    expect((await run('tools.who()', { context: { user }, traceId: user })).text).toBe(`${user} ${user}`);
  }
  expect((await run('tools.who()', { guards })).text).toMatch(/not allowed/);
  expect((await run('tools.crash()', { maskErrors: true })).text).not.toContain('internals');
});

test('a tool that is disabled for a caller is neither shown nor callable', async () => {
  const { run, description } = setUp([toolNamed('purge', () => 'purged', { enabled: (ctx) => ctx.context.admin })]);
  const [user, admin] = [{ context: {} }, { context: { admin: true } }];
  expect(description).toContain('help()');
  expect(description + (await run('help() + Object.keys(tools)', user)).text).not.toContain('purge');
  expect((await run('tools.purge()', user)).text).toMatch(/no tool named "purge"/);
  expect((await run('help()', admin)).text).toContain('purge(');
  expect((await run('tools.purge()', admin)).text).toBe('purged');
});

test('a tool that needs approval never runs without it', async () => {
  const paid = [];
  const list = [toolNamed('pay', ({ n }) => void paid.push(n), { needsApproval: true })];
  const { run } = setUp(list);
  expect((await run('await tools.pay({ n: 1 })', { approve: () => true })).text).toMatch(/needs a person's approval/);

  const asking = setUp(list, { approve: (pending, ctx) => pending.arguments.n <= ctx.context.limit });
  const result = await asking.run('await tools.pay({ n: 2 }); await tools.pay({ n: 9 })', { context: { limit: 5 } });
  expect(result.text).toMatch(/The user refused/);
  expect(paid).toEqual([2]);
});

test('reads run together, and nothing overtakes a write, awaited or not', async () => {
  const events = [];
  const slow = async ({ n }) => {
    events.push(`+${n}`);
    await sleep(n === 1 ? 200 : 5);
    events.push(`-${n}`);
  };
  const { run } = setUp([toolNamed('read', slow, { readOnly: true }), toolNamed('write', slow)]);
  await run('["write", "read", "read", "write", "write", "read"].forEach((name, n) => tools[name]({ n: n + 1 }))');
  expect(events.join(' ')).toBe('+1 -1 +2 +3 -2 -3 +4 -4 +5 -5 +6 -6');
});

describe('after a write', () => {
  const list = [
    toolNamed('save', () => sleep(20)),
    toolNamed('stall', never),
    toolNamed('look', never, { readOnly: true }),
    toolNamed('refuse', () => Promise.reject(new ToolError('No.'))),
    toolNamed('fatal', () => Promise.reject(new Error('internals')), { onError: 'throw' }),
  ];

  test('a failure says which calls took effect', async () => {
    const { text, error } = await setUp(list).run('await tools.save({ n: 1 }); await tools.refuse({ n: 2 })');
    expect(text).toMatch(/took effect \(1\):\nsave\({"n":1}\)\nfailed, perhaps part-way \(1\):\nrefuse\({"n":2}\)$/);
    expect(error.calls[1].error.message).toBe('No.');
  });

  test('a timeout says which call was under way, and drops the rest', async () => {
    await setUp(list).run('"A thread is ready, so the time goes to the script."');
    const { error } = await setUp(list, { timeoutMs: 2000 }).run('tools.save(); tools.stall(); tools.save()');
    expect(error.code).toBe('code_timeout');
    expect(error.calls.map(({ status }) => status)).toEqual(['took effect', 'outcome unknown', 'did not run']);
  });

  test('a write under way finishes when the script throws, and a read is not waited for', async () => {
    const { run } = setUp(list, { timeoutMs: Infinity });
    expect((await run('tools.save(); throw 1')).error.calls[0].status).toBe('took effect');
    expect((await run('tools.look(); throw 1')).text).toMatch(/It changed nothing/);
  });

  test('a failure that the script ignores is still told', async () => {
    expect((await setUp(list).run('tools.refuse(); "ok"')).text).toMatch(/^ok\nSome writes did not succeed[^]*refuse/);
  });

  test("onError: 'throw' ends the script, which cannot catch it", async () => {
    const { text, error } = await setUp(list).run('await Promise.allSettled([tools.fatal(), tools.save()])');
    expect(text).not.toContain('internals');
    expect(error.cause.message).toBe('internals');
    expect(error.calls[1]?.status ?? 'did not run').toBe('did not run');
  });

  test('all of the most calls allowed fit in the report', async () => {
    const { run } = setUp([toolNamed('save', () => 1, { schema: { type: 'object' } })]);
    const { text, error } = await run('for (let n = 1; ; n++) await tools.save({ n, pad: "x".repeat(999) })');
    expect(error.code).toBe('code_too_many_calls');
    expect(text).toMatch(/took effect \(100\)[^]*"n":100,[^\n]*$/);
  });
});

test('cancelling aborts the call under way, and starts no other', async () => {
  const controller = new AbortController();
  const signals = [];
  const wait = (_args, ctx) => (signals.push(ctx.signal), setImmediate(() => controller.abort()), never());
  await setUp([toolNamed('wait', wait)]).run('tools.wait(); tools.wait()', { signal: controller.signal });
  await sleep(20);
  expect(signals.map(({ aborted }) => aborted)).toEqual([true]);
});

test('idempotency keys differ between calls, and repeat on a retry', async () => {
  const { run } = setUp([toolNamed('key', (_args, ctx) => ctx.idempotencyKey)]);
  const keys = async (idempotencyKey) =>
    JSON.parse((await run('Promise.all([tools.key(), tools.key()])', { idempotencyKey })).text);
  expect(await keys('a')).toEqual(await keys('a'));
  expect(new Set([...(await keys('a')), ...(await keys('b'))]).size).toBe(4);
});

test('a script gets whole results, but never a secret', async () => {
  registerSecret('sk-in-a-result');
  const { run } = setUp([toolNamed('get', ({ n }) => ({ key: 'sk-in-a-result', text: 'x'.repeat(n) }))]);
  const code = (n) => `const { key, text } = await tools.get({ n: ${n} }); key.toUpperCase() + text.length`;
  expect((await run(code(1e6))).text).toBe('[REDACTED]1000000');
  expect((await run(code(2e7))).error.code).toBe('code_out_of_memory');
});

test('the declarations compile, and accept just what the schemas do', () => {
  const object = (properties, rest = {}) => ({ type: 'object', properties, additionalProperties: false, ...rest });
  const Node = object({ children: { type: 'array', items: { $ref: '#/$defs/Node' } } });
  const fields = {
    id: { type: 'integer', minimum: 1, description: 'Ends */ early' },
    'the-tags': { type: 'array', items: { anyOf: [{ enum: ['a', 'b'] }, { type: ['number', 'null'] }] } },
    pair: { type: 'array', prefixItems: [{ type: 'string' }, { type: 'boolean' }], items: false, minItems: 1 },
    counts: { type: 'object', additionalProperties: { type: 'number' } },
    both: { allOf: [object({ a: { const: 1 } }), object({ b: {} })] },
    tree: { $ref: '#/$defs/Node' },
    self: { $ref: '#' },
  };
  const declarations = declareTools([
    { name: 'my-tool', description: '*/', inputSchema: object(fields, { required: ['id'], $defs: { Node } }) },
    { name: 'new', description: 'New.', inputSchema: object({}), outputSchema: { type: 'string' } },
  ]);
  const wrong = [
    '',
    'id: "1"',
    ...['"the-tags": ["c"]', 'pair: []', 'counts: { a: "" }', 'tree: { children: [1] }', 'self: {}'].map(
      (text) => `id: 1, ${text}`,
    ),
  ];
  const source = `${declarations}
    const text: Promise<string> = tools.new();
    tools['my-tool']({ id: 1, 'the-tags': ['a', null], pair: ['x'], both: { a: 1, b: 2 }, tree: { children: [{}] }, self: { id: 2 } });
    ${wrong.map((text) => `// @ts-expect-error\ntools['my-tool']({ ${text} });`).join('\n')}`;
  const options = { strict: true, lib: ['lib.es5.d.ts'], types: [], skipLibCheck: true };
  const host = ts.createCompilerHost(options);
  host.readFile = (name) => (name === 'script.ts' ? source : ts.sys.readFile(name));
  expect(
    ts.getPreEmitDiagnostics(ts.createProgram(['script.ts'], options, host)).map((each) => each.messageText),
  ).toEqual([]);
  expect(declarations).toContain('@integer @minimum 1');
});
