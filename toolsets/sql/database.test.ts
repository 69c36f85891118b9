import fc from 'fast-check';
import { SqlDatabase } from './database.js';
import { POSTGRES, RUNAWAY, count, createDatabase, type TestDatabase } from './fixtures/databases.js';
import { quoteText } from './names.js';

const bytes = (value) => Buffer.byteLength(JSON.stringify(value));

for (const engine of ['sqlite', 'postgres'] as const) {
  (engine === 'sqlite' || POSTGRES ? describe : describe.skip)(engine, () => {
    let shop: TestDatabase, db: SqlDatabase, limited: SqlDatabase;
    beforeAll(async () => {
      shop = await createDatabase(engine);
      db = shop.open();
      limited = shop.open({ tables: ['ORDERS', 'staff', 'Line Items'] });
    });
    afterAll(() => shop.remove());

    describe('exploring', () => {
      it('lists tables and views by names that work in a query', async () => {
        const { tables } = await db.tables();
        const names = ['"Line Items"', '"order"', 'employees', 'leak', 'orders', 'secrets', 'staff'];
        expect(tables.map((table) => table.name).sort()).toEqual(names);
        for (const { name, columns } of tables)
          expect((await db.query(`SELECT * FROM ${name}`)).columns).toEqual(columns);
      });

      it('describes types, keys and distinct samples', async () => {
        expect(await db.describe('Orders')).toEqual({
          name: 'orders',
          columns: [
            { name: 'id', type: expect.stringMatching(/integer/i), nullable: false, samples: [1, 2, 3] },
            { name: 'employee_id', type: expect.stringMatching(/integer/i), nullable: true, samples: [1, 2] },
            { name: 'status', type: expect.stringMatching(/text/i), nullable: true, samples: ['open', 'paid'] },
            { name: 'total', type: expect.stringMatching(/numeric/i), nullable: true, samples: [12.5, 30, 7] },
          ],
          primaryKey: ['id'],
          foreignKeys: [{ columns: ['employee_id'], table: 'employees', references: ['id'] }],
        });
      });

      it('keeps the order of composite keys', async () => {
        expect((await db.describe('order')).primaryKey).toEqual(['b', 'a']);
        const key = { columns: ['y', 'x'], table: '"order"', references: ['b', 'a'] };
        expect((await db.describe('"Line Items"')).foreignKeys).toEqual([key]);
      });

      it('follows a migration, and describes a view too slow to sample', async () => {
        await shop.exec(`CREATE VIEW slow (total) AS ${RUNAWAY}`);
        expect(await db.describe('slow')).toMatchObject({
          columns: [{ name: 'total' }],
          note: expect.stringMatching(/No samples/),
        });
        await shop.exec('DROP VIEW slow');
        await expect(db.describe('slow')).rejects.toMatchObject({ code: 'sql_unknown_table' });
      });

      it('pages a long list of tables', async () => {
        const small = shop.open({ maxBytes: 380 });
        const pages = [await small.tables()];
        while (pages.at(-1)!.note) pages.push(await small.tables(pages.length + 1));
        expect(pages[0].note).toMatch(/more tables: call list_tables with page 2/);
        expect(pages.flatMap((page) => page.tables)).toEqual((await db.tables()).tables);
        expect(Math.max(...pages.map(bytes))).toBeLessThanOrEqual(380);
        expect(bytes(await small.describe('orders'))).toBeLessThanOrEqual(380);
      });
    });

    describe('reading', () => {
      it.each([
        'select count(*) from orders',
        'SELECT count(*) FROM orders;',
        "\ufeff-- DELETE; it's fine\r\nSELECT /* ; */ count(*) FROM orders ; -- done;\n;",
        'WITH o AS (SELECT * FROM orders) SELECT count(*) FROM o -- end',
        `SELECT count(*) AS "a;b" FROM orders WHERE 'x; DROP TABLE orders; --' <> ''`,
        `${count(4)} SELECT max(i) FROM n`,
        'VALUES (4)',
        'SELECT max(r) FROM (SELECT row_number() OVER (ORDER BY total) AS r FROM orders) t',
      ])('%j', async (sql) => {
        for (const database of [db, limited]) expect((await database.query(sql)).rows).toEqual([[4]]);
      });

      it('keeps duplicate column names and the order of rows', async () => {
        const sql = 'SELECT o.id, e.id FROM orders o JOIN employees e ON e.id = employee_id ORDER BY total DESC';
        expect(await db.query(sql)).toEqual({
          columns: ['id', 'id'],
          rows: [
            [2, 1],
            [1, 1],
            [3, 2],
            [4, 2],
          ],
        });
      });

      it('gives back any integer and any text exactly', async () => {
        const text = fc.string({ unit: fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom(...`;'"\\$-/* \n`)) });
        const exact = fc.asyncProperty(fc.bigInt(-(2n ** 63n) + 1n, 2n ** 63n - 1n), text, async (integer, value) => {
          const { rows } = await db.query(`SELECT ${integer}, ${quoteText(value)};`);
          expect(rows).toEqual([[Number.isSafeInteger(Number(integer)) ? Number(integer) : String(integer), value]]);
        });
        await fc.assert(exact, { seed: 1, numRuns: 50 });
      });

      it('answers more calls at once than it has connections', async () => {
        const pooled = shop.open({ maxConnections: 2 });
        const numbers = [...Array(9).keys()];
        const results = await Promise.all(numbers.map((number) => pooled.query(`SELECT ${number}`)));
        expect(results.map(({ rows }) => rows[0][0])).toEqual(numbers);
      });
    });

    it.each([
      'DELETE FROM orders',
      '/* SELECT */ update orders set total = 0',
      'INSERT INTO orders (id) VALUES (9) RETURNING id',
      'WITH x AS (SELECT 1) DELETE FROM orders',
      'WITH x AS (DELETE FROM orders RETURNING id) SELECT * FROM x',
      'SELECT 1; DELETE FROM orders',
      'COMMIT; DELETE FROM orders',
      'SELECT 1) SELECT 1; DELETE FROM orders; --',
      'SELECT 1) SELECT * FROM orders /*',
      'SELECT * FROM orders) x, (SELECT 1',
      'DROP TABLE orders',
      'CREATE TEMP TABLE orders (id INTEGER)',
      'EXPLAIN ANALYZE DELETE FROM orders',
      'BEGIN',
      'SELECT 1\0; DELETE FROM orders',
      '; -- nothing',
    ])('refuses %j', async (sql) => {
      await expect(db.query(sql)).rejects.toMatchObject({ code: expect.stringMatching(/^sql_/) });
      expect(await shop.rows('SELECT id FROM orders WHERE total > 0 ORDER BY id')).toEqual([[1], [2], [3], [4]]);
      expect((await db.query('SELECT count(*) FROM orders')).rows).toEqual([[4]]);
    });

    describe('an allow-list', () => {
      it('hides other tables from lists, keys and suggestions', async () => {
        expect((await limited.tables()).tables.map(({ name }) => name)).toEqual(['"Line Items"', 'orders', 'staff']);
        expect((await limited.describe('orders')).foreignKeys).toEqual([]);
        await expect(limited.describe('secrets')).rejects.toThrow('No such table: secrets.');
        for (const sql of ['SELECT * FROM secret', 'SELECT toke FROM orders', 'SELECT toke FROM leak']) {
          expect(await limited.query(sql).catch(String)).toMatch(/^ToolError(?!.*(secrets|token))/);
        }
      });

      it('lets an allowed view show part of a hidden table', async () => {
        expect((await limited.query('SELECT * FROM staff')).rows).toEqual([
          [1, 'Ada'],
          [2, 'Zoë'],
        ]);
      });

      it.each([
        'SELECT * FROM secrets',
        'SELECT count(*) FROM "secrets"',
        'SELECT * FROM leak',
        'SELECT salary FROM staff JOIN employees USING (id)',
        `SELECT * FROM ${engine === 'sqlite' ? 'main' : 'public'}.secrets`,
        'SELECT status FROM orders UNION SELECT token FROM secrets',
        "SELECT 1 FROM orders WHERE EXISTS (SELECT 1 FROM secrets WHERE token LIKE 'h%')",
        'SELECT 1 FROM orders LIMIT (SELECT length(token) FROM secrets)',
        'WITH orders AS (SELECT * FROM secrets) SELECT * FROM orders',
        'VALUES (1), ((SELECT count(*) FROM secrets))',
      ])('refuses %s', async (sql) => {
        await expect(db.query(sql)).resolves.toBeDefined();
        await expect(limited.query(sql)).rejects.toMatchObject({ code: 'sql_unknown_table' });
      });

      it('allows nothing when empty, and reports a misspelt entry', async () => {
        await expect(shop.open({ tables: [] }).query('SELECT * FROM orders')).rejects.toThrow('Tables: none');
        await expect(shop.open({ tables: ['ordrs'] }).tables()).rejects.toMatchObject({
          code: 'sql_unknown_allowed_table',
        });
      });
    });

    describe('limits', () => {
      it('stops an endless result at maxRows, and says so only when there is more', async () => {
        const { rows, note } = await db.query(`${count('1e15')} SELECT i FROM n`);
        expect([rows.length, note]).toEqual([200, expect.stringMatching(/first 200 rows/)]);
        expect(await db.query(`${count(200)} SELECT i FROM n`)).not.toHaveProperty('note');
      });

      it('cuts long values between characters, and the result at maxBytes', async () => {
        const result = await db.query(`${count(500)} SELECT 'a${'😀'.repeat(3000)}' AS text FROM n`);
        expect(result.rows[0]).toEqual([`a${'😀'.repeat(999)}… [cut: 12001 bytes in all]`]);
        expect(result.note).toMatch(/first 9 rows fit in 40000 bytes/);
        expect(bytes(result)).toBeLessThanOrEqual(40_000);
      });

      it('can be lifted', async () => {
        const all = { maxRows: Infinity, maxBytes: Infinity, maxValueLength: Infinity, timeoutMs: Infinity };
        const { rows } = await shop.open(all).query(`${count(3000)} SELECT '${'a'.repeat(2001)}' FROM n`);
        expect([rows.length, rows[0][0]]).toEqual([3000, 'a'.repeat(2001)]);
      });

      it('refuses a huge query', () => expect(db.query(`SELECT ${'1+'.repeat(1e5)}1`)).rejects.toThrow('at most'));

      it('stops a runaway query, and then works again', async () => {
        const quick = shop.open({ timeoutMs: 1500, maxConnections: 1 });
        await expect(quick.query(RUNAWAY)).rejects.toMatchObject({ code: 'sql_timeout' });
        expect((await quick.query('SELECT 1')).rows).toEqual([[1]]);
      });

      it('answers a newcomer while a backlog of runaway queries holds every connection', async () => {
        const patient = shop.open({ timeoutMs: Infinity, maxConnections: 2 });
        const controller = new AbortController();
        const backlog = Promise.allSettled(Array.from({ length: 12 }, () => patient.query(RUNAWAY, controller.signal)));
        for (const number of [1, 2]) expect((await patient.query(`SELECT ${number}`)).rows).toEqual([[number]]);
        controller.abort(new Error('enough'));
        expect((await backlog).map((outcome: any) => outcome.reason.message)).toEqual(Array(12).fill('enough'));
      });

      it('answers others during a runaway query, and stops it when cancelled', async () => {
        const controller = new AbortController();
        const runaway = db.query(RUNAWAY, controller.signal);
        expect((await db.query('SELECT 1')).rows).toEqual([[1]]);
        controller.abort(new Error('enough'));
        await expect(runaway).rejects.toThrow('enough');
      });
    });

    it.each([
      ['SELECT totl FROM orders', /^No such column: totl\. Did you mean total\?.* orders has: id/],
      ['SELECT o.totl FROM orders o', /Did you mean total\?/],
      ['SELECT salary FROM orders', /It is in: employees\. orders has: id, employee_id, status, total\./],
      ['SELECT 1 FROM orders WHERE status = "refunded"', /single quotes/],
      ['SELECT * FROM employes', /^No such table: employes\. Did you mean employees\?$/],
      ['SELECT FROM WHERE', /syntax error.*Correct the query for (SQLite|PostgreSQL)/],
      ['DELETE FROM orders', /read-only.*Send one SELECT/],
      ['SELECT 1; SELECT 2', /exactly one SELECT/],
    ])('names the next step after %s', (sql, message) => expect(db.query(sql)).rejects.toThrow(message));
  });
}

it.each([
  [{}, /either/],
  [{ sqlite: 'a', postgres: 'b' }, /either/],
  [{ sqlite: 'a', table: ['orders'] }, /no option "table"/],
  [{ sqlite: 'a', tables: 'orders' }, /array/],
  [{ sqlite: 'a', maxRows: 0 }, /maxRows/],
  [{ sqlite: 'a', timeoutMs: NaN }, /timeoutMs/],
])('refuses the options %j', (options: any, message) => expect(() => new SqlDatabase(options)).toThrow(message));
