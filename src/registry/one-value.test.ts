import { deepStrictEqual } from 'node:assert';
import { randomUUID } from 'node:crypto';
import { inspect } from 'node:util';
import { jest } from '@jest/globals';
import { Expose, Transform } from 'class-transformer';
import { IsNumber, IsOptional, IsString } from 'class-validator';
import fc from 'fast-check';
import { ToolRegistry, createFunctionTool, extractTools, tool } from 'toolwright';
import { z } from 'zod';
import { inputOfSignature } from '../decorators/signature-input.js';
import { defineTool } from './define-tool.js';

export class Payment {
  @IsNumber() @Transform(({ value }) => value * 100) amount: number = 5;
  @IsString() @Expose({ name: 'paid_to' }) payee!: string;
  @IsString() @IsOptional() id?: string = randomUUID();
  createdAt = new Date();
}

interface Settings {
  /** @default 'light' */
  theme?: string;
  name: string;
}

export class Bank {
  balance = 9000;

  @tool('Pays out.', { needsApproval: ({ amount }) => amount > 50 })
  payOut(to: string, amount = this.balance) {
    return amount;
  }

  @tool('Sweeps.')
  sweep(to: string, amount = this.balance) {
    return amount;
  }

  @tool('Moves.')
  move({ limits: { most = this.balance, least = 1 } = {} }: { limits?: { most?: number; least?: number } }) {
    return [most, least];
  }

  @tool('Purges.', { needsApproval: (args) => !args.dryRun })
  purge(/** @default true */ dryRun?: boolean) {
    return dryRun;
  }

  @tool('Assigns.')
  assign(
    /** @default the current user */ to?: string,
    /** @default today */ on = new Date(0).toISOString(),
    /** @default 5 */ days = 7,
  ) {
    return [to, on, days];
  }

  @tool('Configures.')
  configure(id: string, patch: Partial<Settings>) {
    return patch;
  }

  @tool('Charges.')
  charge(payment: Payment) {
    return [payment.amount, payment.payee, payment.id];
  }

  @tool('Books.', { inject: { tenant: (ctx) => ctx.context } })
  book(tenant: string, at: Date) {
    return [tenant, at];
  }
}

const bank = () => extractTools(new Bank());
const registryOf = (schema, options = {}, fn = (args) => args) =>
  new ToolRegistry([createFunctionTool(fn, { name: 't', description: 't', schema, ...options })]);
const asking = (tools) => new ToolRegistry([...tools].map((it) => ({ ...it, needsApproval: true })));
const mustGive = (name) => ({ error: { code: 'invalid_arguments' }, text: expect.stringContaining(`- ${name}: `) });

/** What a guard saw, and the result. */
async function judged(tools, name, args, options = {}) {
  let seen;
  const result = await tools.call(name, args, { ...options, guards: [({ args }) => !!(seen = args)] });
  return [seen, result.ok ? result.value : result.text];
}

describe('a default that only the method can work out', () => {
  test.each(['{"to":"a"}', '{"to":"a","amount":null}'])(
    'is asked of the model before an approval: %s',
    async (args) => {
      expect(bank().get('payOut').inputSchema.required).toEqual(['to', 'amount']);
      expect(await bank().call('payOut', args)).toMatchObject(mustGive('amount'));
      expect(await asking(bank()).call('sweep', args)).toMatchObject(mustGive('amount'));
    },
  );

  test.each([
    ({ args }) => !(args.amount > 50),
    ({ args }) => !('amount' in args) || args.amount <= 50,
    async ({ args }) => Object.values(args).every((value) => !(Number(value) > 50)),
  ])('is asked of the model by a guard that would read it (%#)', async (guard) => {
    expect(await bank().guard(guard).call('sweep', { to: 'a' })).toMatchObject(mustGive('amount'));
    expect(await bank().guard(guard).call('sweep', { to: 'a', amount: 5 })).toMatchObject({ value: 5 });
  });

  test('applies where no check reads it', async () => {
    const tools = bank().guard(({ args }) => args.to === 'a');
    expect(await tools.call('sweep', { to: 'a' })).toMatchObject({ value: 9000 });
  });

  test('is found inside a destructured parameter', async () => {
    const tools = bank().guard(({ args }: any) => args.limits.least === 1 && !(args.limits.most > 50));
    expect(await tools.call('move', {})).toMatchObject(mustGive('limits.most'));
    expect(await tools.call('move', { limits: { most: 2 } })).toMatchObject({ value: [2, 1] });
  });

  test('is found in a function with a schema of its own', async () => {
    const schema = z.object({ amount: z.number().optional() });
    const tools = registryOf(schema, { needsApproval: ({ amount }) => amount > 50 }, ({ amount = 9000 }) => amount);
    expect(await tools.call('t', {})).toMatchObject(mustGive('amount'));
  });
});

describe('a default that is shown', () => {
  test('is what runs', async () => {
    expect(await bank().call('purge', {})).toMatchObject({ ok: true, value: true });
    const schema = { type: 'object', properties: { dryRun: { type: 'boolean', default: true } } };
    expect(await judged(registryOf(schema), 't', {})).toEqual([{ dryRun: true }, { dryRun: true }]);
  });

  test('gives way to the code, and is not taken from prose', async () => {
    expect((await bank().call('assign', {})).value).toEqual([undefined, new Date(0).toISOString(), 7]);
    expect(bank().get('assign').inputSchema.properties).toEqual({
      to: { type: 'string', description: 'Default: the current user.' },
      on: { type: 'string', description: 'Default: today.' },
      days: { type: 'number', default: 7 },
    });
  });

  test('is not written into a patch, nor where it does not fit', async () => {
    expect((await bank().call('configure', { id: '1', patch: { name: 'a' } })).value).toEqual({ name: 'a' });
    const properties = { a: { type: 'number', default: 'none' }, b: { type: ['string', 'null'], default: null } };
    expect(await judged(registryOf({ type: 'object', properties }), 't', {})).toEqual([{}, {}]);
  });

  describe('when the code has changed since', () => {
    const refund = (amount = 1000) => amount;
    const stale = (schema) => {
      const options = { name: 't', description: 't' };
      const input = inputOfSignature(
        { parameters: [{ name: 'amount', optional: true, schema }] },
        options,
        't',
        String(refund),
      );
      const execute = ({ parameters }) => refund(...parameters);
      return asking([{ ...defineTool({ origin: 't', options, input }), execute }]);
    };

    test('still runs', async () => {
      const approve = jest.fn(() => true);
      expect(await stale({ type: 'number', default: 10 }).call('t', {}, { approve })).toMatchObject({ value: 10 });
      expect(approve.mock.calls).toMatchObject([[{ arguments: { amount: 10 } }]]);
    });

    test('and one that was added is asked for', async () => {
      expect(await stale({ type: 'number' }).call('t', {})).toMatchObject(mustGive('amount'));
    });
  });
});

describe('a value that is built', () => {
  test("is judged after a DTO's initialisers and transforms", async () => {
    const [seen, [amount, payee, id]] = await judged(bank(), 'charge', { paid_to: 'a', amount: 3 });
    expect(seen).toEqual({ amount, paid_to: payee, id });
    expect(amount).toBe(300);
    expect((await judged(bank(), 'charge', { paid_to: 'a' }))[0].amount).toBe(5);
  });

  test("is judged after a Standard Schema's defaults and transforms", async () => {
    const schema = z.object({ tags: z.string().transform((it) => it.split(',')), id: z.string().default(randomUUID) });
    const [seen, ran] = await judged(registryOf(schema), 't', { tags: 'a,b' });
    expect(seen).toEqual(ran);
  });

  test('cannot be judged by a name that a transform took away', async () => {
    const schema = z.object({ usd: z.number() }).transform(({ usd }) => ({ cents: usd * 100 }));
    const ask = (needsApproval) => registryOf(schema, { needsApproval }).call('t', { usd: 70 });
    expect(await ask(({ usd }) => usd > 50)).toMatchObject({ error: { code: 'unknown_argument' } });
    expect(await ask(({ cents }) => cents > 5000)).toMatchObject({ pending: { arguments: { cents: 7000 } } });
  });

  test('can be read by a check when it is injected, and is not shown', async () => {
    const args = { at: '2030-01-31T09:00:00Z' };
    const tools = asking(bank()).guard(({ args }) => args.tenant === 'acme');
    expect((await tools.call('book', args, { context: 'other' })).error.code).toBe('forbidden');
    expect((await tools.call('book', args, { context: 'acme' })).pending.arguments).toEqual(args);
  });
});

describe('a value that JSON only stands for', () => {
  const row = { id: 7, hash: 'secret', isStaff: true };
  const schema = z.object({
    at: z.string().transform((it) => new Date(it)),
    to: z.array(z.string()).transform((it) => new Set(it)),
    cents: z.string().transform(BigInt),
    user: z.number().transform(async () => row),
  });
  const args = { at: '2001-01-01T00:00:00Z', to: ['a', 'b'], cents: '5', user: 7 };
  const ask = (needsApproval) => registryOf(schema, { needsApproval }).call('t', args) as any;

  test.each([
    ({ at }) => at.getTime() < Date.now(),
    ({ at }) => new Date(at) < new Date() && Date.parse(at) < Date.now(),
    ({ at }) => JSON.stringify(at).startsWith('"2001-'),
    ({ to }) => to.size > 1,
    ({ cents }) => cents + 1n === 6n,
    ({ user }) => user.isStaff === true,
  ])('is judged as it was built, and is pending as it was given (%#)', async (check) => {
    expect((await ask(check)).pending.arguments).toEqual(args);
    expect((await ask((it) => !check(it))).ok).toBe(true);
  });

  test.each([({ at }) => at < new Date(), ({ at }) => at < '2020-01-01'])(
    'does not let a comparison of a date pass in silence (%#)',
    async (check) => {
      const result = await bank()
        .guard(({ args }) => !check(args as any))
        .call('book', { at: args.at }, { context: 'acme' });
      expect(result).toMatchObject({ error: { code: 'ambiguous_date' } });
    },
  );

  test.each([
    [z.object({ id: z.number() }).transform((it) => ({ ...it, user: row })), { id: 7 }],
    [
      z.object({ user: z.object({ id: z.number() }).transform(() => Object.assign(new Payment(), row)) }),
      { user: { id: 7 } },
    ],
    [z.object({ user: z.array(z.number()).transform(() => [row]) }), { user: [7, 7] }],
  ])('is not shown when a transform loaded it (%#)', async (schema, given) => {
    const tools = asking(registryOf(schema)).guard(({ args }: any) => [args.user].flat()[0].isStaff);
    expect(((await tools.call('t', given)) as any).pending.arguments).toEqual(given);
    expect((await tools.call('t', given, { approve: () => true })).ok).toBe(true);
  });

  test('cannot be changed by a check', async () => {
    expect((await ask(({ to }) => !to.add('c'))).error.code).toBe('arguments_changed');
  });
});

describe('a value that differs on each binding', () => {
  test.each([
    ['a DTO', () => asking(bank()), 'charge', { paid_to: 'a' }],
    ['a random default', () => asking(registryOf(z.object({ id: z.string().default(randomUUID) }))), 't', {}],
    [
      'the time',
      () => asking(registryOf(z.object({ id: z.string().prefault(() => new Date().toISOString()) }))),
      't',
      {},
    ],
  ])('is asked of the model, and is then the same: %s', async (_, tools, name, args) => {
    const registry = tools();
    await new Promise((resolve) => setTimeout(resolve, 2));
    expect(await registry.call(name, args)).toMatchObject(mustGive('id'));
    const shown = async () => (await registry.call(name, { ...args, id: 'x' })).pending.arguments;
    expect(await shown()).toEqual(await shown());
  });

  test.each([randomUUID, Date.now])('is an error where the model cannot give it (%#)', async (make) => {
    const schema = z.object({}).transform(() => ({ stamp: make() }));
    expect((await asking(registryOf(schema)).call('t')).error.code).toBe('unstable_argument');
  });
});

test("an approver's edit does not go through a transform twice", async () => {
  const schema = z.object({ amount: z.number().transform((usd) => usd * 100), note: z.string() });
  const edited = (change) => {
    const approve = (pending) => ({ approved: true, arguments: { ...pending.arguments, ...change } });
    return asking(registryOf(schema)).call('t', { amount: 5, note: 'a' }, { approve });
  };
  expect((await edited({ note: 'b' })).value).toEqual({ amount: 500, note: 'b' });
  expect((await edited({ amount: 400 })).pending.problem).toMatch('amount would run as 40000');
});

describe('a check', () => {
  const line = z.object({ cents: z.number(), note: z.string().optional() });
  const schema = z.object({ amountUsd: z.number(), lines: z.array(line), extra: z.record(z.string(), z.number()) });
  const args = { amountUsd: 5000, lines: [{ cents: 1 }], extra: {} };
  const under = (guard) => registryOf(schema).guard(guard).call('t', args);

  test.each([({ amount }) => amount > 50, (a) => a.amount > 50, async ({ lines: [{ amount }] }) => amount > 50])(
    'that plainly reads an unknown name is refused with its tool (%#)',
    (needsApproval) => {
      expect(() => registryOf(schema, { needsApproval })).toThrow(/needsApproval reads "(lines\[0]\.)?amount"/);
    },
  );

  test.each([
    ({ args }) => !(args.amount > 50),
    async ({ args }) => (await null, !args.lines.some(({ amount }) => amount > 50)),
    ({ args }) => args.amount.usd < 50,
  ])('that reads an unknown name stops the call (%#)', async (guard) => {
    expect((await under(guard)).error).toMatchObject({ code: 'unknown_argument', message: /amount/ });
  });

  test('may do all that leaves the arguments as they are', async () => {
    let captured;
    const result = await under(async ({ args: seen }) => {
      captured = await Promise.resolve(seen);
      expect(seen).toEqual(args);
      expect([{ ...seen }, structuredClone(seen), JSON.parse(JSON.stringify(seen))]).toEqual([args, args, args]);
      expect(inspect(seen)).toContain('amountUsd: 5000');
      return !('amount' in seen) && seen.lines[0].note === undefined && seen.extra.any === undefined;
    });
    expect(result.ok).toBe(true);
    expect(captured).toStrictEqual(args);
    deepStrictEqual(captured, args);
    expect(captured.amount).toBeUndefined();
  });

  test.each([
    ({ args }) => !!(args.amountUsd = 50),
    ({ args }) => !!args.lines.push({ cents: 2 }),
    ({ parameters }) => !!(parameters[0].lines[0].cents = 9),
  ])('that changes the arguments stops the call (%#)', async (guard) => {
    expect((await under(guard)).error.code).toBe('arguments_changed');
  });

  test('sees what runs, whatever is left out', async () => {
    const fields = z.object({
      a: z.number().default(1),
      b: z
        .number()
        .transform((n) => n + 1)
        .optional(),
    });
    const tools = registryOf(z.object({ top: fields.prefault({}), list: z.array(fields).default([]) }));
    const value = fc.option(fc.nat(9));
    const given = fc.record({ a: value, b: value }, { requiredKeys: [] });
    await fc.assert(
      fc.asyncProperty(fc.record({ top: given, list: fc.array(given) }, { requiredKeys: [] }), async (args) => {
        const [seen, ran] = await judged(tools, 't', JSON.stringify(args));
        expect(seen).toEqual(ran);
      }),
      { seed: 13 },
    );
  });
});
