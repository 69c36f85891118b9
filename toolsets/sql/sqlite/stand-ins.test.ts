import { createDatabase, type TestDatabase } from '../fixtures/databases.js';

let android: TestDatabase, db;
beforeAll(async () => {
  android = await createDatabase(
    'sqlite',
    `CREATE TABLE teams (_id INTEGER PRIMARY KEY, title TEXT);
    CREATE TABLE people (_id INTEGER PRIMARY KEY, name TEXT NOT NULL COLLATE RTRIM, team INTEGER REFERENCES teams);
    CREATE INDEX people_name ON people (name);
    CREATE VIEW names AS SELECT name FROM people ORDER BY name;
    INSERT INTO teams VALUES (1, 'Red'); INSERT INTO people VALUES (1, 'Bo', 1), (2, 'al', 1);
    PRAGMA writable_schema = 1; UPDATE sqlite_master SET sql = replace(sql, 'RTRIM', 'LOCALIZED');`,
  );
  db = android.open();
});
afterAll(() => android.remove());

it.each([
  ['SELECT name FROM people WHERE _id = 1', [['Bo']]],
  ['SELECT * FROM people ORDER BY name LIMIT 1', [[2, 'al', 1]]],
  ["SELECT _id FROM people WHERE name = 'bo'", [[1]]],
  ['SELECT count(*) FROM people', [[2]]],
  ['SELECT title, min(name) FROM people JOIN teams ON teams._id = team GROUP BY 1', [['Red', 'al']]],
  ['SELECT * FROM names', [['al'], ['Bo']]],
])('answers %s, though the collation is unknown', async (sql, rows) => {
  expect((await db.query(sql)).rows).toEqual(rows);
});

it('describes such a table as it is stored', async () => {
  expect(await db.describe('people')).toMatchObject({
    columns: [{ name: '_id' }, { name: 'name', type: 'TEXT', nullable: false, samples: ['Bo', 'al'] }, {}],
    primaryKey: ['_id'],
    foreignKeys: [{ table: 'teams' }],
  });
});

it('keeps such a table hidden', async () => {
  const query = android.open({ tables: ['teams'] }).query('SELECT name FROM temp.people');
  await expect(query).rejects.toMatchObject({ code: 'sql_unknown_table' });
});

it('never gives a wrong rowid for it', async () => {
  await expect(db.query('SELECT rowid FROM people')).rejects.toMatchObject({ code: 'sql_unknown_column' });
});
