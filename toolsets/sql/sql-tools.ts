import { ToolContext, tool, toolset, type InstructionsContext } from '../../src/index.js';
import type { QueryResult, TableDescription } from './connection.js';
import { SqlDatabase } from './database.js';
import { instructionsOn } from './guidance/instructions.js';
import type { SqlToolsOptions } from './options.js';
import type { TableList } from './results.js';

/** The database applies its own limits of time and size, which the pipeline's would otherwise cap. */
const READ = { readOnly: true, timeoutMs: Infinity, maxResultLength: Infinity };

/**
 * Lets a model explore and query a SQLite or PostgreSQL database, or spreadsheets, and change nothing.
 *
 * @example
 * const tools = extractTools(new SqlTools({ sqlite: 'shop.db', tables: ['orders', 'products'] }));
 */
@toolset({ instructions: (sql: SqlTools, ctx) => sql.guidance(ctx) })
export class SqlTools {
  protected readonly database: SqlDatabase;
  private readonly showValues?: boolean;

  constructor(options: SqlToolsOptions) {
    this.showValues = options.showValues ?? (overrides(this, 'runQuery') ? false : undefined);
    this.database = new SqlDatabase({ ...options, showValues: this.showValues });
  }

  /**
   * @param page Only for a database with too many tables to list at once.
   * @param search Only tables with this in their name or a column's.
   */
  @tool('List the tables and their columns. Use it when you have not been told them.', { name: 'list_tables', ...READ })
  listTables(/** @minimum 1 @TJS-type integer */ page = 1, ctx?: ToolContext, search?: string): Promise<TableList> {
    return this.database.tables(page, ctx, search);
  }

  /** @param table A name from list_tables. */
  @tool("Show a table's column types, keys and sample values. Use it when you have not been told them.", {
    name: 'describe_table',
    ...READ,
  })
  describeTable(table: string, ctx?: ToolContext): Promise<TableDescription> {
    return this.database.describe(table, ctx);
  }

  /** @param query One SELECT statement, which may start with WITH. */
  @tool('Run a read-only SQL query. Long results are cut, so filter, count and sum in SQL.', {
    name: 'run_query',
    ...READ,
  })
  runQuery(query: string, ctx?: ToolContext): Promise<QueryResult> {
    const { toolName, signal } = ctx ?? {};
    const asked = {
      sql: query,
      toolName: toolName || 'run_query',
      withValues: this.database.showsValues,
      signal,
    };
    return this.database.guide.advise(asked, this.database.query(query, ctx));
  }

  /** Releases the connections now. Without it they close when idle, and never keep a process alive. */
  close(): Promise<void> {
    return this.database.close();
  }

  /** Tells a caller no more than the tools on offer would. */
  private guidance({ tools, reader }: InstructionsContext): Promise<string> {
    const canExplore = tools.listTables && tools.describeTable;
    const canQuery = tools.runQuery && !overrides(this, 'runQuery');
    const isOpen = (canExplore ?? canQuery) && !overrides(this, 'listTables') && !overrides(this, 'describeTable');
    const withValues = this.showValues ?? !reader.isRestricted;
    const overview = isOpen ? this.database.guide.overview(withValues) : undefined;
    return instructionsOn(this.database.dialect, tools, overview);
  }
}

/** An override may hold tables or rows back from a caller, and guidance cannot know which. */
const overrides = (sql: SqlTools, method: keyof SqlTools) => sql[method] !== SqlTools.prototype[method];
