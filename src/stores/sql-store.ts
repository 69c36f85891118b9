import { messageOf } from '../core/errors.js';
import { ConversationStore, ToolwrightError, redact, type EntryFilter, type StoredEntry } from '../index.js';

const NO_LIMIT = 2 ** 31 - 1;

/** The options of `SqliteStore` and `PostgresStore`. */
export interface SqlStoreOptions {
  /** `toolwright_conversations` by default. It is created on first use. */
  table?: string;
}

export interface QueryResult {
  rows: unknown[];
  rowCount: number | null;
}

export interface Database {
  /** Parameters are written `$1`, `$2` and so on. */
  query(sql: string, values: (string | number)[]): Promise<QueryResult>;
  close(): unknown;
}

/** One row for each entry. Every operation is one statement, so it needs no transaction and cannot be left half done. */
export abstract class SqlStore extends ConversationStore {
  /** Quoted. */
  protected readonly table: string;
  private readonly tableName: string;
  private database?: Promise<Database>;

  /** @param place Names the store in errors. */
  constructor(
    private readonly place: string,
    { table = 'toolwright_conversations' }: SqlStoreOptions,
  ) {
    super();
    if (!/^[a-z_]\w{0,49}$/i.test(table)) {
      const rule = 'up to 50 letters, digits and underscores, and not start with a digit';
      throw new ToolwrightError('invalid_option', `${place}: table is "${table}", and must be ${rule}.`);
    }
    this.tableName = table;
    this.table = `"${table}"`;
  }

  /** Connects, and creates the table if it is missing. */
  protected abstract open(): Promise<Database>;

  /** @param columns The definitions of `position`, which counts up, and of `key`, which is unique. */
  protected schema(columns: string): string {
    const { table, tableName } = this;
    return `
      CREATE TABLE IF NOT EXISTS ${table} (
        ${columns},
        conversation TEXT NOT NULL,
        resumable INTEGER NOT NULL,
        data TEXT NOT NULL
      );
      CREATE INDEX IF NOT EXISTS "${tableName}_order" ON ${table} (conversation, position);
      CREATE INDEX IF NOT EXISTS "${tableName}_resumable" ON ${table} (conversation, position) WHERE resumable = 1;`;
  }

  async read(conversationId: string, { last = NO_LIMIT, resumable }: EntryFilter): Promise<StoredEntry[]> {
    const { rows } = await this.query(
      `SELECT key, resumable, data FROM ${this.table} WHERE conversation = $1 ${resumable ? 'AND resumable = 1' : ''}
       ORDER BY position DESC LIMIT $2`,
      [conversationId, Math.min(last, NO_LIMIT)],
    );
    const newestFirst = rows as Record<keyof StoredEntry, string>[];
    return newestFirst.reverse().map((row) => ({ ...row, resumable: Number(row.resumable) === 1 }));
  }

  async append(conversationId: string, { key, resumable, data }: StoredEntry): Promise<void> {
    const sql = `INSERT INTO ${this.table} (conversation, key, resumable, data) VALUES ($1, $2, $3, $4)`;
    await this.query(sql, [conversationId, key, Number(resumable), data]);
  }

  async replace(conversationId: string, oldKey: string, { key, resumable, data }: StoredEntry): Promise<boolean> {
    const sql = `UPDATE ${this.table} SET key = $1, resumable = $2, data = $3 WHERE key = $4 AND conversation = $5`;
    const { rowCount } = await this.query(sql, [key, Number(resumable), data, oldKey, conversationId]);
    return rowCount === 1;
  }

  async delete(conversationId: string): Promise<void> {
    await this.query(`DELETE FROM ${this.table} WHERE conversation = $1`, [conversationId]);
  }

  override async close(): Promise<void> {
    const opening = this.database;
    this.database = undefined;
    await (await opening?.catch(() => undefined))?.close();
  }

  private async query(sql: string, values: (string | number)[]): Promise<QueryResult> {
    try {
      this.database ??= this.open().catch((error: unknown) => {
        // A database that was down at first is tried again.
        this.database = undefined;
        throw error;
      });
      return await (await this.database).query(sql, values);
    } catch (cause) {
      if (cause instanceof ToolwrightError) throw cause;
      const reason = messageOf(cause) || String((cause as NodeJS.ErrnoException).code);
      const message = `${this.place} failed: ${reason}. Check that the database can be reached and written to.`;
      throw new ToolwrightError('store_failed', redact(message), { cause });
    }
  }
}
