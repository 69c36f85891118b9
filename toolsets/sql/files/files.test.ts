import { appendFileSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { extractTools } from '../../../src/index.js';
import { SqlDatabase } from '../database.js';
import { sheetFolders, workbook } from '../fixtures/spreadsheets.js';
import { SqlTools } from '../sql-tools.js';

const open = sheetFolders();
const namesIn = async (db) => (await db.tables()).tables.map(({ name }) => name);
const CSV = 'item,n\na,1\nb,2\n';
const ROWS = [
  ['item', 'n'],
  ['a', 1],
];
const DOUBTFUL = 'item,n,price\na,1,1.234\nb,2,5\n';

it('names tables after files and sheets', async () => {
  const { db } = open({
    'Q1 Sales.CSV': CSV,
    'book.xlsx': workbook({ North: ROWS, South: ROWS, Empty: [], '.Hidden': ROWS }),
    'stock.xlsx': workbook({ Notes: [['Read me']], Data: ROWS }),
    '~$book.xlsx': 'a lock',
    'readme.md': 'text',
  });
  expect(await namesIn(db)).toEqual(['book_north', 'book_south', 'q1_sales', 'stock', 'stock_notes']);
});

it('takes a list, or names for the tables', async () => {
  const files = { 'a.csv': CSV, 'b.xlsx': workbook({ One: ROWS, Two: ROWS }) };
  const listed = open(files, (dir) => ({ files: [join(dir, 'a.csv'), join(dir, 'a.csv')] }));
  expect(await namesIn(listed.db)).toEqual(['a', 'a_2']);
  const named = open(files, (dir) => ({
    files: { x: join(dir, 'a.csv'), y: { path: join(dir, 'b.xlsx'), sheet: 'Two' } },
  }));
  expect(await namesIn(named.db)).toEqual(['x', 'y']);
});

it.each([
  { files: [] },
  { files: { a: undefined } },
  { files: 'a', sqlite: 'b' },
  { files: 'a', reading: { encoding: 'ansi' } },
  { files: 'a', reading: { decimals: ',' } },
])('refuses the options %j', (options) =>
  expect(() => new SqlDatabase(options)).toThrow(expect.objectContaining({ code: 'invalid_sql_options' })),
);

it('applies the guards, and says nothing of hidden tables', async () => {
  const { db } = open({ 'a.csv': CSV, 'pay.csv': DOUBTFUL, 'broken.xlsx': 'no' }, { tables: ['a'] });
  expect(await db.tables()).toEqual({ dialect: 'SQLite', tables: [{ name: 'a', columns: ['item', 'n'] }] });
  await expect(db.query('SELECT sum(price) FROM pay')).rejects.toMatchObject({ code: 'sql_unknown_table' });
  await expect(db.query('DELETE FROM a')).rejects.toMatchObject({ code: 'sql_read_only' });
});

it('lets a doubt cost only its own column, and a bad file only its own table', async () => {
  const { db } = open({ 'a.csv': DOUBTFUL, 'broken.xlsx': 'no', 'old.xls': '' });
  expect(await db.query('SELECT sum(n) AS n FROM a')).toEqual({ columns: ['n'], rows: [[3]] });
  await expect(db.query('SELECT sum(n * a.price) FROM a')).rejects.toMatchObject({ code: 'sql_doubtful_column' });
  expect((await db.query('SELECT item FROM a WHERE price > 2')).note).toMatch(/a\.csv, line 2: "1\.234"/);
  await expect(db.query('SELECT count(*) FROM broken')).rejects.toMatchObject({ code: 'sql_unreadable_file' });
  expect((await db.tables()).note).toMatch(/price.*broken\.xlsx.*old\.xls/);
  expect((await db.guide.overview(false)).text).toMatch(
    /price TEXT -- was left as text[^1]*broken\.xlsx could not be read/,
  );
});

it('names no value under showValues: false', async () => {
  const { db } = open({ 'a.csv': DOUBTFUL }, { showValues: false });
  expect((await db.query('SELECT count(price) FROM a')).note).toContain('(a.csv, line 2).');
});

it('names no value in a list of tables, or under a guard', async () => {
  const { dir } = open({ 'a.csv': `Private title\n\n${DOUBTFUL}` });
  const told = async (options, call) => {
    const sql = new SqlTools({ files: dir, ...options });
    const tools = extractTools(sql);
    const results = [
      await tools.call('list_tables', {}, call),
      await tools.call('describe_table', { table: 'a' }, call),
      await tools.call('run_query', { query: 'SELECT count(price) FROM a' }, call),
    ];
    await sql.close();
    return results.map(({ text }) => /1\.234|Private/.test(text));
  };
  const guarded = { guards: [() => true] };
  expect(await told({}, {})).toEqual([false, true, true]);
  expect(await told({}, guarded)).toEqual([false, false, false]);
  expect(await told({ showValues: false }, {})).toEqual([false, false, false]);
  expect(await told({ showValues: true }, guarded)).toEqual([false, true, true]);
});

it('links the tables whose names and values agree, also after one has changed', async () => {
  const { db, dir } = open({
    'order.csv': 'order_no,product_id,customer_id,shop_id,box_id\n1,7,1,5,1\n2,7,2,6,1\n',
    'lines.csv': 'order_no,n\n1,1\n1,2\n',
    'products.csv': 'id,name\n7,Lamp\n8,Bell\n',
    'people.csv': 'customer_id,name\n1,Ada\n2,Bo\n',
    'shops.csv': 'id,name\n1,North\n2,South\n',
    'march.csv': 'sale_id,n\n1,5\n',
    'april.csv': 'sale_id,n\n1,6\n',
    'boxes.csv': 'id,name\n1,Small\n1,Large\n',
  });
  const linksOf = async (table) => (await db.describe(table)).foreignKeys.map((it) => `${it.table}.${it.references}`);
  expect((await linksOf('order')).sort()).toEqual(['people.customer_id', 'products.id']);
  expect(await linksOf('march')).toEqual([]);
  expect(await linksOf('lines')).toEqual(['"order".order_no']);
  writeFileSync(join(dir, 'products.csv'), 'id,name\n7,Saddle\n');
  const sql = new SqlTools({ files: dir });
  expect((await sql.runQuery('SELECT product_id FROM "order" LIMIT 1')).note).toContain("7 is 'Saddle'");
  await sql.close();
  expect((await db.query('SELECT name FROM "order" JOIN products ON id = product_id LIMIT 1')).rows).toEqual([
    ['Saddle'],
  ]);
  expect(await linksOf('order')).toHaveLength(2);
});

it('fills in the labels of a pivot table, or says that it may be one', async () => {
  const { db } = open({
    'sure.csv': 'region,item,n\nNorth,a,100\n,b,250\nNorth Total,,350\nSouth,a,70\n,b,81\nSouth Total,,151\n',
    'maybe.csv': 'region,item,n\nNorth,a,100\n,b,250\nSouth,a,70\n,b,81\n',
  });
  const north = (table) => db.query(`SELECT sum(n) FROM ${table} WHERE region = 'North'`);
  expect(await north('sure')).toEqual({ columns: ['sum(n)'], rows: [[350]] });
  expect((await north('maybe')).note).toContain('may name each group in its first row only');
});

it('reads minutes and seconds under a name that says so', async () => {
  const { db } = open({ 'calls.csv': 'agent,wait,talk minutes\nA,03:30,03:30\nB,45:00,45:00\n' });
  expect((await db.query('SELECT sum(talk_minutes) FROM calls')).rows).toEqual([[48.5]]);
  await expect(db.query('SELECT sum(wait) FROM calls')).rejects.toThrow("or 'minutes'");
});

it('corrects a day that is compared with a month, but not a code that looks like one', async () => {
  const sql = new SqlTools({ files: open({ 'a.csv': 'day,season,n\n2025-03-02,winter,1\n' }).dir });
  const noteOn = async (column) =>
    (await sql.runQuery(`SELECT sum(n) FROM a WHERE a.${column} = '2025-03'`)).note ?? '';
  expect(await noteOn('day')).toContain("WHERE a.day LIKE '2025-03-%'");
  expect(await noteOn('season')).not.toContain('month');
  await sql.close();
});

it('passes over secrets in a folder, but reads one that is named', async () => {
  const files = {
    'a.csv': CSV,
    'credentials.csv': CSV,
    'Secrets (1).csv': CSV,
    'me_accessKeys.csv': CSV,
    'Chrome Passwords.csv': CSV,
    'secrets.tsv': CSV,
  };
  expect(await namesIn(open(files).db)).toEqual(['a']);
  expect(await namesIn(open(files, (dir) => ({ files: join(dir, 'credentials.csv') })).db)).toEqual(['credentials']);
});

it.each([
  ['nope', {}, /no such file or folder. Check/],
  ['a.csv', { textColumns: ['itme'] }, /no column "itme". The columns are item, n/],
  ['b.xlsx', { sheet: 'Tree' }, /no sheet Tree. Its visible sheets are One, Two\./],
  ['b.csv', {}, /name it \.xlsx/],
])('says what is wrong with %s and %j', async (name, reading, message) => {
  const book = workbook({ One: ROWS, Two: ROWS, '.Pay': ROWS });
  const { db } = open({ 'a.csv': CSV, 'b.xlsx': book, 'b.csv': book }, (dir) => ({ files: join(dir, name), reading }));
  await expect(db.tables()).rejects.toThrow(message);
});

it('loads once for all who wait, though a file keeps changing', async () => {
  const { dir } = open({ 'a.csv': DOUBTFUL, 'b.xlsx': workbook({ One: ROWS, Two: ROWS }), 'log.csv': CSV });
  let loads = 0;
  const sql = new (class extends SqlTools {
    guide = this.database.guide;
  })({ files: dir });
  const forget = sql.guide.forget.bind(sql.guide);
  sql.guide.forget = () => {
    loads++;
    forget();
    appendFileSync(join(dir, 'log.csv'), 'c,9\n');
  };
  await sql.listTables();
  const query = 'SELECT count(price), (SELECT n FROM b_two), (SELECT count(*) FROM log) FROM a';
  const results = await Promise.all([1, 2, 3, 4].map(() => sql.runQuery(query)));
  await sql.close();
  expect(loads).toBe(2);
  for (const result of results)
    expect(result).toMatchObject({ rows: [[2, 1, 3]], note: expect.stringMatching('price') });
});

it('follows files that change, come and go', async () => {
  const { db, dir } = open({ 'a.csv': 'kind,n\nold,1\nold,2\n' });
  expect((await db.guide.overview(true)).text).toContain("'old'");
  writeFileSync(join(dir, 'a.csv'), 'kind,n\nnew,5\nnew,7\n');
  const sums = await Promise.all([1, 2, 3].map(() => db.query('SELECT sum(n) FROM a')));
  expect(sums.map(({ rows }) => rows).join()).toBe('12,12,12');
  expect((await db.guide.overview(true)).text).toContain("'new'");
  writeFileSync(join(dir, 'b.csv'), CSV);
  rmSync(join(dir, 'a.csv'));
  expect(await namesIn(db)).toEqual(['b']);
});

it('leaves no temporary files, and opens again after closing', async () => {
  const own = () => readdirSync(tmpdir()).filter((name) => name.startsWith(`toolwright-tables-${process.pid}-`));
  const { db, dir } = open({ 'a.csv': CSV });
  await db.tables();
  writeFileSync(join(dir, 'a.csv'), DOUBTFUL);
  await db.tables();
  expect(own()).toHaveLength(1);
  await db.close();
  expect([own(), existsSync(join(dir, 'a.csv'))]).toEqual([[], true]);
  expect(await namesIn(db)).toEqual(['a']);
});

it('refuses what is too large before reading it', async () => {
  const expanding = workbook({ S: ROWS }, { afterRows: ' '.repeat(17_000_000) });
  await expect(open({ 'a.xlsx': expanding }).db.tables()).rejects.toThrow('expands to more than 200 times');
  await expect(open({ 'a.csv': CSV }, { maxFileBytes: 5 }).db.tables()).rejects.toThrow('maxFileBytes is 5');
});
