import { mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type Driver from 'libsql';
import { importPeer } from '../core/optional-peer.js';
import { ToolwrightError } from '../index.js';
import { SqlStore, type Database, type SqlStoreOptions } from './sql-store.js';

const COLUMNS = 'position INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE';
const LOCK_POLL_MS = 10;
/** Moves the write-ahead log, which still holds deleted text, into the main file. It gives way to other processes. */
const EMPTY_LOG = 'PRAGMA wal_checkpoint(TRUNCATE)';

/**
 * Keeps conversations in an SQLite file, which several processes on one machine may share. It needs `libsql`.
 *
 * @example
 * const store = new SqliteStore('data/conversations.db');
 * await agent.run('Hello', { conversation: store.conversation('user-42') });
 */
export class SqliteStore extends SqlStore {
  private readonly path: string;

  /** @param path Created on first use, with its folder. */
  constructor(path: string, options: SqlStoreOptions = {}) {
    super(`SqliteStore("${path}")`, options);
    if (!path) throw new ToolwrightError('invalid_option', 'SqliteStore needs the path of a file.');
    // Made absolute, so that the driver never takes it for the address of a server.
    this.path = path === ':memory:' ? path : resolve(path);
  }

  protected async open(): Promise<Database> {
    const { default: Sqlite } = await importPeer('libsql', 'SqliteStore', () => import('libsql'));
    mkdirSync(dirname(this.path), { recursive: true });
    const database = new Sqlite(this.path);
    const settings = 'PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;';
    try {
      await whenUnlocked(this.timeoutMs, () => database.exec(settings + this.schema(COLUMNS)));
    } catch (error) {
      database.close();
      throw error;
    }

    const statements = new Map<string, Driver.Statement>();
    return {
      close() {
        database.exec(EMPTY_LOG);
        database.close();
      },
      query: (sql, values) =>
        whenUnlocked(this.timeoutMs, () => {
          const statement = statements.get(sql) ?? database.prepare(sql.replaceAll('$', '?'));
          statements.set(sql, statement);
          if (sql.startsWith('SELECT')) return { rows: statement.all(values), rowCount: null };
          const { changes } = withWriteLock(database, () => statement.run(values));
          if (sql.startsWith('DELETE')) database.exec(EMPTY_LOG);
          return { rows: [], rowCount: changes };
        }),
    };
  }
}

/** The driver never resets a statement that met a lock, which would hold back later commits and make reads stale. */
function withWriteLock<T>(database: Driver.Database, write: () => T): T {
  database.exec('BEGIN IMMEDIATE');
  try {
    const result = write();
    database.exec('COMMIT');
    return result;
  } finally {
    if (database.inTransaction) database.exec('ROLLBACK');
  }
}

/**
 * The driver is synchronous, so SQLite's own wait for another process's lock would stop the event loop. This one ends
 * when the caller's does, so that a write which was reported as failed is not made later.
 */
async function whenUnlocked<T>(timeoutMs: number, work: () => T): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return work();
    } catch (error) {
      if (!String((error as { code?: string }).code).startsWith('SQLITE_BUSY')) throw error;
      await sleep(Math.random() * LOCK_POLL_MS);
      if (Date.now() >= deadline) throw error;
    }
  }
}
