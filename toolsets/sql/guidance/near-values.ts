import { distance } from 'fastest-levenshtein';
import type { QueryResult, Table } from '../connection.js';
import { bareName, isSameName, quoteName, quoteText, tablesIn } from '../names.js';
import { looksPrivate, type Read } from './labels.js';

interface Filter {
  column: string;
  text: string;
}

const MOST_FILTERS = 3;
const MOST_VALUES = 5_000;
const MOST_TABLES = 30;
const LONGEST_TEXT = 60;

const TOKENS = /(?:'[^']*')+|"[^"]*"|[\p{L}\w]+|\S/gu;

/** No rows, or the one row that aggregates give for none. */
export const isEmpty = ({ rows: [first = [], second] }: QueryResult): boolean =>
  !second && first.every((value) => value === null || value === 0);

/** The places where a query asks for a column to be some text: by `=`, `LIKE` or `IN`. */
export function filtersOf(sql: string): Filter[] {
  const filters: Filter[] = [];
  let [name, column] = ['', ''];
  for (const token of sql.match(TOKENS) ?? []) {
    if (/^(=|i?like|in)$/i.test(token)) column = name;
    else if (token.startsWith("'")) filters.push({ column, text: token.slice(1, -1).replaceAll("''", "'") });
    else if (/^[\p{L}_"]/u.test(token)) [name, column] = [bareName(token), ''];
    else if ('<>!'.includes(token)) name = '';
  }
  return filters.filter(({ column, text }) => column && /\p{L}/u.test(text) && text.length <= LONGEST_TEXT);
}

const letters = (text: string) =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** A value that differs in case, accents, punctuation or about one letter in four. Other digits are another thing. */
function closest(text: string, values: string[]): string | undefined {
  const wanted = letters(text);
  const digits = (it: string) => it.replace(/\D/g, '');
  const [best] = values
    .filter((value) => value.length <= LONGEST_TEXT && digits(value) === digits(text))
    .map((value) => ({ value, edits: distance(wanted, letters(value)) }))
    .sort((a, b) => a.edits - b.edits);
  return best && best.edits <= wanted.length / 4 ? best.value : undefined;
}

const asText = (column: string) => `CAST(${quoteName(column)} AS TEXT)`;

async function adviceOn({ column, text }: Filter, used: Table[], tables: Table[], read: Read): Promise<string> {
  const owners = used.filter(({ columns }) => columns.some((it) => isSameName(it, column)));
  const [literal, bare] = [quoteText(text), text.replaceAll('%', '')];
  if (owners.length === 0 || looksPrivate(column)) return '';
  const stored: string[] = [];
  for (const table of owners) {
    const value = asText(table.columns.find((it) => isSameName(it, column)) ?? column);
    const isMatch = `${value} ${text.includes('%') ? 'LIKE' : '='} ${literal}`;
    const likeliestFirst = `${isMatch} DESC, lower(${value}) = lower(${literal}) DESC, 1`;
    const query = `SELECT ${value}, CASE WHEN ${isMatch} THEN 1 END FROM ${table.name} WHERE ${value} <> ''`;
    const { rows } = await read(`${query} GROUP BY 1 ORDER BY ${likeliestFirst}`, MOST_VALUES);
    // The value is there, or the search failed: either way, nothing shows that it is the cause.
    if (rows.length === 0 || rows[0]?.[1]) return '';
    stored.push(...rows.map(([it]) => it as string));
  }
  const near = closest(bare, stored);
  if (near !== undefined) {
    const isSame = letters(near) === letters(bare);
    return `No ${column} is ${literal}. ${isSame ? 'It is stored as' : 'The nearest stored value is'} ${quoteText(near)}.`;
  }
  const home = await columnHolding(bare, [...new Set([...used, ...tables])], read);
  return home ? `The query looks for ${literal} in the wrong column. Use ${home}.` : '';
}

async function columnHolding(text: string, tables: Table[], read: Read): Promise<string | undefined> {
  for (const { name, columns } of tables.slice(0, MOST_TABLES).filter((it) => !looksPrivate(it.name))) {
    const open = columns.filter((column) => !looksPrivate(column));
    const cases = open.map((it, index) => `WHEN lower(${asText(it)}) = lower(${quoteText(text)}) THEN ${index}`);
    const place = `CASE ${cases.join(' ')} END`;
    const { rows } = await read(`SELECT ${place} FROM ${name} WHERE ${place} IS NOT NULL LIMIT 1`, 1);
    if (rows[0]) return `${name}.${String(open[Number(rows[0][0])])}`;
  }
  return undefined;
}

/** Says why a query may have found nothing, when text that it looks for is stored in another spelling or place. */
export async function explainEmpty(sql: string, tables: Table[], read: Read): Promise<string> {
  const used = tablesIn(sql, tables).filter(({ name }) => !looksPrivate(name));
  const advice: string[] = [];
  for (const filter of filtersOf(sql).slice(0, MOST_FILTERS)) advice.push(await adviceOn(filter, used, tables, read));
  return advice.filter(Boolean).join(' ');
}
