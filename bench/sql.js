// SqlTools through the call pipeline, beside the bare driver, on tables of 100,000 and 1,000,000 rows.
//
//   npm run bench:setup && scripts/with-postgres.sh node bench/sql.js
//
// Without the script, only SQLite is measured.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'libsql';
import pg from 'pg';
import { extractTools } from 'toolwright';
import { SqlTools } from 'toolwright/toolsets/sql';

const QUERIES = {
  'one row by key': 'SELECT * FROM orders WHERE id = 77777',
  'group by': 'SELECT customer, sum(total) FROM orders GROUP BY customer',
  'every row': 'SELECT * FROM orders',
  'every row, sorted': 'SELECT * FROM orders ORDER BY total DESC',
};

const fill = (rows) => `
  CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INTEGER, total INTEGER, note TEXT);
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${rows})
  INSERT INTO orders SELECT i, i % 100, i * 793 % 100003, 'A note of an ordinary length about order ' || i FROM n`;

const engines = {
  async SQLite(rows) {
    const dir = mkdtempSync(join(tmpdir(), 'toolwright-bench-'));
    const sqlite = join(dir, 'shop.db');
    const db = new Database(sqlite);
    db.exec(fill(rows));
    return {
      options: { sqlite },
      bare: (sql) => db.prepare(sql).all(),
      remove: () => rmSync(dir, { recursive: true }),
    };
  },
  async PostgreSQL(rows) {
    const postgres = process.env.TOOLWRIGHT_TEST_POSTGRES;
    if (!postgres) return undefined;
    const client = new pg.Client(postgres);
    await client.connect();
    await client.query(`${fill(rows)}; ANALYZE orders`);
    const remove = () => client.query('DROP TABLE orders').then(() => client.end());
    return { options: { postgres }, bare: (sql) => client.query(sql), remove };
  },
};

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The best time of each in ms, since other load on the machine only ever adds to one. */
async function best(...works) {
  const times = works.map(() => []);
  for (const end = Date.now() + 1000; times[0].length < 5 || Date.now() < end;) {
    for (const [index, work] of works.entries()) times[index].push(await timed(work));
  }
  return times.map((each) => Math.min(...each).toFixed(2)).join(' / ');
}

/** The resident memory of a fresh application that has run each query once, and of its SQLite process. */
function megabytes(options) {
  const program = `
    const sql = new (require('toolwright/toolsets/sql').SqlTools)(${JSON.stringify(options)});
    for (const query of ${JSON.stringify(Object.values(QUERIES))}) await sql.runQuery(query);
    const children = String(child_process.execFileSync('ps', ['-A', '-o', 'ppid=,rss=,comm=']));
    const child = children.match(new RegExp('^ *' + process.pid + ' +(\\\\d+) .*node', 'mi'))?.[1] ?? 0;
    console.log([process.memoryUsage.rss() / 1024, child].map((kilobytes) => Math.round(kilobytes / 1024)).join(' + '));`;
  return execFileSync(process.execPath, ['-e', `(async () => {${program}})()`], { encoding: 'utf8' }).trim();
}

const report = {};
for (const [engine, create] of Object.entries(engines)) {
  for (const rows of [100_000, 1_000_000]) {
    const database = await create(rows);
    if (!database) continue;
    const sql = new SqlTools(database.options);
    const tools = extractTools(sql);
    const record = (name, value) => ((report[name] ??= {})[`${engine} ${rows.toLocaleString('en')}`] = value);
    const call = async (name, args) => {
      const result = await tools.call(name, args);
      if (!result.ok) throw result.error;
    };

    record('first call', (await timed(() => call('list_tables', {}))).toFixed(0));
    record('describe_table', await best(() => call('describe_table', { table: 'orders' })));
    for (const [name, query] of Object.entries(QUERIES)) {
      record(
        name,
        await best(
          () => call('run_query', { query }),
          () => database.bare(`${query} LIMIT 200`),
        ),
      );
    }
    record('MB, application + child', megabytes(database.options));
    await sql.close();
    await database.remove();
  }
}
console.log('Milliseconds: SqlTools / the bare driver, given the same query with LIMIT 200');
console.table(report);
