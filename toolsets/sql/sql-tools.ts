import { ToolContext, tool } from '../../src/index.js';
import type { QueryResult, TableDescription } from './connection.js';
import { SqlDatabase } from './database.js';
import type { SqlToolsOptions } from './options.js';
import type { TableList } from './results.js';

/** The database applies its own limits of time and size, which the pipeline's would otherwise cap. */
const READ = { readOnly: true, timeoutMs: Infinity, maxResultLength: Infinity };

/**
 * Lets a model explore and query a SQLite or PostgreSQL database, and change nothing.
 *
 * @example
 * const tools = extractTools(new SqlTools({ sqlite: 'shop.db', tables: ['orders', 'products'] }));
 */
export class SqlTools {
  protected readonly database: SqlDatabase;

  constructor(options: SqlToolsOptions) {
    this.database = new SqlDatabase(options);
  }

  /** @param page Only for a database with too many tables to list at once. */
  @tool('List the tables, their columns and the SQL dialect. Call this first.', { name: 'list_tables', ...READ })
  listTables(/** @minimum 1 @TJS-type integer */ page = 1, ctx?: ToolContext): Promise<TableList> {
    return this.database.tables(page, ctx?.signal);
  }

  /** @param table A name from list_tables. */
  @tool("Show a table's column types, keys and sample values. Use it before you filter or join the table.", {
    name: 'describe_table',
    ...READ,
  })
  describeTable(table: string, ctx?: ToolContext): Promise<TableDescription> {
    return this.database.describe(table, ctx?.signal);
  }

  /** @param query One SELECT statement, which may start with WITH. */
  @tool('Run a read-only SQL query. Long results are cut, so filter, count and sum in SQL.', {
    name: 'run_query',
    ...READ,
  })
  runQuery(query: string, ctx?: ToolContext): Promise<QueryResult> {
    return this.database.query(query, ctx?.signal);
  }

  /** Releases the connections now. Without it they close when idle, and never keep a process alive. */
  close(): Promise<void> {
    return this.database.close();
  }
}
