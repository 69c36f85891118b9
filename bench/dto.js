// CPU time to turn valid JSON into a validated DTO. Run: npx tsx bench/dto.js
import 'reflect-metadata';
import { Exclude, Transform, Type, instanceToPlain, plainToInstance } from 'class-transformer';
import * as is from 'class-validator';
import assert from 'node:assert/strict';
import { z } from 'zod';
import { contractOf } from '../src/schema/contract.js';
import { toPlain } from '../src/schema/dto/index.js';

/** What TypeScript emits for a class with these decorated fields. */
function decorate(Class, fields) {
  for (const [name, decorators] of Object.entries(fields)) Reflect.decorate(decorators, Class.prototype, name);
}

class Address {
  street;
  city;
  zip;
}
decorate(Address, { street: [is.IsString(), is.MinLength(2)], city: [is.IsString()], zip: [is.Matches(/^\d{5}$/)] });

class Order {
  customer;
  quantity;
  priority;
  gift;
  tags;
  address;
}
decorate(Order, {
  customer: [is.IsString(), is.Length(1, 40)],
  quantity: [is.IsInt(), is.Min(1), is.Max(100)],
  priority: [is.IsIn(['low', 'high'])],
  gift: [is.IsOptional(), is.IsBoolean()],
  tags: [is.IsArray(), is.IsString({ each: true })],
  address: [is.IsObject(), is.ValidateNested(), Type(() => Address)],
});

/** No keyword says what `@IsEmail` means, so class-validator runs. */
class Mailed extends Order {}
decorate(Mailed, { customer: [is.IsEmail()] });

class Trimmed extends Order {}
decorate(Trimmed, { customer: [Transform(({ value }) => value.trim())] });

class Row {
  id = 1;
  customer = 'Acme';
  quantity = 3;
  tags = ['a', 'b'];
  hash = 'secret';
}
decorate(Row, { hash: [Exclude()] });

class Batch {
  orders;
}
decorate(Batch, { orders: [is.ValidateNested({ each: true }), Type(() => Order)] });

const zodOrder = z.strictObject({
  customer: z.string().min(1).max(40),
  quantity: z.int().min(1).max(100),
  priority: z.enum(['low', 'high']),
  gift: z.boolean().optional(),
  tags: z.array(z.string()),
  address: z.strictObject({ street: z.string().min(2), city: z.string(), zip: z.string().regex(/^\d{5}$/) }),
});
const zodBatch = z.strictObject({ orders: z.array(zodOrder) });

const order = (index) => ({
  customer: `Acme ${index}`,
  quantity: 3,
  priority: 'high',
  ...(index % 2 === 1 && { gift: true }),
  tags: ['a', 'b'],
  address: { street: 'Main 1', city: 'Ulm', zip: '89073' },
});
const batch = (length) => ({ orders: Array.from({ length }, (_, index) => order(index)) });

/** The best of five rounds, in microseconds a call. */
async function time(run) {
  const round = async (calls) => {
    const start = process.cpuUsage();
    for (let call = 0; call < calls; call++) {
      const result = run();
      assert(!(result instanceof Promise ? await result : result).issues);
    }
    const { user, system } = process.cpuUsage(start);
    return (user + system) / calls;
  };
  let calls = 1;
  while ((await round(calls)) * calls < 60_000) calls *= 2;
  const rounds = [];
  while (rounds.length < 5) rounds.push(await round(calls));
  return Number(Math.min(...rounds).toPrecision(3));
}

async function compare(Class, schema, json) {
  const contract = contractOf(Class, { place: 'bench' });
  const strictly = { whitelist: true, forbidNonWhitelisted: true };
  return {
    toolwright: await time(() => contract.parse(json)),
    libraries: await time(() => ({ issues: is.validateSync(plainToInstance(Class, json), strictly)[0] })),
    zod: await time(() => ({ issues: schema.safeParse(json).error })),
  };
}

const mailed = [Mailed, zodOrder.extend({ customer: z.email() }), { ...order(1), customer: 'ada@example.com' }];
const row = new Row();

// The first measurement would include compiling.
await compare(Order, zodOrder, order(1));
const rows = {
  '9 fields': await compare(Order, zodOrder, order(1)),
  '9 fields, one left out': await compare(Order, zodOrder, order(0)),
  '1,000 of them': await compare(Batch, zodBatch, batch(1000)),
  'with @IsEmail': await compare(...mailed),
  'with @Transform': await compare(Trimmed, zodOrder.extend({ customer: z.string().trim().min(1).max(40) }), order(1)),
  'a result with @Exclude': {
    toolwright: await time(() => toPlain(row)),
    libraries: await time(() => instanceToPlain(row)),
  },
};
for (let count = 0; count < 5000; count++)
  decorate(
    class {
      name;
    },
    { name: [is.IsString()] },
  );
rows['9 fields, among 5,000 classes'] = await compare(Order, zodOrder, order(1));
rows['with @IsEmail, among 5,000 classes'] = await compare(...mailed);
console.log(`Microseconds of CPU a call, Node ${process.version}`);
console.table(rows);
