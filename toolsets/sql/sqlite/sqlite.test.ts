import { copyFileSync, readFileSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SqlDatabase } from '../database.js';
import { SHOP, count, createDatabase, type TestDatabase } from '../fixtures/databases.js';

let shop: TestDatabase, db: SqlDatabase, limited: SqlDatabase;
beforeAll(async () => {
  shop = await createDatabase(
    'sqlite',
    `${SHOP}
    CREATE VIRTUAL TABLE notes USING fts5 (body); INSERT INTO notes VALUES ('late delivery');
    CREATE VIRTUAL TABLE diary USING fts5 (body);
    CREATE VIEW flags AS SELECT x'ff' AS flag;
    CREATE VIEW all_flags AS SELECT * FROM flags; CREATE VIEW entries AS SELECT body FROM diary;
    CREATE TABLE gone (a); CREATE VIEW broken AS SELECT a FROM gone; DROP TABLE gone;
    CREATE TABLE events (id INTEGER PRIMARY KEY, day DATE, next AS (date(day, '+1 day'))) WITHOUT ROWID;
    INSERT INTO events VALUES (1, '2024-02-29');`,
  );
  writeFileSync(join(shop.dir, 'private.txt'), 'hunter2');
  db = shop.open();
  limited = shop.open({ tables: ['orders', 'notes', 'staff', 'entries'] });
});
afterAll(() => shop.remove());

const row = async (sql, database = db) => (await database.query(sql)).rows[0];

it.each([
  "ATTACH 'DIR/other.db' AS other",
  "VACUUM INTO 'DIR/copy.db'",
  'VACUUM',
  'PRAGMA user_version = 7',
  'PRAGMA case_sensitive_like = 1',
  'pragma query_only(0)',
  'EXPLAIN PRAGMA case_sensitive_like = 1',
  'SELECT * FROM pragma_database_list',
  'SELECT * FROM pragma_optimize',
  "SELECT readfile('DIR/private.txt')",
  "SELECT \"WriteFile\"('DIR/new.txt', 'x')",
  "SELECT 1 FROM orders ORDER BY (SELECT max(writefile('DIR/new.txt', 'x')))",
  "SELECT (SELECT rowid FROM staff) FROM (SELECT writefile('DIR/new.txt', 'x') AS rowid)",
  "SELECT (SELECT rowid FROM events) FROM (SELECT writefile('DIR/new.txt', 'x') AS rowid)",
  // Whether the unused column is computed depends on the types of the real table's columns.
  "WITH x AS (SELECT id, writefile('DIR/new.txt', 'x') FROM orders UNION ALL SELECT status, 1 FROM orders) SELECT id FROM x",
  "SELECT * FROM fsdir('DIR')",
  "SELECT sha3_query('SELECT * FROM secrets')",
  "SELECT load_extension('DIR/absent')",
  "SELECT fts3_tokenizer('simple')",
  'SELECT * FROM sqlite_dbpage',
  'SELECT * FROM dbstat',
  'SELECT * FROM sqlite_stmt',
  'SELECT ?',
])('refuses %s', async (sql) => {
  const state = () => [readdirSync(shop.dir), readFileSync(shop.options.sqlite, 'hex')];
  const before = state();
  const outcome = await db.query(sql.replaceAll('DIR', shop.dir)).catch((error) => error);
  expect(state()).toEqual(before);
  expect(outcome.code).toMatch(/^sql_/);
  expect(await row("SELECT 'a' LIKE 'A'")).toEqual([1]);
});

it.each([
  'SELECT sql FROM sqlite_master',
  'SELECT count(*) FROM main.sqlite_schema',
  "SELECT name FROM pragma_table_info('secrets')",
  "SELECT * FROM orders, json_each('[1]'), pragma_foreign_key_list('orders')",
  "SELECT 'hunter2' IN secrets",
  'SELECT * FROM diary',
])('allows %s only without an allow-list', async (sql) => {
  await expect(db.query(sql)).resolves.toBeDefined();
  await expect(limited.query(sql)).rejects.toThrow(/not allowed|No such table/);
});

it('runs full-text search and the usual functions', async () => {
  expect(await row("SELECT highlight(notes, 0, '[', ']') FROM notes('late') ORDER BY rank", limited)).toEqual([
    '[late] delivery',
  ]);
  expect(await row('SELECT count(*) FROM entries', limited)).toEqual([0]);
  expect(await row("SELECT sum(value) FROM json_each('[1, 2]')", limited)).toEqual([3]);
  expect(await row('SELECT count(*) FROM generate_series(1, 5)', limited)).toEqual([5]);
  expect(await row(`SELECT strftime('%m', day), sqrt(16), '{"a":1}' ->> 'a', 'ab' REGEXP 'b' FROM events`)).toEqual([
    '02',
    4,
    1,
    1,
  ]);
  expect(await row("SELECT lsmode(0) <> ''", shop.open({ functions: ['lsmode'] }))).toEqual([1]);
});

it('says that a query is unfinished', () => expect(db.query('SELECT 1 WHERE')).rejects.toThrow('incomplete input'));

it('lists neither internal tables nor broken views', async () => {
  expect((await db.tables()).tables.filter(({ name }) => /notes|broken/.test(name))).toEqual([
    { name: 'notes', columns: ['body'] },
  ]);
});

it.each([
  [
    '9007199254740991, 9007199254740993, -9223372036854775808',
    [9007199254740991, '9007199254740993', '-9223372036854775808'],
  ],
  ['0.1 + 0.2, 9e999, NULL', [0.1 + 0.2, 'Infinity', null]],
  ["x'00FF', x'', '', flag FROM all_flags", ["x'00ff'", "x''", '', "x'ff'"]],
  ["'a' || char(0) || 'b', CAST(x'ff41' AS TEXT)", ['a\0b', '\ufffdA']],
  ['day, next FROM events', ['2024-02-29', '2024-03-01']],
])('gives the values of %s', async (sql, values) => expect(await row(`SELECT ${sql}`)).toEqual(values));

it('computes each value once', async () => {
  const { rows } = await db.query(`${count(100)} SELECT iif(random() > 0, 'a', 1) FROM n`);
  expect(new Set(rows.flat())).toEqual(new Set(['a', 1]));
});

it('cuts a large value, and refuses one past the memory limit', async () => {
  expect(await row('SELECT zeroblob(20000000)')).toEqual([`x'${'0'.repeat(1998)}… [cut: 20000000 bytes in all]`]);
  await expect(db.query('SELECT randomblob(900000000)')).rejects.toMatchObject({ code: 'sql_too_large' });
});

it('frees what each query used, however it ended', async () => {
  const small = shop.open({ maxMemoryBytes: 20e6 });
  for (let turn = 0; turn < 10; turn++) {
    await expect(small.query('SELECT randomblob(4e6) FROM orders')).resolves.toBeDefined();
    await expect(small.query('SELECT json(hex(randomblob(2e6))) FROM orders')).rejects.toThrow('JSON');
  }
  await expect(small.query('SELECT randomblob(30e6)')).rejects.toMatchObject({ code: 'sql_too_large' });
  await expect(shop.exec('BEGIN EXCLUSIVE; COMMIT')).resolves.toBeUndefined();
});

it('waits for a writer, and leaves no lock when it gives up', async () => {
  await shop.exec('BEGIN EXCLUSIVE');
  await expect(limited.query('SELECT count(*) FROM orders')).rejects.toMatchObject({ code: 'sql_busy' });
  await shop.exec('COMMIT');
  expect(await row('SELECT count(*) FROM orders', limited)).toEqual([4]);
  await expect(shop.exec('BEGIN EXCLUSIVE; COMMIT')).resolves.toBeUndefined();
});

it('leaves no lock after a cut result', async () => {
  await db.query(`${count(1000)} SELECT hex(zeroblob(3000)) FROM orders, n`);
  await expect(shop.exec('BEGIN EXCLUSIVE; COMMIT')).resolves.toBeUndefined();
});

it.each(['journal_mode = WAL', "encoding = 'UTF-16le'", "encoding = 'UTF-16be'"])(
  'reads a file with %s',
  async (pragma) => {
    const other = await createDatabase('sqlite', `PRAGMA ${pragma}; ${SHOP}`);
    const database = other.open();
    expect(await row('SELECT name FROM employees WHERE id = 2', database)).toEqual(['Zoë']);
    await other.exec('DELETE FROM orders');
    expect(await row('SELECT count(*) FROM orders', database)).toEqual([0]);
    await other.remove();
  },
);

it.each(['json_each', 'dbstat', 'pragma_optimize'])(
  'hides a table that is named %s, like a built-in one',
  async (name) => {
    const other = await createDatabase('sqlite', `CREATE TABLE ${name} (value); CREATE TABLE shown (id)`);
    await expect(other.open({ tables: ['shown'] }).query(`SELECT * FROM ${name}`)).rejects.toThrow('No such table');
    await other.remove();
  },
);

it('follows a file that is replaced', async () => {
  const other = await createDatabase('sqlite', 'CREATE TABLE orders (id)');
  const database = other.open();
  expect(await row('SELECT count(*) FROM orders', database)).toEqual([0]);
  copyFileSync(shop.options.sqlite, join(other.dir, 'new.db'));
  renameSync(join(other.dir, 'new.db'), other.options.sqlite);
  expect(await row('SELECT count(*) FROM orders', database)).toEqual([4]);
  await other.remove();
});

it.each([
  ['absent.db', /absent\.db.*no such file/],
  ['private.txt', /private\.txt.*not a database/],
  ['.', /Give the path of a SQLite file/],
])('says what is wrong with the path %s', async (name, message) => {
  await expect(shop.open({ sqlite: join(shop.dir, name) }).tables()).rejects.toThrow(message);
  expect(readdirSync(shop.dir)).not.toContain('absent.db');
});
