import { nearest } from '../../src/core/nearest.js';
import { ToolError, ToolwrightError } from '../../src/index.js';
import type { Table } from './connection.js';
import { bareName, isSameName, tablesIn } from './names.js';
import { shorten } from './values.js';

const MAX_QUOTED = 600;

const refusal = (code: string, message: string, cause?: unknown) => new ToolError(message, { code, cause });

function didYouMean(name: string, candidates: string[]): string {
  const match = nearest(name, candidates);
  return match === undefined ? '' : ` Did you mean ${match}?`;
}

export const notReadOnly = () =>
  refusal('sql_read_only', 'The database is read-only, and nothing was changed. Send one SELECT statement.');

export const notOneStatement = () =>
  refusal('sql_one_statement', 'Nothing was run. Send exactly one SELECT statement in each call.');

export const notAllowed = (what: string) =>
  refusal('sql_not_allowed', `${what} is not allowed. Query the tables from list_tables, with ordinary functions.`);

export const timedOut = (timeoutMs: number) =>
  refusal(
    'sql_timeout',
    `The query was stopped after ${timeoutMs} ms. Narrow it with WHERE, and check that each join has a condition.`,
  );

export const tooLarge = () =>
  refusal(
    'sql_too_large',
    'The query needed too much memory and was stopped. Use fewer rows, or substr() on long values.',
  );

/** Any other complaint of the database about a query. */
export const rejected = (dialect: string, message: string, cause?: unknown) =>
  refusal('sql_error', `${shorten(message, MAX_QUOTED).replace(/\.$/, '')}. Correct the query for ${dialect}.`, cause);

/** A hidden table gets the same answer as one that does not exist. */
export function unknownTable(name: string, tables: Table[]): ToolError {
  const names = tables.map((table) => table.name);
  const help =
    didYouMean(name, names) || ` Tables: ${shorten(names.join(', '), MAX_QUOTED) || 'none'}. Check with list_tables.`;
  return refusal('sql_unknown_table', `No such table: ${shorten(name, MAX_QUOTED)}.${help}`);
}

export function unknownColumn(name: string, sql: string, tables: Table[]): ToolError {
  const column = bareName(name);
  const used = tablesIn(sql, tables);
  const owners = tables.filter((table) => table.columns.some((other) => isSameName(other, column)));
  const candidates = used.flatMap((table) => table.columns).filter((other) => other !== column);
  const guess = nearest(column, candidates);
  const help = [
    guess !== undefined && (owners.length === 0 || isSameName(guess, column)) && `Did you mean ${guess}?`,
    owners.length > 0 && `It is in: ${shorten(owners.map((table) => table.name).join(', '), MAX_QUOTED / 3)}.`,
    owners.length === 0 && guess === undefined && sql.includes(`"${column}"`) && "Text goes in 'single quotes'.",
    ...used.map((table) => `${table.name} has: ${table.columns.join(', ')}.`),
  ];
  const message = [`No such column: ${name}.`, ...help.filter(Boolean)].join(' ');
  return refusal('sql_unknown_column', shorten(message, MAX_QUOTED));
}

const COLUMN_AT_FAULT =
  /^(?:No such column: |ambiguous column name: |column reference ")(.+?)(?:\.(?: |$)|" is ambiguous)/;

/** The column that an error says is missing or ambiguous. */
export const columnAtFault = ({ message }: Error): string | undefined => COLUMN_AT_FAULT.exec(message)?.[1];

export const unknownAllowedTable = (name: string) =>
  new ToolwrightError(
    'sql_unknown_allowed_table',
    `SqlTools: the tables option names "${name}", which is not a table or view that can be read. Correct or remove it.`,
  );
