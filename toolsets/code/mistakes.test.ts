import { ToolRegistry, createFunctionTool, extractTools } from 'toolwright';
import { CodeTools } from './index.js';

const [string, number] = [{ type: 'string' }, { type: 'number' }];
const object = (properties, required = Object.keys(properties)) => ({ type: 'object', properties, required });
const list = (items) => ({ type: 'array', items });
const ORDER = object(
  { id: string, total: number, status: { enum: ['open', 'paid'] }, lines: list(object({ sku: string })), note: string },
  ['id', 'total', 'status', 'lines'],
);
const order = { id: 'a', total: 5, status: 'paid', lines: [{ sku: 'x' }] };

async function run(code) {
  const writes = [];
  const toolOf = (name, fn, options) =>
    createFunctionTool(fn, { name, description: 'Act.', schema: object({}), ...options });
  const read = (name, value, outputSchema?) => toolOf(name, () => value, { readOnly: true, outputSchema });
  const refund = object(
    { id: string, amount: number, how: { enum: ['card', 'cash'] }, lines: list(object({ sku: string })) },
    ['id'],
  );
  const tools = new ToolRegistry([
    read('order', order, ORDER),
    read('orders', [order], list(ORDER)),
    read('ids', [{ id: 'b' }], list(object({ id: string }))),
    read('either', { a: 1 }, { anyOf: [object({ a: number }), object({ b: number })] }),
    read('rates', { usd: 1 }, { type: 'object', additionalProperties: number }),
    read('untyped', [
      { customerId: 'c', total: 5 },
      { customerId: 'd', total: 1, coupon: 'z' },
    ]),
    read('json', '{"total":5}'),
    toolOf('begin', () => void writes.push('begin'), {}),
    toolOf('refund', (args) => void writes.push(args), { schema: refund }),
  ]);
  const result = await extractTools(new CodeTools({ tools })).call('run_javascript', { code });
  return { ...result, writes };
}

const START = 'await tools.begin(); const o = await tools.order();\n';

test.each([
  ['o.totl', /Line 2: "totl" is not a field of .* Did you mean "total"/],
  ['o["totl"]', /"totl"/],
  ['o?.amount ?? 0', /"amount"/],
  ['const { totl } = o', /"totl"/],
  ['for (const { lines } of await tools.orders()) lines.map((line) => line.skew)', /"skew"/],
  ['(await Promise.all([1].map(() => tools.order()))).filter((it) => it.isPaid)', /"isPaid"/],
  ['(await tools.orders()).reduce((sum, it) => sum + it.price, 0)', /"price"/],
  ['const all = await tools.orders(); all.items', /"items"/],
  ['[o].map((it) => ({ amount: it.total })).map((it) => it.amout)', /"amout"/],
  ['tools.order().total', /Await it/],
  ['o.status === "payed"', /not one of open, paid/],
  ['await tools.refund({ id: o.id, amout: 1 })', /not "amout". Did you mean "amount"/],
  ['const args = { id: o.id, amout: 1 }; await tools.refund(args)', /"amout"/],
  ['await tools.refund({ id: o.id, lines: [{ skew: "x" }] })', /refund.lines\[\] takes sku/],
  ['await tools.refund({ id: o.id, lines: o.lines.map((it) => ({ code: it.sku })) })', /"code"/],
  ['await tools.refund({ amount: 1 })', /refund needs id/],
  ['await tools.refund({ id: "a", how: "cheque" })', /not one of card, cash/],
  ['await tools.refund({ id: tools.json() })', /promise/],
  ['await tools.refnd({})', /no tool named "refnd". Did you mean "refund"/],
  ['setTimeout(() => 1)', /setTimeout is not defined/],
])('nothing is written by a script that goes on with %s', async (code, text) => {
  expect(await run(START + code)).toMatchObject({
    writes: [],
    error: { code: 'code_mistake' },
    text: expect.stringMatching(text),
  });
});

test.each([
  'const sums = {}; sums.all = 1; sums[o.id] = (sums[o.id] || 0) + o.total; sums.a',
  'const by = [o].reduce((all, it) => ({ ...all, [it.status]: it }), {}); by.paid.total',
  'const by = { paid: 0 }; by["un" + "paid"] = 1; by.unpaid',
  'let best = null; const all = []; for (const it of await tools.orders()) all.push((best = it)); best.total + all[0].total',
  'function total(it) { return it.total } total(o)',
  'o.note?.length ?? o.lines.find((it) => it.sku).sku.length',
  'o.extra = 1; Object.assign(o, { more: 2 }); o.extra + o.more',
  'const all = await tools.orders(); (Array.isArray(all) ? all : all.items).length + (all.items ?? all).length',
  'if (o.error) throw 1; o.total || o.amount',
  'let it = o; it = await tools.either(); it.a',
  'const it = await tools.either(); it.b ? 1 : it.a',
  '[...(await tools.ids()), ...(await tools.orders())].map((it) => it.total ?? 0)',
  '(await tools.rates()).usd',
  'o.lines.push(...o.lines); o.lines.sort().flatMap((it) => it.sku)[0].length; o.lines instanceof Array || null.x',
  'const by = Object.groupBy(await tools.orders(), (it) => it.status); Object.entries(by).map(([key, all]) => all.length + key.length)',
  'const all = await tools.orders(); all.length > 0 ? all.at(-1).lines[0].sku.toUpperCase() : new Map(all.map((it) => [it.id, it])).get("a").total',
  'const all = await tools.untyped(); (all.items ?? all).length; await tools.refund({ id: "a", how: o.note })',
  'let how = "card"; await tools.refund({ id: o.id, how, amount: "5", lines: o.lines })',
  'const args = {}; args.id = "a"; await tools.refund(args); await tools.refund({ ...args })',
  'const args = { id: "a", x: 1 }; delete args.x; await tools.refund(args)',
  'for (const name of ["order"]) await tools[name]({})',
  'sum = 0; for (it of [o]) sum += it.total; typeof process + sum',
  'try { null.x } catch (error) { error.message }',
  'interface Row { id: string }\nconst rows: Row[] = await tools.ids(); const map = new Map<string, Unknown>(); rows[0]!.id',
  'new Date() - new Date(0) > o.total.toFixed(1)',
  '(await tools.untyped()).filter((it) => it.coupon).length',
  '(await Promise.allSettled([tools.order(), Promise.reject(1)])).map((it) => (it.reason ? 0 : it.value?.total))',
  'class Sum { total = 0; add(it) { this.total += it.total; this.last = it } } const sum = new Sum(); sum.add(o); sum.last.id',
  'const [it] = await tools.untyped(); for (const key in it) Object.assign({}, it)[key]; /(?<totals>a)/.exec("a").groups.totals',
  'const check = (it) => (it.total > 9 ? { ok: false, why: "big" } : { ok: true }); if (check(o).why) throw 1',
  'const by = {}; for (const it of [o]) (by[it.status] ??= []).push(it); if (by.open) throw 1',
  'const count = (it) => (it.length === undefined ? 1 : it.length); count(o) + count([o]) + count(1)',
  'const name = (it) => it.id ?? it; [o, "b", 1].map(name); Array.from({ length: 2 }); Array.from(new Set([o]).values())',
  'const [it] = await tools.untyped(); await tools.refund({ id: it.customer_id ?? it.customerId })',
])('loose code runs, and may go on to write: %s', async (code) =>
  expect(await run(`${START}${code};\nawait tools.begin(); 'done'`)).toMatchObject({
    text: expect.stringMatching(/^done/),
  }),
);

test.each([
  'const [it] = await tools.untyped(); await tools.refund({ id: "a", amount: it.price })',
  'const [it] = await tools.untyped(); await tools.refund({ id: "for " + it.name })',
  'const [it] = await tools.untyped(); await tools.refund({ id: "a", amount: it.totl ?? 0 })',
  'const [it] = await tools.untyped(); if (!it.customer_id) await tools.begin()',
  'await tools.refund({ id: "a", amount: (await tools.json()).total })',
  'await tools.orders(); for (const it of await tools.ids()) if (!it.total) await tools.begin()',
  'const o: any = await tools.order(); await tools.refund({ id: "a", amount: o.price * 2 })',
])('a name that no type shows to be wrong stops the write that follows: %s', async (code) => {
  expect(await run(code)).toMatchObject({ writes: [], error: { code: 'code_mistake' } });
});

test('an answer that rests on a field which no result has says so', async () => {
  const { text } = await run('(await tools.untyped()).filter((it) => it.isPaid || it.coupon).length');
  expect(text).toBe(
    '1\nThe script read "isPaid", which no result of untyped has. The fields there are: customerId, total.',
  );
});
