import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { ToolRegistry, createFunctionTool, extractTools } from 'toolwright';
import { CodeTools } from './index.js';

const run = (code, options = {}, callOptions = {}) =>
  extractTools(new CodeTools(options)).call('run_javascript', { code }, callOptions);

test.each([
  ['return 6 * 7', '42'],
  ['const a = await Promise.resolve(2); a + 1', '3'],
  ['async function main() { return "done" }\nmain()', 'done'],
  [
    'console.log("a", { b: 1 }); console.error(2n ** 64n); return [NaN] // end',
    'a {"b":1}\n18446744073709551616\n["NaN"]',
  ],
  ['return { set: new Set([1]), map: new Map([["k", 1n]]) }', '{"set":[1],"map":{"k":"1"}}'],
  ['return "a\\0é😀"', 'a\0é😀'],
  ['return null', 'null'],
  ['enum E { A = 2 } const s = new Set<number>([E.A]); [...s][0] as number', '2'],
  ['return `a\n}\nb`', 'a\n}\nb'],
  [
    'JSON.parse(\'[1234567890123456789, "1234567890123456789", 0.12345678901234567, 7]\')',
    '["1234567890123456789","1234567890123456789",0.12345678901234566,7]',
  ],
  [
    'const start = Date.now(); while (Date.now() < start + 20); new Date() instanceof Date && new Date(0).getTime()',
    '0',
  ],
  [
    'const all = Array.from({ length: 1e4 }, Math.random); [new Set(all).size, Math.round(all.reduce((a, b) => a + b) / 1e3)]',
    '[10000,5]',
  ],
  ['typeof Intl', 'undefined'],
  ['let a = 1', 'The script finished, but returned and logged nothing.'],
  ['const depth = (n) => (n ? 1 + depth(n - 1) : 0); depth(2000)', '2000'],
])('runs %s', async (code, text) => expect((await run(code)).text).toBe(text));

test.each([
  ['console.log("so far");\nnull.x', /TypeError: .* \(line 2\)\nIts log:\nso far$/],
  ['\n\nconst a = = 1', /SyntaxError: .* \(line 3\)/],
  ['interface A {\n  a: 1\n}\n\n// Why.\nconst a: A = null!; if (!a) a.a', /TypeError: .* \(line 6\)/],
  ['1 }\n{ 2', /closes nothing/],
  ['('.repeat(1e5), /nested too deeply/],
  ['throw { why: 1 }', /failed: {"why":1}/],
  ['const a = {}; a.a = a; return a', /circular/],
  ['await new Promise(() => {})', /nothing will settle/],
  ['const f = () => f(); f()', /stack overflow/],
  ['JSON.parse("[".repeat(1e6))', /stack overflow/],
  ['eval("(".repeat(1e6))', /stack overflow/],
])('explains the failure of %s', async (code, text) => {
  expect(await run(code)).toMatchObject({ error: { code: 'code_error' }, text: expect.stringMatching(text) });
});

test('the host is out of reach', async () => {
  const names = ['process', 'require', 'fetch', 'setTimeout', 'WebAssembly', 'std', 'os', 'Buffer', 'send'];
  const probe = JSON.stringify(`return [${names.map((name) => `typeof ${name}`)}].join()`);
  for (const from of ['(() => {})', 'console.log', 'tools[1]', 'globalThis.constructor']) {
    expect((await run(`${from}.constructor(${probe})()`)).text).toBe(names.map(() => 'undefined').join());
  }
  for (const name of ['node:fs', 'std', 'os'])
    expect((await run(`await import("${name}")`)).text).toMatch(/could not load/);
});

test('JSON.parse keeps every integer, and changes nothing else', async () => {
  const texts = fc.oneof(
    fc.string(),
    fc.bigInt().map((n) => `"\\${n}`),
  );
  const rows = fc.sample(fc.tuple(fc.bigInt(), texts, fc.double({ min: -9e15, max: 9e15, noNaN: true })), {
    seed: 1,
    numRuns: 200,
  });
  const json = `[${rows.map(([integer, ...rest]) => `[${integer},${JSON.stringify(rest)}]`)}]`;
  const { text } = await run(`JSON.parse(${JSON.stringify(json)}).map(([n, rest]) => [String(n), rest])`, {
    maxLength: 1e6,
  });
  expect(text).toBe(JSON.stringify(rows.map(([integer, ...rest]) => [String(integer), rest])));
});

test('nothing is kept between scripts', async () => {
  await run('globalThis.kept = 1; Array.prototype.kept = 1');
  expect((await run('typeof kept + typeof [].kept')).text).toBe('undefinedundefined');
});

test.each([
  'for (;;) try { for (;;); } catch {}',
  'for (;;) await null',
  '/(a+)+$/.test("a".repeat(60) + "!")',
  'for (;;) console.log("")',
  'return { toJSON() { for (;;); } }',
])('stops %s', async (code) => {
  await run('"A thread is ready, so the time goes to the script."');
  expect((await run(code, { timeoutMs: 300 })).error.code).toBe('code_timeout');
});

test('a busy script leaves the event loop free, and does not outlive its cancellation', async () => {
  const controller = new AbortController();
  let ticks = 0;
  const tick = createFunctionTool(() => void ticks++, {
    name: 'tick',
    description: 'Tick.',
    schema: { type: 'object' },
  });
  const tools = new ToolRegistry([tick]);
  const result = run('await tools.tick(); for (;;);', { tools, timeoutMs: Infinity }, { signal: controller.signal });
  while (ticks === 0) await sleep(10);
  await sleep(50);
  // Other test files may have left idle threads in this process.
  const threads = () => process.report.getReport().workers.length;
  const before = threads();
  expect(before).toBeGreaterThan(0);
  controller.abort();
  expect((await result).error.code).toBe('cancelled');
  while (threads() >= before) await sleep(10);
});

test.each([
  'const all = []; for (;;) all.push(new Array(1e5).fill(1))',
  'const all = []; for (;;) all.push({})',
  'let list; for (;;) list = { list }',
  'new ArrayBuffer(1e9)',
  '"x".repeat(1e8)',
])('bounds the memory of %s', async (code) => {
  expect((await run(code, { maxMemoryBytes: 2 ** 24 })).error.code).toBe('code_out_of_memory');
  expect((await run('1 + 1')).text).toBe('2');
});

test('bounds the log and the result apart, so that a long log hides no result', async () => {
  const { text } = await run('for (let i = 0; i < 1e4; i++) console.log("a"); "b".repeat(1e7)', { maxLength: 4 });
  expect(text).toBe('a\na\n…\nbbbb…\n[Cut off at 4 characters. Return or log less.]');
});

test('scripts run side by side', async () => {
  const results = await Promise.all([1, 2, 3].map((n) => run(`${n} * 2`)));
  expect(results.map(({ text }) => text)).toEqual(['2', '4', '6']);
});

test.each([{ timeout: 5 }, { maxMemoryBytes: 1000 }, { tools: {} }])('refuses the options %j', (options) => {
  expect(() => new CodeTools(options)).toThrow(expect.objectContaining({ code: 'invalid_toolset_options' }));
});
