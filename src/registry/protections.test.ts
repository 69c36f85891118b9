import { jest } from '@jest/globals';
import { execFileSync } from 'node:child_process';
import { Exclude, Expose, Type } from 'class-transformer';
import { IsArray, IsString, ValidateNested } from 'class-validator';
import { ToolRegistry, ToolwrightError, createFunctionTool, describeError, dataOf } from 'toolwright';
import { z } from 'zod';
import { hang, tick, toolOf } from '../agent/fixtures/harness.js';
import { inputOfSignature } from '../decorators/signature-input.js';

const registryOf = (fn, options = {}) => new ToolRegistry([toolOf('t', fn, options)]);

describe('a default', () => {
  const line = z.object({ cents: z.number().default(900) });
  const schema = z.object({ amount: z.number().default(100), lines: z.array(line.nullable()).optional() });

  test.each(['{}', '{"amount":null}'])('does not get %s past a predicate or a guard', async (args) => {
    const asked = await registryOf(() => 'ran', { schema, needsApproval: ({ amount }) => amount > 50 }).call('t', args);
    expect(asked).toMatchObject({ ok: false, pending: { arguments: { amount: 100 } } });
    const guarded = registryOf(() => 'ran', { schema }).guard(({ args }) => !(Number(args.amount) > 50));
    expect(await guarded.call('t', args)).toMatchObject({ error: { code: 'forbidden' } });
  });

  test('is shown to the approver as it will run, at any depth', async () => {
    let shown;
    const approve = (pending) => !!(shown = pending.arguments);
    const tools = registryOf((args) => args, { schema, needsApproval: true });
    const result = await tools.call('t', { lines: [{}, null, { cents: 1 }] }, { approve });
    expect(shown).toEqual({ amount: 100, lines: [{ cents: 900 }, null, { cents: 1 }] });
    expect(result).toMatchObject({ value: shown });
  });
});

test('a guard that does not say yes refuses', async () => {
  const textOf = async (verdict) =>
    (
      await registryOf(() => 'ran')
        .guard(async () => verdict)
        .call('t')
    ).text;
  const refused = 'Error: You are not allowed to make this call to t.';
  for (const verdict of [undefined, null, 0, '']) expect(await textOf(verdict)).toBe(refused);
  expect([await textOf('Staff only.'), await textOf(true)]).toEqual([`${refused} Staff only.`, 'ran']);
});

describe('inject', () => {
  const inject = { owner: () => 'me' };

  class Folder {
    @Expose({ name: 'owner_id' }) @IsString() owner!: string;
    @IsArray() @ValidateNested({ each: true }) @Type(() => Folder) children!: Folder[];
  }
  const Tree = z.object({
    owner: z.string(),
    get children() {
      return z.array(Tree);
    },
  });

  test.each([Folder, Tree])('refuses a field that a nested copy would leave to the model', (schema) => {
    expect(() => createFunctionTool(() => 1, { name: 't', description: 't', schema, inject })).toThrow(
      /inject fills "owner(_id)?" at the top, but the model could still set it in each nested/,
    );
  });

  test('fills a field that shares its name with a parameter', () => {
    const text = { type: 'string' } as const;
    const note = { type: 'object', properties: { owner: text, body: text } } as const;
    const parameters = [
      { name: 'owner', schema: text },
      { name: 'note', schema: note },
    ];
    const { contract, injectedFields } = inputOfSignature({ parameters }, { inject }, 'Notes.add');
    expect([Object.keys(contract.schema.properties!), injectedFields]).toEqual([['body'], ['owner']]);
  });
});

test("an explicit null context is not replaced by the caller's", async () => {
  const inner = registryOf((_, ctx) => ctx.context ?? 'nobody');
  const outer = registryOf((_, parent) => {
    return Promise.all([inner.call('t', {}, { parent }), inner.call('t', {}, { parent, context: null })]).then((all) =>
      all.map((r) => r.text),
    );
  });
  expect(await outer.call('t', {}, { context: 'ada' })).toMatchObject({ value: ['ada', 'nobody'] });
});

describe('middleware', () => {
  test('that fails after a write does not hide the write', async () => {
    const audit = (_, next) => next().then(() => Promise.reject(new Error('The log is full.')));
    const textOf = async (tools) => (await tools.use(audit).call('t')).text;
    expect(await textOf(registryOf(() => 1))).toMatch('The log is full. Its outcome is unknown');
    expect(await textOf(registryOf(() => 1, { readOnly: true }))).toBe('Error: The log is full.');
    expect(await textOf(registryOf(() => Promise.reject(new Error('No.'))))).toBe('Error: No.');
  });

  test('cannot start a call that was cancelled while it waited', async () => {
    const [controller, ran] = [new AbortController(), [] as number[]];
    const tools = registryOf(() => ran.push(1)).use(async (_, next) => {
      controller.abort();
      await tick();
      return next();
    });
    await tools.call('t', {}, { signal: controller.signal });
    await tick().then(tick);
    expect(ran).toEqual([]);
  });

  test('runs once for a tool that is put back with replace', async () => {
    const tools = registryOf(() => 1).use(async (_, next) => Number(await next()) + 1);
    expect((await tools.replace([...tools, toolOf('other', () => 0)]).call('t')).text).toBe('2');
  });
});

test("a write that times out under onError: 'throw' says that its outcome is unknown", async () => {
  await expect(registryOf(hang, { timeoutMs: 1, onError: 'throw' }).call('t')).rejects.toMatchObject({
    code: 'timeout',
    message: expect.stringContaining('outcome is unknown'),
  });
});

test('an error of ours that quotes a system error shows only its code', () => {
  const cause = Object.assign(new Error('connect ECONNREFUSED db.internal'), { code: 'ECONNREFUSED' });
  const quoting = new ToolwrightError('run_failed', `It failed: ${cause.message}`, { cause });
  expect(describeError(quoting)).toBe('The tool failed with the system error ECONNREFUSED.');
  expect(describeError(new ToolwrightError('down', 'Start the server.', { cause }))).toBe('Start the server.');
});

test('an iterator or a promise never passes for an empty result', async () => {
  const textOf = async (fn) => (await registryOf(fn, { maxResultLength: 100 }).call('t')).text;
  async function* rows(count) {
    for (let row = 0; row < count; row++) yield row;
  }
  expect(await textOf(() => new Map([['a', 1]]).values())).toBe('[1]');
  expect(await textOf(() => rows(2))).toBe('[0,1]');
  expect(await textOf(() => rows(Infinity))).toMatch('[Cut off');
  expect(await textOf(() => [rows(2), Promise.resolve()])).toMatch(/iterator.*not read.*promise.*not await/);
  expect(await textOf(() => new URLSearchParams('a=1'))).toBe('[["a","1"]]');
});

test('a Standard Schema checks a result as the model would read it', async () => {
  class User {
    since = new Date(0);
    @Exclude() password = 'hunter2';
  }
  const textOf = async (outputSchema) => (await registryOf(() => new User(), { outputSchema }).call('t')).text;
  const shown = '{"since":"1970-01-01T00:00:00.000Z"}';
  expect(await textOf(z.looseObject({}))).toBe(shown);
  expect(await textOf(z.object({ since: z.iso.datetime() }))).toBe(shown);
  const year = z.date().transform((date) => date.getUTCFullYear());
  expect(await textOf(z.object({ since: year.pipe(z.number()) }))).toBe('{"since":1970}');
});

test('NaN is refused rather than taken for a value that was left out', async () => {
  const tools = registryOf(() => 1, { schema: z.object({ limit: z.number().default(10) }) });
  expect((await tools.call('t', { limit: NaN })).text).toMatch('limit: must be a number, not "NaN"');
});

test('a copy of a result that was cut gives no field that its text lacks', async () => {
  const tools = registryOf(() => ({ notes: 'n'.repeat(50), hash: 'h' }), { omit: ['hash'], maxResultLength: 20 });
  expect(JSON.stringify(dataOf({ ...(await tools.call('t')) }))).not.toContain('hash');
});

test('a zod transform that waits runs once, and its failure is the call’s', async () => {
  const load = jest.fn((_id: number) => Promise.reject(new Error('No such order.')));
  const schema = z.object({ orders: z.array(z.lazy(() => z.number().transform((id) => load(id)))) });
  const result = await registryOf(() => 'ran', { schema }).call('t', { orders: [1] });
  expect([result.text, load.mock.calls.length]).toEqual(['Error: No such order.', 1]);
});

test('a build that does not know a return type sends no password', () => {
  const script = `
    import { extractTools, tool } from 'toolwright';
    class Users { find({ id }) { return id ? { id, passwordHash: 'h' } : { id }; } }
    const schema = { type: 'object', properties: { id: { type: 'number' } } };
    tool('Find.', { schema })(Users.prototype, 'find', { value: Users.prototype.find });
    for (const id of [0, 1]) console.log((await extractTools(new Users()).call('find', { id })).text);`;
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' });
  expect(printed).toBe('{"id":0}\nError: find ran and may have taken effect, but its result cannot be shown.\n');
});
