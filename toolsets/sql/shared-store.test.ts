import { readFileSync } from 'node:fs';
import { PostgresStore, SqliteStore } from '../../src/stores/index.js';
import type { SqlDatabase } from './database.js';
import { POSTGRES, createDatabase, type TestDatabase } from './fixtures/databases.js';

const VERSION_1 = readFileSync('src/stores/fixtures/version-1.sql', 'utf8').replace(
  '/* position and key */',
  'position INTEGER, key TEXT',
);
const READERS = {
  sqlite: `
    CREATE VIRTUAL TABLE indirect USING fts5 (data, content = 'Chats');
    CREATE VIRTUAL TABLE samples USING fts5vocab (indirect, 'row');
    CREATE VIEW found AS SELECT data FROM indirect;`,
  postgres: `
    CREATE FUNCTION said() RETURNS SETOF text LANGUAGE sql AS 'SELECT data FROM "Chats"';
    CREATE VIEW indirect AS SELECT * FROM said();
    CREATE VIEW samples AS SELECT histogram_bounds::text FROM pg_stats;
    CREATE MATERIALIZED VIEW found AS SELECT data FROM "Chats";`,
};
const CATALOGS = {
  sqlite: ['sqlite_master', 'sqlite_stat1', 'dbstat', "pragma_table_info('Chats')", 'pragma_table_list'],
  postgres: ['information_schema.tables', 'information_schema.columns', 'pg_stats', 'pg_statistic', 'pg_class'],
};

for (const engine of ['sqlite', 'postgres'] as const) {
  (engine === 'sqlite' || POSTGRES ? describe : describe.skip)(`a conversation store in the same ${engine}`, () => {
    let shop: TestDatabase, db: SqlDatabase;
    beforeAll(async () => {
      shop = await createDatabase(engine, 'CREATE TABLE notes (key TEXT, conversation TEXT, data TEXT)');
      db = shop.open();
      await db.query('SELECT * FROM notes');

      const store = new (engine === 'sqlite' ? SqliteStore : PostgresStore)(shop.options[engine], { table: 'Chats' });
      await store.append('alice', { key: 'k', resumable: false, data: 'my secret' });
      await store.close();
      await shop.exec(`${VERSION_1} ${READERS[engine]}
        CREATE VIEW lines AS SELECT data AS line FROM "Chats";
        CREATE VIEW shouts AS SELECT upper(line) FROM lines;
        CREATE VIEW totals AS SELECT count(*) AS "Chats" FROM notes;
        CREATE TABLE backup AS SELECT *, 1 AS extra FROM "Chats";
        ANALYZE;`);
    });
    afterAll(() => shop.remove());

    it("lists and reads only the application's own tables", async () => {
      expect((await db.tables()).tables.map(({ name }) => name)).toEqual(['notes', 'totals']);
      expect((await db.query('SELECT * FROM totals')).rows).toEqual([[0]]);
    });

    it.each(['"Chats"', 'toolwright_conversations', 'lines', 'shouts', 'backup', 'indirect', 'samples', 'found'])(
      'keeps %s out of reach, even of an allow-list',
      async (table) => {
        await expect(db.query(`SELECT * FROM ${table}`)).rejects.toMatchObject({ code: 'sql_unknown_table' });
        await expect(db.describe(table)).rejects.toMatchObject({ code: 'sql_unknown_table' });
        await expect(shop.open({ tables: [table.replaceAll('"', '')] }).tables()).rejects.toMatchObject({
          code: 'sql_unknown_allowed_table',
        });
      },
    );

    it.each(CATALOGS[engine])('closes %s', (catalog) =>
      expect(db.query(`SELECT * FROM ${catalog}`)).rejects.toThrow(/not allowed|No such table/),
    );
  });
}
