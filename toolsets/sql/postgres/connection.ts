import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Client, DatabaseError } from 'pg';
import { importPeer } from '../../../src/core/optional-peer.js';
import { ToolwrightError } from '../../../src/index.js';
import type { Connection, Rows, SqlAccess, SqlLimits, Table, TableDescription } from '../connection.js';
import { notReadOnly, rejected, tooLarge, unknownColumn, unknownTable } from '../errors.js';
import { POSTGRES_TOKENS, tokensOfStatement } from '../statement.js';
import { checkAllowList, describe, listTables } from './catalog.js';
import { SHOW_TREES, check } from './guard.js';
import { fetchRows } from './rows.js';

const CONNECT_TIMEOUT_MS = 10_000;
/** How long after the client's deadline the server stops a query by itself, in case the client is gone. */
const GRACE_MS = 1_000;
/** What a query may receive besides its rows: its parse tree, or an error that quotes a value. */
const OVERHEAD_BYTES = 32 * 2 ** 20;

/** Fixes the forms that values are read in. JIT is off because a query cannot be cancelled while it compiles. */
const begin = ({ timeoutMs }: SqlLimits) => `BEGIN READ ONLY;
  SET LOCAL statement_timeout = ${timeoutMs + GRACE_MS}; SET LOCAL standard_conforming_strings = on;
  SET LOCAL DateStyle = ISO; SET LOCAL bytea_output = hex; SET LOCAL extra_float_digits = 3; SET LOCAL jit = off;
  ${SHOW_TREES}`;

export async function connectPostgres(url: string, access: SqlAccess): Promise<Connection> {
  return new PostgresConnection(await connect(url), url, access);
}

async function connect(connectionString: string): Promise<Client> {
  const { default: pg } = await importPeer('pg', 'SqlTools on PostgreSQL', () => import('pg'));
  try {
    const client = new pg.Client({
      connectionString,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      fallback_application_name: 'toolwright',
    });
    // Queries get their own errors; one that comes between queries must not end the process.
    client.on('error', () => undefined);
    await client.connect();
    return client;
  } catch (cause) {
    const { message, code } = cause as NodeJS.ErrnoException;
    const problem = `SqlTools cannot connect to PostgreSQL: ${message || String(code)}. Check the URL and the server.`;
    throw new ToolwrightError('sql_connection_failed', problem, { cause });
  }
}

class PostgresConnection implements Connection {
  alive = true;
  private readonly socket: Duplex & Partial<Pick<Socket, 'ref' | 'unref'>>;
  /** The server process, while it runs a query of ours. */
  private backend?: number;

  constructor(
    private readonly client: Client,
    private readonly url: string,
    private readonly access: SqlAccess,
  ) {
    this.socket = client.connection.stream;
    const end = () => (this.alive = false);
    client.on('error', end).on('end', end);
  }

  start(): Promise<void> {
    return checkAllowList(this.client, this.access);
  }

  tables(): Promise<Table[]> {
    return listTables(this.client, this.access);
  }

  describe(table: Table): Promise<TableDescription> {
    return describe(this.client, table, this.access);
  }

  async query(text: string, limits: SqlLimits): Promise<Rows> {
    const sql = tokensOfStatement(text, POSTGRES_TOKENS).join('');
    let room = OVERHEAD_BYTES + 64 * limits.maxBytes;
    const meter = (chunk: Buffer) => (room -= chunk.length) < 0 && this.socket.destroy();
    this.socket.on('data', meter);
    try {
      return await this.inTransaction(limits, async () => {
        const fields = await check(this.client, sql, this.access);
        // A cancellation that came between statements stopped nothing.
        if (!this.alive) throw new Error('The connection was closed.');
        return fetchRows(this.client, sql, fields, limits);
      });
    } catch (error) {
      if (room < 0) throw tooLarge();
      throw this.alive && isFromServer(error) ? await this.forModel(error, sql) : error;
    } finally {
      this.socket.off('data', meter);
    }
  }

  keepAlive(on: boolean): void {
    this.socket[on ? 'ref' : 'unref']?.();
  }

  async close(): Promise<void> {
    const { backend } = this;
    this.alive = false;
    if (backend === undefined) return this.client.end();
    // A server does not notice a lost client until its query ends. If this fails, statement_timeout ends it.
    const cancelled = this.cancel(backend).catch(() => undefined);
    await Promise.race([cancelled, new Promise((resolve) => setTimeout(resolve, GRACE_MS).unref())]);
    this.socket.destroy();
  }

  private async cancel(backend: number): Promise<void> {
    const other = await connect(this.url);
    try {
      if (this.backend === backend) await other.query('SELECT pg_cancel_backend($1)', [backend]);
    } finally {
      await other.end();
    }
  }

  private async inTransaction<T>(limits: SqlLimits, work: () => Promise<T>): Promise<T> {
    try {
      // Asked each time, because behind a pooler each transaction may have another process.
      const results = [await this.client.query<{ pid: number }>(`SELECT pg_backend_pid() AS pid; ${begin(limits)}`)];
      this.backend = results.flat()[0]?.rows[0]?.pid;
      return await work();
    } finally {
      this.backend = undefined;
      await this.client.query('ROLLBACK').catch(() => this.close());
    }
  }

  private async forModel(error: DatabaseError, sql: string): Promise<Error> {
    const [, kind, name = ''] = /^(relation|column) "?(.*?)"? does not exist$/s.exec(error.message) ?? [];
    if (kind === 'relation') return unknownTable(name, await this.tables());
    if (kind === 'column') return unknownColumn(name, sql, await this.tables());
    if (error.code === '25006') return notReadOnly();
    if (error.code === '53200' || error.code === '54000') return tooLarge();
    // A hint may name a column of a hidden table.
    const hint = error.code === '42703' ? undefined : error.hint;
    return rejected('PostgreSQL', hint ? `${error.message}. ${hint}` : error.message, error);
  }
}

const isFromServer = (error: unknown): error is DatabaseError => (error as DatabaseError).severity !== undefined;
