import { ToolError } from '../../../src/index.js';
import type { Connection, QueryResult, SqlLimits, Table, TableDescription } from '../connection.js';
import type { Pool } from '../pool.js';
import { limitRows } from '../results.js';
import type { Read } from './labels.js';

/** For all the queries behind one overview or hint, and for each, so that one slow view does not cost the rest. */
const [READING_MS, QUERY_MS] = [3_000, 1_000];
const NOTHING: QueryResult = { columns: [], rows: [] };

/** The visible tables at one time. It reads only through the connections' guards, and describes each table once. */
export class Catalog {
  readonly madeAt = Date.now();
  readonly #described = new Map<string, TableDescription>();

  constructor(
    readonly dialect: string,
    readonly tables: Table[],
    private readonly pool: Pool,
    private readonly limits: SqlLimits,
  ) {}

  async describe(tables: Table[], signal?: AbortSignal): Promise<TableDescription[]> {
    const descriptions: TableDescription[] = [];
    for (const table of tables) {
      const ask = (connection: Connection) => connection.describe(table);
      const description = this.#described.get(table.name) ?? (await this.pool.use(ask, this.limits.timeoutMs, signal));
      this.#described.set(table.name, description);
      descriptions.push(description);
    }
    return descriptions;
  }

  /** Advice is not worth a wait or a failure, so a query that is slow or refused reads as empty. */
  reader(signal?: AbortSignal): Read {
    const deadline = Date.now() + READING_MS;
    return async (sql, maxRows) => {
      const timeoutMs = Math.min(QUERY_MS, this.limits.timeoutMs, deadline - Date.now());
      if (timeoutMs <= 0) return NOTHING;
      const limits = { ...this.limits, maxRows, maxBytes: 2 ** 20, maxValueLength: 64, timeoutMs };
      try {
        return limitRows(await this.pool.use((connection) => connection.query(sql, limits), timeoutMs, signal), limits);
      } catch (error) {
        if (error instanceof ToolError && !signal?.aborted) return NOTHING;
        throw error;
      }
    };
  }
}
