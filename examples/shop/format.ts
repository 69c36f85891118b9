import type { Json } from 'toolwright';
import type { QueryResult, TableDescription, TableList } from 'toolwright/toolsets/sql';

export type SqlResult = TableList | TableDescription | QueryResult;

const MOST_ROWS = 10;
const WIDEST_CELL = 60;

/** Spells out whatever in a model's text could move the cursor, recolour the screen or reorder it. */
export const printable = (text: string): string =>
  text.replaceAll(
    /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu,
    (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** The values of a call's arguments, or their text where it is not JSON. */
export function formatArguments(text: string): string {
  try {
    return Object.values(JSON.parse(text) as Record<string, Json>)
      .map(textOf)
      .join(', ');
  } catch {
    return text;
  }
}

/** What a tool of SqlTools returned, as a table whose first line is the heading. */
export function formatResult(result: SqlResult): string[] {
  if ('rows' in result)
    return [...tableOf(result.columns, result.rows), ...(result.note ? [printable(result.note)] : [])];
  if ('tables' in result) {
    return tableOf(
      ['table', 'columns'],
      result.tables.map(({ name, columns }) => [name, columns.join(', ')]),
    );
  }
  const rows = result.columns.map(({ name, type, samples = [] }) => [name, type, samples.map(textOf).join(', ')]);
  return tableOf(['column', 'type', 'samples'], rows);
}

function tableOf(heading: string[], rows: Json[][]): string[] {
  const cells = [heading, ...rows.slice(0, MOST_ROWS)].map((row) => row.map(cellOf));
  const widths = heading.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  const align = (cell: string, column: number) =>
    cell[typeof rows[0]?.[column] === 'number' ? 'padStart' : 'padEnd'](widths[column] ?? 0);
  const lines = cells.map((row) => row.map(align).join('  ').trimEnd());
  if (rows.length === 0) lines.push('(no rows)');
  if (rows.length > MOST_ROWS) lines.push(`… and ${rows.length - MOST_ROWS} more`);
  return lines;
}

function cellOf(value: Json): string {
  const text = printable(textOf(value).replaceAll(/\s+/g, ' '));
  return text.length > WIDEST_CELL ? `${text.slice(0, WIDEST_CELL - 1)}…` : text;
}

const textOf = (value: Json) => (typeof value === 'string' ? value : JSON.stringify(value));
