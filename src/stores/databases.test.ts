import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import Sqlite from 'libsql';
import pg from 'pg';
import { Agent } from 'toolwright';
import { PostgresStore, SqliteStore } from 'toolwright/stores';
import { POSTGRES, approveAll, obedientModel, outline, shop, temporaryFolder, uniqueName } from './fixtures/support.js';

const folder = temporaryFolder();
const cleanUps: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});
afterAll(folder.remove);

function closing(resource) {
  cleanUps.push(() => (resource.close ?? resource.end).call(resource));
  return resource;
}

const version1 = (columns: string) =>
  readFileSync('src/stores/fixtures/version-1.sql', 'utf8').replace('/* position and key */', columns);

async function expectVersion1ToOpen(store) {
  const conversation = store.conversation('v1');
  expect((await conversation.messages()).slice(0, 2)).toEqual([
    {
      role: 'user',
      content: [
        { type: 'text', text: 'NUL \0 and half \ud83d' },
        { type: 'image', url: 'data:image/png;base64,AAAA' },
      ],
    },
    {
      role: 'assistant',
      content: 'A picture.',
      provider: { 'openai.responses': [{ type: 'reasoning', encrypted_content: 'opaque' }] },
    },
  ]);
  const { tools, ran } = shop();
  const clerk = new Agent({ name: 'Clerk', model: obedientModel(), tools }).asTool();
  const pause = await conversation.paused();
  await shop({ tools: [...tools, clerk], stateSecret: 'version 1' }).agent.resume(pause.state, approveAll(pause), {
    conversation,
  });
  expect(ran).toEqual(['refund', 'refund']);
  expect(
    outline(await conversation.messages())
      .slice(2)
      .join(' | '),
  ).toBe(
    'use lookup | calls lookup | found | done | use lookup clerk refund | calls lookup,clerk,refund | found | done | refunded | done',
  );
}

test.each([
  () => new SqliteStore(''),
  () => new SqliteStore('chat.db', { table: 'a"; DROP TABLE b' }),
  () => new PostgresStore(undefined as never),
  () => new PostgresStore({ host: 'localhost' } as never),
])('bad settings are refused at once (%#)', (create) => {
  expect(create).toThrow(expect.objectContaining({ code: 'invalid_option' }));
});

describe('SqliteStore', () => {
  let path: string;
  beforeEach(() => void (path = join(folder.path, `${uniqueName()} #?%20.db`)));

  test('opens format version 1', async () => {
    closing(new Sqlite(path)).exec(version1('position INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE'));
    await expectVersion1ToOpen(closing(new SqliteStore(path)));
  });

  test("waits for another's lock without stopping the process, and commits each write before it resolves", async () => {
    const store = closing(new SqliteStore(path));
    await store.conversation('gone').append('first');
    const other = closing(new Sqlite(path));
    const count = (id) => other.prepare('SELECT * FROM toolwright_conversations WHERE conversation = ?').all(id).length;
    other.exec("BEGIN IMMEDIATE; UPDATE toolwright_conversations SET conversation = 'moved'");
    const waiting = store.conversation('gone').delete();
    await sleep(30);
    expect(await store.conversation('gone').messages()).toHaveLength(1);
    other.exec('COMMIT');
    expect(await store.conversation('moved').messages()).toHaveLength(1);
    await store.conversation('kept').append('second');
    expect(count('kept')).toBe(1);
    await waiting;
  });

  test("gives up on another's lock after timeoutMs, and does not write later", async () => {
    const store = closing(new SqliteStore(path));
    await store.conversation('id').append('first');
    const other = closing(new Sqlite(path));
    other.exec('BEGIN IMMEDIATE');
    store.timeoutMs = 50;
    await expect(store.conversation('id').append('second')).rejects.toMatchObject({ code: 'store_failed' });
    await sleep(50);
    other.exec('COMMIT');
    await sleep(50);
    expect(outline(await store.conversation('id').messages())).toEqual(['first']);
  });

  test('names a file that is not a database, leaves it alone, and tries again later', async () => {
    const notes = 'These are notes, not a database. '.repeat(10);
    writeFileSync(path, notes);
    const conversation = closing(new SqliteStore(path)).conversation('id');
    await expect(shop().agent.run('hello', { conversation })).rejects.toMatchObject({
      code: 'store_failed',
      message: expect.stringContaining(path),
    });
    expect(readFileSync(path, 'utf8')).toBe(notes);
    writeFileSync(path, '');
    expect(await conversation.messages()).toEqual([]);
  });

  test('leaves nothing of a deleted conversation in its files', async () => {
    const conversation = closing(new SqliteStore(path)).conversation('id');
    await conversation.append('confidential '.repeat(1000));
    await conversation.delete();
    for (const file of [path, `${path}-wal`]) expect(readFileSync(file).includes('confidential')).toBe(false);
  });

  test('has everything in the one file once closed, and opens again when used', async () => {
    const store = closing(new SqliteStore(path));
    await store.conversation('id').append('remember me');
    await store.close();
    expect(readFileSync(path).includes('remember me')).toBe(true);
    expect(await store.conversation('id').messages()).toHaveLength(1);
  });
});

(POSTGRES ? describe : describe.skip)('PostgresStore', () => {
  let pool, schema: string, url: URL;
  beforeEach(async () => {
    schema = uniqueName();
    url = new URL(`?options=-c search_path=${schema}&application_name=${schema}`, POSTGRES);
    pool = closing(new pg.Pool({ connectionString: POSTGRES, options: `-c search_path=${schema}` }));
    await pool.query(`CREATE SCHEMA ${schema}`);
  });

  test('opens format version 1, through a pool that it leaves open', async () => {
    await pool.query(version1('position BIGINT GENERATED BY DEFAULT AS IDENTITY, key TEXT PRIMARY KEY'));
    const store = new PostgresStore(pool);
    await expectVersion1ToOpen(store);
    await store.close();
    expect((await pool.query('SELECT 1')).rowCount).toBe(1);
  });

  test('many stores can create the table at once', async () => {
    await Promise.all(Array.from({ length: 8 }, () => new PostgresStore(pool).conversation('id').append('hello')));
    expect(await new PostgresStore(pool).conversation('id').messages()).toHaveLength(8);
  });

  test('needs no right to create tables once the table is there', async () => {
    await pool.query(`CREATE ROLE ${schema} LOGIN PASSWORD 'hunter2'; GRANT USAGE ON SCHEMA ${schema} TO ${schema}`);
    Object.assign(url, { username: schema, password: 'hunter2' });
    const conversation = closing(new PostgresStore(url.href)).conversation('id');
    await expect(conversation.append('hello')).rejects.toMatchObject({ code: 'store_failed' });
    await new PostgresStore(pool).conversation('id').messages();
    await pool.query(`GRANT SELECT, INSERT, UPDATE, DELETE ON toolwright_conversations TO ${schema}`);
    await conversation.append('hello');
    expect(await conversation.messages()).toHaveLength(1);
    expect(inspect(conversation, { depth: 9 })).not.toContain('hunter2');
  });

  test('outlives a connection that the server ends', async () => {
    const conversation = closing(new PostgresStore(url.href)).conversation('id');
    await conversation.append('hello');
    await pool.query('SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = $1', [
      schema,
    ]);
    expect(await conversation.messages()).toHaveLength(1);
  });
});
