import { statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { TextDecoder } from 'node:util';
import { locatePackage } from '../../../src/core/locate-package.js';
import { importPeer } from '../../../src/core/optional-peer.js';
import { ToolError, ToolwrightError, type Json } from '../../../src/index.js';
import type { Connection, QueryResult, SqlAccess, SqlLimits, Table, TableDescription } from '../connection.js';
import { rejected, tooLarge, unknownColumn, unknownTable } from '../errors.js';
import { SQLITE_TOKENS, tokensOfStatement } from '../statement.js';
import { exactNumber, float, shorten } from '../values.js';
import { describe, readCatalog, type Catalog } from './catalog.js';
import { Guard } from './guard.js';
import { SqliteError, SqliteProcess, type Value } from './process.js';
import { listable } from './stand-ins.js';

/** The most bytes a character takes, in any of SQLite's encodings. */
const CHARACTER_BYTES = 4;

interface Schema {
  version: string;
  catalog: Catalog;
  guard: Guard;
  decoder: TextDecoder;
}

export interface SqliteFile {
  /** It may change between queries. */
  readonly path: string;
  /** Adds the comments that SQLite has no place for. */
  commented?(table: TableDescription): TableDescription;
}

export async function startSqlite(): Promise<SqliteProcess> {
  const driver = await importPeer('libsql', 'SqlTools on SQLite', () => Promise.resolve(locatePackage('libsql')));
  return new SqliteProcess(driver);
}

export async function connectSqlite(file: SqliteFile, access: SqlAccess, limits: SqlLimits): Promise<Connection> {
  return new SqliteConnection(await startSqlite(), file, access, limits.maxMemoryBytes);
}

class SqliteConnection implements Connection {
  #known?: Schema;

  constructor(
    private readonly sqlite: SqliteProcess,
    private readonly file: SqliteFile,
    private readonly access: SqlAccess,
    private readonly maxMemoryBytes: number,
  ) {}

  get alive(): boolean {
    return this.sqlite.alive;
  }

  async start(): Promise<void> {
    try {
      await this.sqlite.send({ on: 'replica', open: ':memory:' });
      await this.sqlite.send({ on: 'replica', rowsOf: `PRAGMA hard_heap_limit = ${this.maxMemoryBytes}` });
    } catch (cause) {
      const message = `SqlTools could not start SQLite. Check that this works: node -e "require('libsql')"`;
      throw new ToolwrightError('sql_connection_failed', message, { cause });
    }
    // Read now, so that a large schema does not use up the first query's time.
    await this.#schema();
  }

  async tables(): Promise<Table[]> {
    return (await this.#schema()).catalog.tables.map(({ name, columns }) => ({ name, columns: [...columns] }));
  }

  async describe({ name }: Table): Promise<TableDescription> {
    const { catalog } = await this.#schema();
    const table = catalog.tables.find((other) => other.name === name);
    if (!table) throw unknownTable(name, catalog.tables);
    const description = await describe(this.sqlite, table, catalog);
    return this.file.commented?.(description) ?? description;
  }

  async query(text: string, limits: SqlLimits): Promise<QueryResult> {
    const tokens = tokensOfStatement(text, SQLITE_TOKENS);
    const sql = tokens.join('');
    // SQLite would take a parameter for NULL.
    const parameter = tokens.find((token) => '?:@$#'.includes(token));
    if (parameter) throw rejected('SQLite', `Unexpected "${parameter}": write values in place, and cast with CAST()`);
    const { catalog, guard, decoder } = await this.#schema();
    try {
      await guard.checkNames(sql);
      const columns = (await this.sqlite.send({ on: 'file', columnsOf: sql })).flat() as string[];
      const rowsOf = bounded(listable(sql), columns, limits);
      await guard.checkProgram(rowsOf);
      // In hex, a value is up to two digits a byte; the rest is a margin for its prefix.
      const maxLength = limits.maxBytes * (2 * CHARACTER_BYTES + 2);
      const rows = await this.sqlite.send({ on: 'file', rowsOf, maxLength });
      return { columns, rows: rows.map((row) => row.map((value) => decode(value, decoder, limits))) };
    } catch (error) {
      throw error instanceof SqliteError ? forModel(error, sql, catalog.tables) : error;
    }
  }

  keepAlive(on: boolean): void {
    this.sqlite.keepAlive(on);
  }

  close(): Promise<void> {
    return this.sqlite.kill();
  }

  /** Follows migrations, and a file that is replaced by another. */
  async #schema(): Promise<Schema> {
    const { path } = this.file;
    try {
      if (this.#known && this.#known.version === (await this.#version(path))) return this.#known;
      this.#known = undefined;
      return (this.#known = await this.#open(path));
    } catch (cause) {
      // A newer copy of some spreadsheets has taken its place meanwhile.
      if (path !== this.file.path) return this.#schema();
      if (cause instanceof ToolwrightError) throw cause;
      if (cause instanceof SqliteError && cause.code === 'SQLITE_BUSY') throw forModel(cause, '', []);
      const message = `SqlTools cannot read ${path}: ${(cause as Error).message}. Give the path of a SQLite file.`;
      throw new ToolwrightError('sql_connection_failed', message, { cause });
    }
  }

  async #open(path: string): Promise<Schema> {
    statSync(path); // Says more about a wrong path than SQLite does.
    // The driver ignores its readonly option, but honours the URI's.
    await this.sqlite.send({ on: 'file', open: `${pathToFileURL(path).href}?mode=ro` });
    await this.#pragma('busy_timeout = 5000');
    await this.sqlite.send({ on: 'file', run: 'PRAGMA temp_store = FILE' });
    const version = await this.#version(path);
    const catalog = await readCatalog(this.sqlite, this.access.tables);
    const guard = await Guard.create(this.sqlite, catalog, this.access);
    await this.sqlite.send({ on: 'file', run: 'PRAGMA query_only = 1' });
    return { version, catalog, guard, decoder: new TextDecoder(await this.#pragma('encoding'), { ignoreBOM: true }) };
  }

  async #version(path: string): Promise<string> {
    return `${path} ${statSync(path).ino} ${await this.#pragma('schema_version')}`;
  }

  async #pragma(text: string): Promise<string> {
    return String(await this.sqlite.send({ on: 'file', rowsOf: `PRAGMA ${text}` }));
  }
}

/**
 * Has SQLite cut the rows and values, so that nothing large leaves it. Text travels as hex, like blobs, because the
 * driver drops what follows a NUL and aborts on bytes that are not UTF-8.
 */
function bounded(sql: string, columns: string[], { maxRows, maxValueLength }: SqlLimits): string {
  const names = columns.map((_, index) => `c${index}`);
  const start = (name: string) => `hex(substr(CAST(${name} AS BLOB), 1, ${(maxValueLength + 1) * CHARACTER_BYTES}))`;
  const encoded = (name: string) =>
    `iif(typeof(${name}) IN ('text', 'blob'), format('%.1s %d %s', typeof(${name}), octet_length(${name}), ${start(name)}), ${name})`;
  // OFFSET keeps the subquery whole, so that each value is computed once.
  return `WITH "the result" (${names.join(', ')}) AS (${sql}\n)
    SELECT ${names.map(encoded).join(', ')} FROM (SELECT * FROM "the result" LIMIT ${maxRows + 1} OFFSET 0)`;
}

function decode(value: Value, decoder: TextDecoder, { maxValueLength }: SqlLimits): Json {
  if (value === null) return null;
  if (typeof value === 'bigint') return exactNumber(String(value));
  if (typeof value === 'number') return float(value);
  const [type, bytes, hex = ''] = value.split(' ');
  const text = type === 't' ? decoder.decode(Buffer.from(hex, 'hex')) : `x'${hex.toLowerCase()}'`;
  return shorten(text, maxValueLength, Number(bytes));
}

function forModel(error: SqliteError, sql: string, tables: Table[]): ToolError {
  const [, kind, name = ''] = /^no such (table|column): (.*)/s.exec(error.message) ?? [];
  if (kind) return kind === 'table' ? unknownTable(name, tables) : unknownColumn(name, sql, tables);
  if (error.code === 'SQLITE_NOMEM' || error.code === 'SQLITE_TOOBIG') return tooLarge();
  if (error.code === 'SQLITE_BUSY') return new ToolError('The database is locked. Try again.', { code: 'sql_busy' });
  return rejected('SQLite', error.message, error);
}
