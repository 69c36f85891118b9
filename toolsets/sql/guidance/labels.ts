import type { Json } from '../../../src/index.js';
import type { Column, QueryResult, TableDescription } from '../connection.js';
import { quoteName, quoteText } from '../names.js';

/** Runs a query under the guards and the given limits. */
export type Read = (sql: string, maxRows: number) => Promise<QueryResult>;

const SAMPLE_ROWS = 2_000;
const MOST_LABELS = 25;
const MOST_COLUMNS = 40;

/** Words in the name of a table or column whose values are not volunteered to a model. */
const PRIVATE =
  /pass(w|ph|c)|pwd|secret|token|credential|hash|salt|cookie|session|mail|phone|address|birth|\b(pass|keys?|apikeys?|auth|otp|pin|ssn|iban|card|cvv|fax|ip|dob)\b/;

export const looksPrivate = (name: string): boolean =>
  PRIVATE.test(name.replace(/(?<=[a-z])(?=[A-Z])|[\W\d_]+/g, ' ').toLowerCase());

/** A few plain words. There is no room in one for a sentence, markup or a key. */
const isLabel = (value: Json): value is string =>
  typeof value === 'string' &&
  value.length <= 30 &&
  /^([\p{L}\p{M}\p{N}_&'’+./()-]{1,20}( |$)){1,4}$/u.test(value) &&
  !/(?=\w*\d)[^\W_]{12}/.test(value);

/** SQLite lets a column have no type, and keeps dates as text. */
export const holdsText = ({ type }: Column): boolean =>
  !/^(\w*int|real|floa|doub|num|dec|money|blob|bytea|json|uuid|xml|bool)|\[\]$/i.test(type);

const DATE = /^\d{4}-\d\d-\d\d(?:([ T])\d\d:\d\d|$)/;

/**
 * What a query must know of a table's values, by column: the labels of a category, or the form of a date.
 *
 * @param isLookup Whether other tables refer to it. Its rows are then a category too, if they hold little but a name.
 */
export async function readLabels(table: TableDescription, isLookup: boolean, read: Read): Promise<Map<string, string>> {
  const texts = table.columns.filter(holdsText);
  const names = texts.map(({ name }) => name).filter((name) => !looksPrivate(name));
  if (names.length === 0 || looksPrivate(table.name)) return new Map();
  const list = names.slice(0, MOST_COLUMNS).map(quoteName).join(', ');
  const { columns, rows, note } = await read(`SELECT ${list} FROM ${table.name}`, SAMPLE_ROWS);
  const isListOfNames = isLookup && texts.length <= 2;

  const labelsAt = (index: number): string | undefined => {
    const values = rows.map((row) => row[index] ?? '').filter((value) => value !== '');
    const [date, separator] = (typeof values[0] === 'string' && DATE.exec(values[0])) || [];
    if (date) return separator ? `YYYY-MM-DD${separator}HH:MM:SS` : 'YYYY-MM-DD';
    const distinct = [...new Set(values)];
    const repeats = distinct.length <= values.length * (2 / 3);
    if (distinct.length > MOST_LABELS || !(repeats || isListOfNames)) return undefined;
    const labels = distinct.filter(isLabel);
    if (labels.length <= distinct.length / 2) return undefined;
    const isWhole = !note && labels.length === distinct.length;
    // Sorted and without counts, so that new rows seldom change the prompt.
    return [...labels.sort().map(quoteText), ...(isWhole ? [] : ['…'])].join(', ');
  };
  return new Map(columns.map((name, index) => [name, labelsAt(index) ?? '']));
}
