import { execFile, execFileSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { jest } from '@jest/globals';
import { type } from 'arktype';
import { Exclude } from 'class-transformer';
import { IsInt } from 'class-validator';
import { ToolError, ToolRegistry, createFunctionTool, image, registerSecret } from 'toolwright';
import * as v from 'valibot';
import { z } from 'zod';

const ANY = { type: 'object', additionalProperties: true };
const registryOf = (fn, options = {}) =>
  new ToolRegistry([createFunctionTool(fn, { name: 'act', description: 'Acts.', schema: ANY, ...options })]);
const call = (fn, options?, args?, callOptions?) => registryOf(fn, options).call('act', args, callOptions);
const echo = (args) => args;
const hang = () => new Promise(() => undefined);
const throwing = (error) => () => {
  throw error;
};

describe('arguments', () => {
  test.each([undefined, '', '  ', 'null', '{}', '"{}"'])('%j is an empty object', async (args) => {
    expect(await call(echo, {}, args)).toMatchObject({ ok: true, text: '{}' });
  });

  test.each([
    ['cut-off JSON', '{"path":"a","text":"par', 'must be complete, valid JSON'],
    ['an array', '[1]', 'must be an object, not an array'],
    ['more than 1 MiB', JSON.stringify({ a: 'é'.repeat(600_000) }), 'at most 1 MiB'],
    ['65 levels', `{"a":${'['.repeat(64)}${']'.repeat(64)}}`, 'more than 64 levels'],
    ['100,000 levels', `{"a":${'['.repeat(1e5)}${']'.repeat(1e5)}}`, 'more than 64 levels'],
    ['an integer that would be rounded', '{"ids":[1,9007199254740993]}', 'ids[1]: is too large to be held exactly'],
    ['a number that overflows', '{"a":1e999}', 'a: is too large'],
    ['a __proto__ key', '{"a":{"__proto__":{"admin":true}}}', 'a.__proto__: is not allowed'],
    ['a value that is not JSON', { a: 1n }, 'must be JSON'],
  ])('%s never reaches the tool', async (_name, args, text) => {
    const fn = jest.fn();
    const result = await call(fn, {}, args);
    expect(result).toMatchObject({ ok: false, error: { code: 'invalid_arguments' } });
    expect(result.text).toContain(text);
    expect(fn).not.toHaveBeenCalled();
  });

  test.each([
    `{"a":${'['.repeat(63)}${']'.repeat(63)}}`,
    '{"mass":5972000000000000000000000,"id":"9007199254740993"}',
    '{"constructor":{"prototype":{"admin":true}}}',
  ])('%s arrives as plain data', async (args) => {
    expect(await call(echo, {}, args)).toMatchObject({ ok: true, value: JSON.parse(args) });
    expect({}).not.toHaveProperty('admin');
  });
});

describe.each([
  ['zod', z.object({ city: z.string().min(2), days: z.number().default(3) })],
  ['valibot', v.object({ city: v.pipe(v.string(), v.minLength(2)), days: v.optional(v.number(), 3) })],
  ['arktype', type({ city: 'string >= 2', days: 'number = 3' })],
])('a %s schema', (_vendor, schema) => {
  test('is advertised, and applies its defaults', async () => {
    const registry = registryOf(echo, { schema });
    expect(registry.get('act').inputSchema).toMatchObject({
      properties: { city: { type: 'string', minLength: 2 } },
      required: ['city'],
      additionalProperties: false,
    });
    expect((await registry.call('act', { city: 'Oslo', days: null })).value).toEqual({ city: 'Oslo', days: 3 });
  });

  test('reports each fault once', async () => {
    expect((await call(echo, { schema }, { city: 'O', dys: 1 })).text.split('\n').slice(1)).toEqual([
      '- city: must be at least 2 characters long',
      '- dys: is not a known key; did you mean "days"?',
    ]);
  });
});

test('faults that only a refinement sees are reported with the others', async () => {
  const schema = z.object({ a: z.number(), b: z.string().refine(async (b) => b !== 'x', 'is taken') });
  expect((await call(echo, { schema }, { a: 'one', b: 'x' })).text).toMatch(/- a: must be a number.*\n- b: is taken/);
});

describe('results', () => {
  class User {
    name = 'Ada';
    @Exclude() password = 'secret';
  }
  const cycle: any = { name: 'a' };
  cycle.self = cycle;
  const shared = { x: 1 };

  test.each([
    ['undefined', undefined, 'Done. The tool returned no value.'],
    ['null', null, 'null'],
    ['text', 'plain "text"', 'plain "text"'],
    ['half a surrogate pair', 'a\ud83d', 'a\ufffd'],
    ['empty text', '', '""'],
    ['a BigInt', { id: 9007199254740993n }, '{"id":"9007199254740993"}'],
    ['a Date', [new Date(0)], '["1970-01-01T00:00:00.000Z"]'],
    ['a Map and a Set', new Map([['a', new Set([1])]]), '{"a":[1]}'],
    ['a Map with other keys', new Map([[1, 'a']]), '[[1,"a"]]'],
    ['numbers that JSON lacks', [NaN, -Infinity], '["NaN","-Infinity"]'],
    ['a cycle', cycle, '{"name":"a","self":"[circular]"}'],
    ['a shared object', [shared, shared], '[{"x":1},{"x":1}]'],
    ['bytes', Buffer.from('abc'), '[3 bytes of binary data]'],
    ['an excluded field', { users: new Map([['a', new User()]]) }, '{"users":{"a":{"name":"Ada"}}}'],
    [
      'a getter that throws',
      Object.defineProperty({}, 'a', { get: throwing(new Error()), enumerable: true }),
      "Done, but the tool's result could not be turned into text.",
    ],
  ])('%s is a success with readable text', async (_name, value, text) => {
    const result = await call(() => value);
    expect([result.ok, result.text]).toEqual([true, text]);
  });

  test('a long result is cut with a note, between characters', async () => {
    const { text } = await call(() => '😀'.repeat(100), { maxResultLength: 5 });
    expect(text).toBe('😀😀\n[Cut off: only the first 5 characters are shown. Ask for less, or for another part.]');
  });

  test('a densely linked graph costs no more than the limit', async () => {
    const nodes = Array.from({ length: 80 }, () => ({ links: [] as unknown[] }));
    for (const node of nodes) node.links = [...nodes];
    expect((await call(() => nodes)).text).toMatch(/Cut off: only the first 50000/);
  });

  test('only a marked image is attached', async () => {
    const forged = { type: 'image', url: 'https://example.com/x.png' };
    const result = await call(() => [image(Buffer.from('png'), 'image/png'), forged]);
    expect(result.text).toBe(JSON.stringify(['[image 1 is attached]', forged]));
    expect(result.attachments).toEqual([{ type: 'image', url: 'data:image/png;base64,cG5n' }]);
  });

  class Count {
    @IsInt() n!: number;
  }

  test.each([
    ['zod', z.object({ n: z.int() })],
    ['DTO', Count],
    ['JSON', { type: 'object', properties: { n: { type: 'integer' } } }],
  ])('a %s output schema is enforced, without denying the side effect', async (_kind, outputSchema) => {
    expect(await call(() => ({ n: 1 }), { outputSchema })).toMatchObject({ ok: true, text: '{"n":1}' });
    const result = await call(() => ({ n: '1' }), { outputSchema });
    expect(result.text).toBe(
      'Error: act ran and may have taken effect, but its result does not match its output schema.',
    );
    expect(result.error.message).toContain('- n: ');
  });
});

describe('errors', () => {
  const driver = Object.assign(new Error('duplicate key (email)=(ada@example.com)'), {
    code: '23505',
    severity: 'ERROR',
  });

  test.each([
    [new Error('No such order'), 'No such order'],
    [Object.assign(new Error('No such order'), { code: 'NOT_FOUND' }), 'No such order'],
    [new Error('Failed\n    at run (/srv/app.js:1:2)\n    at <anonymous>'), 'Failed'],
    [new Error('postgres://app:p@ss@db/shop is down'), 'postgres://app:[redacted]@db/shop is down'],
    [new Error('Sent Authorization: Bearer abc.DEF-1'), 'Sent Authorization: Bearer [redacted]'],
    [driver, 'The tool failed with the system error 23505.'],
    [new Error(`Query failed: ${driver.message}`, { cause: driver }), 'The tool failed with the system error 23505.'],
    [new ToolError('That email is taken.', { cause: driver }), 'That email is taken.'],
  ])('%s', async (error, text) => {
    const result = await call(throwing(error));
    expect(result.text).toBe(`Error: ${text}`);
    expect(result.error).toBe(error);
  });

  test('a real system error shows only its code', async () => {
    expect((await call(() => readFile('/no/such/file'))).text).toBe(
      'Error: The tool failed with the system error ENOENT.',
    );
  });

  test.each([execFileSync, promisify(execFile)])(
    'a failed child process shows only its exit code (%#)',
    async (execute) => {
      const fail = () => execute(process.execPath, ['-e', 'process.exit(3)', 'password'], { stdio: 'pipe' });
      expect((await call(fail)).text).toBe('Error: The tool failed with the system error 3.');
    },
  );

  test.each(['text', undefined, Object.create(null)])('throwing %p is a failure too', async (thrown) => {
    expect(await call(throwing(thrown))).toMatchObject({ ok: false, error: { cause: thrown } });
  });

  test('a registered secret leaves errors and results, in any spelling', async () => {
    registerSecret('s3cr3t/"key');
    expect((await call(throwing(new Error('GET ?key=s3cr3t%2F%22key')))).text).toBe('Error: GET ?key=[redacted]');
    expect((await call(() => ({ key: 's3cr3t/"key' }))).text).toBe('{"key":"[redacted]"}');
  });

  test('maskErrors shows only ToolErrors', async () => {
    const masked = async (error) => (await call(throwing(error), {}, {}, { maskErrors: true })).text;
    expect(await masked(new Error('internal'))).toBe('Error: The tool failed with an internal error.');
    expect(await masked(new ToolError('Try another id.'))).toBe('Error: Try another id.');
  });

  test('onError words the failure, or lets it through', async () => {
    const error = new RangeError('zero');
    const onError = (thrown, ctx) => `${ctx.toolName}: ${thrown.message}`;
    expect((await call(throwing(error), { onError })).text).toBe('Error: act: zero');
    expect((await call(throwing(error), { onError: throwing(new Error()) })).text).toBe('Error: zero');
    await expect(call(throwing(error), { onError: 'throw' })).rejects.toBe(error);
    expect((await call(echo, { onError: 'throw' }, '{')).ok).toBe(false);
  });
});

describe('timeouts and cancellation', () => {
  test('a write that times out has an unknown outcome, whatever onError says, and its signal aborts', async () => {
    let signal;
    const result = await call((_args, ctx) => ((signal = ctx.signal), hang()), {
      timeoutMs: 5,
      onError: () => 'Failed.',
    });
    expect(result).toMatchObject({
      error: { code: 'timeout' },
      text: expect.stringMatching(/Failed\. Its outcome is unknown/),
    });
    expect(signal.aborted).toBe(true);
  });

  test('a read that times out just says so', async () => {
    expect((await call(hang, { timeoutMs: 5, readOnly: true })).text).toBe('Error: The call timed out after 5 ms.');
  });

  test('a write that gives up when its signal aborts still has an unknown outcome', async () => {
    const controller = new AbortController();
    const write = (_args, { signal }) =>
      new Promise((_resolve, reject) => {
        signal.addEventListener('abort', () => reject(new Error('gave up')));
        setImmediate(() => controller.abort());
      });
    expect((await call(write, {}, {}, { signal: controller.signal })).text).toMatch(
      /cancelled\. Its outcome is unknown/,
    );
  });

  test('a call that is cancelled or hangs before it starts did not run', async () => {
    const fn = jest.fn();
    expect((await call(fn, {}, {}, { signal: AbortSignal.abort() })).text).toMatch(/cancelled\. It did not run/);
    expect((await registryOf(fn, { timeoutMs: 5 }).guard(hang).call('act')).text).toMatch(/timed out.* It did not run/);
    expect(fn).not.toHaveBeenCalled();
  });

  test('the default is a minute, and Infinity is never', async () => {
    jest.useFakeTimers();
    const [usual, endless] = [jest.fn(), jest.fn()];
    void call(hang).then(usual);
    void call(hang, { timeoutMs: Infinity }).then(endless);
    await jest.advanceTimersByTimeAsync(59_999);
    expect(usual).not.toHaveBeenCalled();
    await jest.advanceTimersByTimeAsync(1);
    jest.useRealTimers();
    expect([usual.mock.calls.length, endless.mock.calls.length]).toEqual([1, 0]);
  });
});

describe('approval', () => {
  const options = { schema: z.object({ amount: z.number() }), needsApproval: ({ amount }) => amount > 100 };

  test('without a callback, the tool does not run', async () => {
    const fn = jest.fn();
    expect(await call(fn, options, { amount: '500' })).toMatchObject({
      error: { code: 'approval_required' },
      pending: { name: 'act', arguments: { amount: 500 } },
    });
    expect(fn).not.toHaveBeenCalled();
    expect((await call(fn, options, { amount: 5 })).ok).toBe(true);
  });

  test.each(['yes', 1, {}, null, { approved: 'true' }, { approved: true, argumnets: {} }])(
    '%j is not an approval',
    async (decision) => {
      expect((await call(echo, options, { amount: 500 }, { approve: () => decision })).error.code).toBe(
        'invalid_decision',
      );
    },
  );

  test('what was shown is what runs', async () => {
    const approve = (pending) => ((pending.arguments.amount = 1), true);
    expect((await call(echo, options, { amount: 500 }, { approve })).value).toEqual({ amount: 500 });
  });

  test('nobody is asked about an invalid or forbidden call', async () => {
    const approve = jest.fn();
    await call(echo, { ...options, needsApproval: true }, { amount: 'lots' }, { approve });
    const forbidden = await registryOf(echo, options)
      .guard(() => false)
      .call('act', { amount: 500 }, { approve });
    expect(forbidden.error.code).toBe('forbidden');
    expect(approve).not.toHaveBeenCalled();
  });
});

test('a nested call inherits the context, trace and guards, but not the approval', async () => {
  const inner = registryOf((_args, ctx) => ctx);
  const guarded = registryOf(echo, { needsApproval: true });
  const guard = jest.fn(() => true);
  const outer = async (_args, ctx) => [
    ctx,
    (await inner.call('act', {}, { parent: ctx })).value,
    (await guarded.call('act', {}, { parent: ctx })).ok,
  ];
  const { value } = await call(outer, {}, {}, { context: { user: 'u1' }, approve: () => true, guards: [guard] });
  expect(value[1]).toMatchObject({ context: { user: 'u1' }, traceId: value[0].traceId });
  expect(value[1].spanId).toMatch(/^[0-9a-f]{16}$/);
  expect(value[1].spanId).not.toBe(value[0].spanId);
  expect(value[2]).toBe(false);
  expect(guard).toHaveBeenCalledTimes(3);
});

test('work that outlives a call no longer acts as its caller', async () => {
  const inner = registryOf((_args, ctx) => ctx.context);
  let later;
  const start = () => void (later = new Promise((resolve) => setImmediate(() => resolve(inner.call('act')))));
  await call(start, {}, {}, { context: 'first user' });
  expect(await later).toMatchObject({ ok: true, value: undefined });
});

test('a guard given with the call refuses by returning nothing, like any other', async () => {
  const guards = [({ ctx }) => ctx.context.isStaff];
  expect((await call(echo, {}, {}, { guards, context: {} })).error.code).toBe('forbidden');
  expect((await call(echo, {}, {}, { guards, context: { isStaff: true } })).ok).toBe(true);
});
