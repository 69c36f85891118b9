import type { Json } from '../../src/index.js';
import type { QueryResult, Rows, SqlLimits, Table, TableDescription } from './connection.js';

/** What `list_tables` gives. */
export interface TableList {
  dialect: string;
  tables: Table[];
  /** Says how to see the rest. */
  note?: string;
}

/** Room for the field names and the note around a list. */
const FRAME_BYTES = 250;
const SAMPLES_PER_COLUMN = 3;

const sizeOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

/** The longest start of `items` that fits in `maxBytes` of JSON beside `rest`. */
function fitting<T>(items: T[], maxBytes: number, rest: unknown = null): T[] {
  let room = maxBytes - FRAME_BYTES - sizeOf(rest);
  const end = items.findIndex((item) => (room -= sizeOf(item) + 1) < 0);
  return end < 0 ? items : items.slice(0, end);
}

export function limitRows({ columns, rows, overflowed }: Rows, { maxRows, maxBytes }: SqlLimits): QueryResult {
  const names = fitting(columns, maxBytes);
  if (names.length < columns.length) {
    return { columns: names, rows: [], note: 'The column names alone are too long. Select fewer, with short aliases.' };
  }
  const shown = fitting(rows.slice(0, maxRows), maxBytes, columns);
  if (shown.length === rows.length && !overflowed) return { columns, rows };
  const note =
    shown.length === maxRows
      ? `Only the first ${maxRows} rows are shown; there are more. Aggregate, filter, or page with ORDER BY and OFFSET.`
      : `Only the first ${shown.length} rows fit in ${maxBytes} bytes; there are more. Select fewer columns, or filter.`;
  return { columns, rows: shown, note };
}

/** With its mark, a value that was cut is longer than any that is whole. */
export function missingFrom({ rows, note }: QueryResult, { maxValueLength }: SqlLimits): string | undefined {
  const isCut = (value: Json) => typeof value === 'string' && value.length > maxValueLength;
  return (
    note ?? (rows.some((row) => row.some(isCut)) ? 'A long value was cut. Read it in parts, with substr().' : undefined)
  );
}

export function pageOfTables(dialect: string, all: Table[], page: number, { maxBytes }: SqlLimits): TableList {
  let tables: Table[] = [];
  let end = 0;
  let reached = 0;
  // A page past the end gives the last one.
  for (; reached < page && end < all.length; reached++, end += tables.length) {
    const rest = all.slice(end);
    tables = fitting(rest, maxBytes);
    if (tables.length === 0) tables = rest.slice(0, 1).map(({ name }) => ({ name, columns: [] }));
  }
  if (end === all.length) return { dialect, tables };
  return { dialect, tables, note: `${all.length - end} more tables: call list_tables with page ${reached + 1}.` };
}

export function withSamples(table: TableDescription, sample: QueryResult): TableDescription {
  const columns = table.columns.map((column) => {
    const index = sample.columns.indexOf(column.name);
    const distinct = new Map<string, Json>();
    for (const { [index]: value = null } of sample.rows) if (value !== null) distinct.set(JSON.stringify(value), value);
    return { ...column, samples: [...distinct.values()].slice(0, SAMPLES_PER_COLUMN) };
  });
  return { ...table, columns };
}

/** Samples go first, and then the last columns. */
export function limitDescription(table: TableDescription, { maxBytes }: SqlLimits): TableDescription {
  if (sizeOf(table) <= maxBytes) return table;
  const plain = table.columns.map(({ name, type, nullable }) => ({ name, type, nullable }));
  const columns = fitting(plain, maxBytes, { ...table, columns: [] });
  const note = `To fit, this shows ${columns.length} of ${plain.length} columns and no samples. Use run_query for more.`;
  return { ...table, columns, note };
}
