import { resolve } from 'node:path';
import { scopes } from '../../src/core/scope.js';
import { ToolError, registerSecret } from '../../src/index.js';
import { limitsFor, readerOf, type Caller } from '../caller.js';
import type { Connection, QueryResult, SqlLimits, TableDescription } from './connection.js';
import { unknownTable } from './errors.js';
import { FileDatabase } from './files/file-database.js';
import { sourcesOf } from './files/options.js';
import { Guide } from './guidance/guide.js';
import { findTable, tablesMatching } from './names.js';
import { checkedLimits, invalid, type GuidanceLimits, type SqlToolsOptions } from './options.js';
import { Pool } from './pool.js';
import { connectPostgres } from './postgres/connection.js';
import { limitDescription, limitRows, missingFrom, pageOfTables, withSamples, type TableList } from './results.js';
import { connectSqlite } from './sqlite/connection.js';

const forCode = (size: number) => ({ maxRows: size / 64, maxBytes: size, maxValueLength: size / 4 });

const noted = <T extends { note?: string }>(result: T, note?: string): T =>
  note ? { ...result, note: [note, result.note].filter(Boolean).join(' ') } : result;

/** Whether something may refuse or change the running call, and so hold back what a sample or a note would show. */
function isRestricted(): boolean {
  const { tool, options } = scopes.getStore()?.call ?? {};
  return [tool?.guards?.length, options?.guards?.length, tool?.needsApproval, tool?.middleware].some(Boolean);
}

const SAMPLE_ROWS = 50;
const SAMPLE_LENGTH = 60;
const SAMPLE_TIMEOUT_MS = 2_000;

/**
 * A guarded, read-only view of a database: what `SqlTools` and its subclasses query. It connects on first use.
 *
 * @example
 * const { rows } = await this.database.query('SELECT count(*) FROM orders', ctx);
 */
export class SqlDatabase {
  readonly dialect: 'SQLite' | 'PostgreSQL';
  readonly limits: Readonly<SqlLimits & GuidanceLimits>;
  /** @internal */
  readonly guide: Guide;
  private readonly pool: Pool;
  private readonly files?: FileDatabase;
  private readonly chosen: Partial<SqlLimits> & { showValues?: boolean };

  constructor(options: SqlToolsOptions) {
    const limits = (this.limits = checkedLimits(options));
    const { sqlite = '', postgres, tables, functions, ...chosen } = options;
    this.chosen = chosen;
    const access = structuredClone({ tables, functions });
    if (options.files) {
      this.files = new FileDatabase(sourcesOf(options.files, options.reading ?? {}, invalid), {
        maxFileBytes: limits.maxFileBytes,
        tables: access.tables,
        onLoad: () => this.guide.forget(),
      });
    }
    const file = this.files ?? { path: resolve(sqlite) };
    if (postgres) registerSecret(postgres);
    this.dialect = postgres ? 'PostgreSQL' : 'SQLite';
    const connect = () => (postgres ? connectPostgres(postgres, access) : connectSqlite(file, access, limits));
    this.pool = new Pool(connect, limits.maxConnections, this.files?.refresh.bind(this.files));
    this.guide = new Guide(this.pool, this.dialect, limits);
  }

  /** @internal Whether the running call is told values that it did not select. */
  get showsValues(): boolean {
    return this.chosen.showValues ?? !isRestricted();
  }

  async tables(page = 1, caller?: Caller, search = ''): Promise<TableList> {
    const { signal, limits, marked } = this.callFor(caller);
    const all = await this.use((connection) => connection.tables(), signal);
    const found = tablesMatching(search, all);
    if (found.length === 0 && all.length > 0) throw unknownTable(search, all);
    const list = pageOfTables(this.dialect, found, page, limits);
    return marked(noted(list, this.files?.doubts.all()), list.note);
  }

  async describe(name: string, caller?: Caller): Promise<TableDescription> {
    const { signal, limits, marked } = this.callFor(caller);
    const { showsValues } = this;
    const { title, ...description } = await this.use(async (connection) => {
      const tables = await connection.tables();
      const table = findTable(name.trim(), tables);
      if (!table) throw unknownTable(name, tables);
      return connection.describe(table);
    }, signal);
    const shown = limitDescription(
      showsValues ? await this.sample({ ...description, ...(title && { title }) }, signal) : description,
      limits,
    );
    const doubts = this.files?.doubts.onTable(shown.name, showsValues);
    return marked(noted(shown, doubts), shown.columns.length < description.columns.length ? shown.note : undefined);
  }

  async query(sql: string, caller?: Caller): Promise<QueryResult> {
    const { signal, limits, marked } = this.callFor(caller);
    const { showsValues } = this;
    let doubts: string | undefined;
    const rows = await this.use((connection) => {
      doubts = this.files?.doubts.onQuery(sql, showsValues);
      return connection.query(sql, limits);
    }, signal);
    const result = limitRows(rows, limits);
    return marked(noted(result, doubts), missingFrom(result, limits) ?? doubts);
  }

  /** Waits for running queries, then closes every connection. A later query opens a new one. */
  async close(): Promise<void> {
    await this.pool.close();
    await this.files?.close();
  }

  private callFor(caller: Caller | undefined) {
    const reader = readerOf(caller);
    const marked = <T>(result: T, missing: string | undefined) => {
      if (missing) reader.markPartial?.(missing);
      return result;
    };
    return { signal: reader.signal, limits: limitsFor<SqlLimits>(reader, this.limits, this.chosen, forCode), marked };
  }

  /** A view too slow to sample is still worth describing. */
  private async sample(table: TableDescription, signal?: AbortSignal): Promise<TableDescription> {
    const timeoutMs = Math.min(SAMPLE_TIMEOUT_MS, this.limits.timeoutMs);
    const maxValueLength = Math.min(SAMPLE_LENGTH, this.limits.maxValueLength);
    const limits = { ...this.limits, maxRows: SAMPLE_ROWS, maxValueLength, timeoutMs };
    const read = (connection: Connection) => connection.query(`SELECT * FROM ${table.name}`, limits);
    try {
      return withSamples(table, await this.pool.use(read, timeoutMs, signal));
    } catch (error) {
      if (!(error instanceof ToolError) || signal?.aborted) throw error;
      return { ...table, note: `No samples: ${error.message}` };
    }
  }

  private use<T>(work: (connection: Connection) => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.pool.use(work, this.limits.timeoutMs, signal, true);
  }
}
