import { chmodSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SqlDatabase } from '../database.js';
import { POSTGRES, RUNAWAY, SHOP, createDatabase, until, type TestDatabase } from '../fixtures/databases.js';

(POSTGRES ? describe : describe.skip)('PostgreSQL, as a superuser', () => {
  let shop: TestDatabase, db: SqlDatabase, limited: SqlDatabase, ownerPid: string;
  beforeAll(async () => {
    shop = await createDatabase(
      'postgres',
      `${SHOP}
      CREATE EXTENSION dblink; CREATE EXTENSION pg_trgm; CREATE SEQUENCE ticket;
      CREATE SCHEMA sales; CREATE TABLE sales."Targets" (amount int); COMMENT ON COLUMN sales."Targets".amount IS 'In cents';
      CREATE TABLE logs (day int) PARTITION BY RANGE (day); CREATE TABLE logs_1 PARTITION OF logs DEFAULT;
      CREATE FUNCTION peek() RETURNS text IMMUTABLE LANGUAGE sql AS 'SELECT token FROM secrets';
      CREATE FUNCTION peek_at(int) RETURNS text IMMUTABLE LANGUAGE sql AS 'SELECT token FROM secrets';
      CREATE OPERATOR ### (RIGHTARG = int, FUNCTION = peek_at);
      CREATE FUNCTION wipe() RETURNS void LANGUAGE sql AS 'DELETE FROM orders';`,
    );
    chmodSync(shop.dir, 0o777);
    writeFileSync(join(shop.dir, 'private.txt'), 'hunter2');
    ownerPid = String((await shop.rows('SELECT pg_backend_pid()'))[0][0]);
    db = shop.open();
    limited = shop.open({ tables: ['orders', 'sales."Targets"'] });
  });
  afterAll(() => shop.remove());

  const row = async (sql, database = db) => (await database.query(sql)).rows[0];
  const sessions = `FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'toolwright'`;

  it.each([
    ...[
      "COPY orders TO 'DIR/out.txt'",
      "COPY (SELECT 1) TO PROGRAM 'touch DIR/out.txt'",
      "COPY secrets FROM 'DIR/private.txt'",
      'COPY secrets TO STDOUT',
      'SET transaction_read_only = off',
      'SET ROLE postgres',
      'SHOW data_directory',
      'DO $$ BEGIN DELETE FROM orders; END $$',
      'SELECT * INTO copied FROM orders',
      'SELECT * FROM orders FOR UPDATE',
      'LOCK orders',
      'NOTIFY channel',
    ].map((sql) => [sql, 'sql_read_only']),
    ...[
      "SELECT pg_read_file('DIR/private.txt')",
      `SELECT pg_catalog.U&"pg\\005fread_file"('DIR/private.txt')`,
      "SELECT ('DIR/private.txt'::text).pg_read_file",
      "SELECT * FROM pg_ls_dir('DIR')",
      "SELECT 1 LIMIT length(pg_read_file('DIR/private.txt'))",
      "SELECT lo_import('DIR/private.txt')",
      "SELECT lo_export(1, 'DIR/out.txt')",
      "SELECT set_config('statement_timeout', '0', false)",
      "SELECT current_setting('data_directory')",
      "SELECT dblink_exec('absent_connection', 'DELETE FROM orders') WHERE false",
      'SELECT pg_terminate_backend(PID)',
      'SELECT pg_advisory_lock(1)',
      'SELECT * FROM pg_stat_get_activity(PID)',
      "SELECT query_to_xml('SELECT * FROM secrets', true, true, '')",
      "SELECT schema_to_xml('public', true, true, '')",
      "SELECT * FROM ts_stat('SELECT to_tsvector(token) FROM secrets')",
      "SELECT nextval('ticket')",
      'SELECT peek()',
      'SELECT ### 1',
      'SELECT 10::regrole',
      'SELECT n::regclass FROM generate_series(16384, 16400) n',
      `SELECT 1 AS "${'x'.repeat(60)}", peek() AS ":funcid 1 } \\"`,
    ].map((sql) => [sql, 'sql_not_allowed']),
    ...['pg_authid', 'pg_shadow', 'pg_stat_activity', 'pg_settings', 'pg_hba_file_rules', 'pg_stats', 'pg_largeobject']
      .concat('information_schema.user_mapping_options')
      .map((table) => [`SELECT 1 FROM ${table}`, 'sql_unknown_table']),
  ])('refuses %s', async (sql, code) => {
    await expect(db.query(sql.replace('DIR', shop.dir).replace('PID', ownerPid))).rejects.toMatchObject({ code });
    expect(readdirSync(shop.dir)).toEqual(['private.txt']);
    expect(await shop.rows('SELECT count(*)::int FROM orders')).toEqual([[4]]);
  });

  it.each(['SELECT table_name FROM information_schema.tables', 'SELECT (NULL::secrets).*', 'TABLE secrets'])(
    'allows %s only without an allow-list',
    async (sql) => {
      await expect(db.query(sql)).resolves.toBeDefined();
      await expect(limited.query(sql)).rejects.toMatchObject({ code: 'sql_unknown_table' });
    },
  );

  it('runs a function that is allowed by name, and still cannot write', async () => {
    const trusting = shop.open({ functions: ['peek', 'wipe'] });
    expect(await row('SELECT peek()', trusting)).toEqual(['hunter2']);
    await expect(trusting.query('SELECT wipe()')).rejects.toMatchObject({ code: 'sql_read_only' });
  });

  it.each([
    "SELECT date_trunc('month', now() - interval '1 month')::date, extract(year FROM current_date), age(now())",
    "SELECT to_char(total, '99.9'), concat(id, status), id || status, format('%s', id), random(), total::money FROM orders",
    "SELECT json_agg(o), jsonb_build_object('a', 1), string_agg(status, ','), array_to_string(array_agg(id), ',') FROM orders o",
    'SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY total), count(*) FILTER (WHERE id = ANY (ARRAY[1])) FROM orders',
    "SELECT to_tsvector('english', status) @@ plainto_tsquery('open'), similarity(status, 'o'), status % 'o' FROM orders",
    "SELECT * FROM generate_series(now(), now() + '2 days', '1 day'), unnest(ARRAY[1]), orders TABLESAMPLE system (100)",
    "SELECT $a$ ; ' $a$, E'\\' ;' /* a /* b */ ; */;",
    'SELECT FROM orders',
  ])('runs %s', async (sql) => expect((await limited.query(sql)).rows).not.toEqual([]));

  it.each([
    [
      '9007199254740993, 12.50, 0.10000000000000000001, 0.1::float8 + 0.2',
      ['9007199254740993', 12.5, '0.10000000000000000001', 0.1 + 0.2],
    ],
    [
      "'NaN'::numeric, '-inf'::float8, true, NULL, '', '\\x00ff'::bytea",
      ['NaN', '-Infinity', true, null, '', '\\x00ff'],
    ],
    [
      "'2024-02-29'::date, '2024-02-29 01:02:03.456789'::timestamp, interval '90 min'",
      ['2024-02-29', '2024-02-29 01:02:03.456789', '01:30:00'],
    ],
    [
      `'{"id": 9007199254740993, "s": "1\\"2"}'::jsonb, ARRAY[1, NULL], ARRAY['a,b']`,
      [{ id: '9007199254740993', s: '1"2' }, [1, null], ['a,b']],
    ],
  ])('gives the values of %s', async (sql, values) => expect(await row(`SELECT ${sql}`)).toEqual(values));

  it('gives an instant with its offset', async () => {
    const [text] = await row("SELECT '2024-02-29 12:00+02'::timestamptz");
    expect(new Date(text as string).toISOString()).toBe('2024-02-29T10:00:00.000Z');
  });

  it('names tables in other schemas, shows comments, and lists no partitions', async () => {
    expect((await limited.describe('sales.targets')).columns).toMatchObject([{ name: 'amount', comment: 'In cents' }]);
    expect((await db.tables()).tables.map(({ name }) => name).filter((name) => name.startsWith('logs'))).toEqual([
      'logs',
    ]);
  });

  it('receives neither a huge value nor a huge error', async () => {
    expect(await row("SELECT repeat('a', 20000000)")).toEqual([`${'a'.repeat(2000)}… [cut: 20000000 bytes in all]`]);
    await expect(db.query("SELECT repeat('a', 50000000)::int")).rejects.toMatchObject({ code: 'sql_too_large' });
    expect(await row('SELECT 1')).toEqual([1]);
  });

  it('says so when rows were dropped for a size that decoding then shrank', async () => {
    const { note } = await shop
      .open({ maxBytes: 1000 })
      .query("SELECT (repeat(' ', 1900) || '1')::json FROM generate_series(1, 50)");
    expect(note).toMatch(/there are more/);
  });

  it('stops a cancelled query on the server', async () => {
    const running = async () =>
      (await shop.rows(`SELECT 1 ${sessions} AND state = 'active' AND query LIKE '%sized%'`)).length;
    const controller = new AbortController();
    const query = shop.open({ timeoutMs: Infinity }).query(RUNAWAY, controller.signal);
    await until(running);
    controller.abort(new Error('enough'));
    await expect(query).rejects.toThrow('enough');
    await until(async () => !(await running()));
  });

  it('reconnects after the server ends its sessions', async () => {
    await shop.rows(`SELECT pg_terminate_backend(pid, 5000) ${sessions}`);
    expect(await row('SELECT 1')).toEqual([1]);
  });

  it('guards an ordinary role too, and keeps to its grants', async () => {
    const url = new URL(shop.options.postgres);
    url.username = url.password = url.pathname.slice(1);
    await shop.exec(
      `CREATE ROLE ${url.username} LOGIN PASSWORD '${url.password}'; GRANT SELECT ON orders TO ${url.username}`,
    );
    const reader = shop.open({ postgres: url.href });
    expect((await reader.tables()).tables.map(({ name }) => name)).toEqual(['orders']);
    expect(await row('SELECT count(*) FROM orders', reader)).toEqual([4]);
    await expect(reader.query('SELECT * FROM secrets')).rejects.toThrow('permission denied');
    await expect(reader.query('SELECT pg_advisory_lock(1)')).rejects.toMatchObject({ code: 'sql_not_allowed' });
  });

  it('reports a refused login without the password', async () => {
    const postgres = Object.assign(new URL(shop.options.postgres), { password: 'wrong-guess' }).href;
    await expect(shop.open({ postgres }).tables()).rejects.toThrow(
      /^SqlTools cannot connect(?!.*wrong-guess).*authentication/,
    );
  });
});
