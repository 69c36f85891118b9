import type { Json } from '../../src/index.js';
import type { Reusable } from '../spares.js';

/** The limits of `SqlTools`. `Infinity` lifts one. */
export interface SqlLimits {
  /** The most rows in a result; 200 by default. */
  maxRows: number;
  /** The most bytes in a result, as JSON; 40,000 by default. */
  maxBytes: number;
  /** The most characters of one value; 2,000 by default. */
  maxValueLength: number;
  /** How long a query may run; 10 seconds by default. */
  timeoutMs: number;
  /** The most memory SQLite may use for a query; 256 MiB by default. */
  maxMemoryBytes: number;
  /** The most queries that run at once; 4 by default. Others wait their turn. */
  maxConnections: number;
}

/** What of a database the model may reach. */
export interface SqlAccess {
  /** The only tables and views that the model may see and read. By default, all of the application's. */
  tables?: readonly string[];
  /** Functions to allow besides those known only to compute. Whatever they can reach, the model can. */
  functions?: readonly string[];
}

/** A table or view, as `list_tables` shows it. */
export interface Table {
  /** As it is written in a query: quoted, and with its schema, where that is needed. */
  name: string;
  columns: string[];
}

/** A table's column, with a few of its values. */
export interface Column {
  name: string;
  type: string;
  nullable: boolean;
  comment?: string;
  samples?: Json[];
}

/** What `describe_table` gives. */
export interface TableDescription {
  name: string;
  comment?: string;
  /** What a spreadsheet has above its header, which may give the units. */
  title?: string;
  columns: Column[];
  primaryKey: string[];
  foreignKeys: { columns: string[]; table: string; references: string[] }[];
  /** Says what was left out. */
  note?: string;
}

/** What `run_query` gives. */
export interface QueryResult {
  columns: string[];
  /** Each row has one value for each of `columns`, in order. */
  rows: Json[][];
  /** Says what was left out. */
  note?: string;
}

export interface Rows extends Omit<QueryResult, 'note'> {
  /** Further rows were dropped for their size. */
  overflowed?: boolean;
}

/** A session with one database, which does one thing at a time and never shows what `SqlAccess` hides. */
export interface Connection extends Reusable {
  /** Finishes setting up, and checks the allow-list. */
  start(): Promise<void>;
  tables(): Promise<Table[]>;
  describe(table: Table): Promise<TableDescription>;
  /** Gives more than the row or byte limit only when there is more, and then not by much. */
  query(sql: string, limits: SqlLimits): Promise<Rows>;
}
