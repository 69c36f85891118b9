import { ToolRegistry, createFunctionTool, extractTools } from 'toolwright';
import { CodeTools } from './index.js';

const [string, number, boolean] = ['string', 'number', 'boolean'].map((type) => ({ type }));
const object = (properties, required = Object.keys(properties)) => ({ type: 'object', properties, required });
const list = (items) => ({ type: 'array', items });
const COLUMNS = ['id', 'amount', 'paid', 'email'];
const FIELDS = { id: string, amount: number, paid: boolean, email: string };
const INVOICE = object({ ...FIELDS, customer: object({ name: string }), coupon: string, memo: string }, [
  ...COLUMNS,
  'customer',
]);
// No invoice has a memo, and only the last has a coupon.
const invoices = Array.from({ length: 300 }, (_, n) => ({
  id: `i${n}`,
  amount: n + 1,
  paid: n < 298,
  email: `${n}@example.com`,
  customer: { name: 'Ada' },
  ...(n === 299 && { coupon: 'z' }),
}));
const table = { columns: COLUMNS, rows: invoices.map((it) => COLUMNS.map((name) => it[name])) };

async function run(code) {
  const writes = [];
  const toolOf = (name, fn, options) =>
    createFunctionTool(fn, { name, description: 'Act.', schema: object({}), ...options });
  const read = (name, value, outputSchema?) => toolOf(name, () => value, { readOnly: true, outputSchema });
  const tools = new ToolRegistry([
    read('typed', { items: invoices }, object({ items: list(INVOICE) })),
    read('untyped', { items: invoices }),
    read('text', JSON.stringify({ items: invoices }), string),
    read('query', table, object({ columns: list(string), rows: list(list({})) })),
    read('tree', { name: 'a', children: [{ name: 'b' }] }),
    toolOf('pay', (args) => (writes.push(args), { amounts: [1] }), {
      schema: object({ id: string, amount: number }, []),
    }),
    toolOf('mail', (args) => void writes.push(args), { schema: object({ to: string }, []) }),
  ]);
  const result = await extractTools(new CodeTools({ tools, maxCalls: 1000 })).call('run_javascript', { code });
  return { ...result, writes, code };
}

const from = (tool) =>
  `const all = []; all.push(...(await tools.${tool}()).items); const last = (list) => list.at(-1);\n`;
const ROWS = 'const { columns, rows } = await tools.query(); const last = (list) => list.at(-1);\n';

test.each([
  ROWS + 'for (const row of rows) if (!row.paid) await tools.pay({})',
  ROWS + 'await tools.pay({ amount: last(rows).amount ?? 0 })',
  ROWS + 'const { amount = 0 } = last(rows); await tools.pay({ amount })',
  from('untyped') + 'const it = { ...last(all), seen: true }; await tools.pay({ amount: it.total })',
  from('untyped') + 'const { id, ...rest } = last(all); if (!rest.settled) await tools.pay({ id })',
  from('untyped') + 'for (const it of all.filter((it) => !it.payd)) await tools.pay({ id: it.id })',
  from('untyped') + 'for (const it of all) if (!(it.payd || it.coupon)) await tools.pay({ id: it.id })',
  from('untyped') + 'for (const it of all) if (!it.payd) { await tools.pay({ id: it.id }); it.payd = true }',
  from('untyped') + 'if (!(last(all).isPaid ?? false)) await tools.pay({})',
  from('untyped') + 'if (last(all).name !== "Ada") await tools.pay({})',
  from('untyped') + 'await tools.pay({ id: "for " + last(all).owner?.name })',
  from('untyped') + 'const its = all.map((it) => ({ id: it.id })); if (!last(its).paid) await tools.pay({})',
  from('typed') + 'await tools.pay({ amount: last(all).total ?? 0 })',
  from('typed') + 'const isDue = (it) => !it.settled; for (const it of all.filter(isDue)) await tools.pay({})',
  from('typed') + 'await tools.pay({}); await tools.mail({ to: last(all).emial })',
  from('typed') + 'const isDue = (it) => !it.paid; if (isDue(tools.typed())) await tools.pay({})',
])('nothing is written by %s', async (code) => {
  expect(await run(code)).toMatchObject({ writes: [], error: { code: 'code_mistake' } });
});

test.each([
  [from('typed') + 'const has = (it) => it.memo || it.coupon', 'all.filter(has).length', '1'],
  [from('untyped'), 'all.map((it) => ({ ...it })).filter((it) => it.coupon).length', '1'],
  [from('untyped'), '(last(all).memo ?? "none") + (last(all).tags?.length || 0)', 'none0'],
  [from('untyped'), 'all.filter((it) => "memo" in it && it.memo).length', '0'],
  [
    from('untyped'),
    '["coupon", "id"].map((key) => key in all[0] || Reflect.has({}, key)) + all[0].coupon',
    'false,trueundefined',
  ],
  [from('typed') + 'const it = last(all); if (!it.seen) it.seen = 1', 'Object.keys(it).at(-1)', 'seen'],
  [from('typed') + 'const by = {}; for (const key of ["id", "amount"]) by[key] = (by[key] ?? 0) + 1', 'by.amount', '1'],
  [from('typed') + 'const size = (options) => (options.limit ? 1 : 2)', 'size({}) + size({ limit: 1 })', '3'],
  [
    from('typed') + 'const its = all.map((it) => (it.paid ? it : { ...it, late: true }))',
    'its.filter((it) => it.late).length',
    '2',
  ],
  ['', 'Object.defineProperty({}, "value", { get: () => 1 }).value', '1'],
  [from('typed'), '(await tools.pay({})).amounts[0] + last(all).amount', '301'],
  ['const { items } = JSON.parse(await tools.text())', 'items.filter((it) => it.coupon).length', '1'],
  ['const size = (it) => 1 + (it.children ? size(it.children[0]) : 0)', 'size(await tools.tree())', '2'],
  ['', 'await Promise.reject(new Error()).catch((error) => (error.code ? 1 : 2))', '2'],
])('a right script writes: %s; %s', async (start, value, to) => {
  expect((await run(`${start}; await tools.mail({ to: String(${value}) })`)).writes.at(-1)).toEqual({ to });
});

// Each "@" marks a name that may be misspelt.
const SOURCES = [
  '(await tools.typed()).items',
  '(await tools.untyped()).items',
  'JSON.parse(await tools.text()).items',
  'await tools.query().then((it) => it.rows.map((row) => Object.fromEntries(it.columns.map((name, n) => [name, row[n]]))))',
];
const PASSAGES = [
  (items) => items,
  (items) => `((more) => { const all = []; all.push(...more); return all })(${items})`,
  (items) => `(${items}).map((it) => ({ ...it, seen: true }))`,
  (items) => `(${items}).map(({ customer, ...rest }) => rest)`,
  (items) => `(${items}).map((it) => Object.assign({}, it))`,
  (items) => `(${items}).reduce((all, it) => all.concat(it), [])`,
  (items) => `(${items}).map((it) => ({ id: it.id, amount: it.@amount, paid: it.@paid, email: it.@email }))`,
  (items) => `JSON.parse(JSON.stringify(${items}))`,
];
const TESTS = [
  '(it) => !it.@paid',
  '({ @paid: is }) => !is',
  '(it) => it["@paid"] !== true',
  '(it) => !(it?.@paid ?? false)',
];
const AMOUNTS = ['it.@amount', 'it.@amount ?? 0', 'Number(it.@amount) || 0', '((one) => one.@amount)(it)'];
const SLIPS = [
  (name, at) => name.slice(0, at) + name.slice(at + 1),
  (name, at) => name.slice(0, at) + 'y' + name.slice(at + 1),
  (name, at) => name.slice(0, at) + name[at] + name.slice(at),
  (name, at) => name.slice(0, at) + name[at + 1] + name[at] + name.slice(at + 2),
  (name) => name[0].toUpperCase() + name.slice(1),
];

test('a random right script makes its writes, and with one name misspelt makes none', async () => {
  let seed = Number(process.env.SEED ?? 1);
  const below = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const pick = (choices) => choices[below(choices.length)];
  const due = invoices.filter(({ paid }) => !paid).flatMap(({ id, amount, email }) => [{ id, amount }, { to: email }]);
  for (let runs = Number(process.env.RUNS ?? 30); runs > 0; runs--) {
    const marked = `const invoices = ${pick(PASSAGES)(pick(PASSAGES)(pick(SOURCES)))}, isDue = ${pick(TESTS)};
      for (const it of invoices.filter(isDue)) {
        console.log(it.coupon ?? '', it.memo?.length);
        await tools.pay({ id: it.id, amount: ${pick(AMOUNTS)} });
        await tools.mail({ to: it.@email });
      }`;
    const right = await run(marked.replaceAll('@', ''));
    expect([right.code, right.error, right.writes]).toEqual([right.code, undefined, due]);
    let left = below(marked.split('@').length - 1);
    const wrong = marked.replace(/@(\w+)/g, (_, name) =>
      left-- ? name : pick(SLIPS)(name, 1 + below(name.length - 2)),
    );
    const { writes, error } = await run(wrong);
    expect([wrong, writes, error?.code]).toEqual([wrong, [], 'code_mistake']);
  }
}, 600_000);
