import type { TableDescription } from '../connection.js';
import { isSameName } from '../names.js';
import { NAME, tidied } from './sources.js';

/** A condition that the database accepts and no row can meet. */
interface Trap {
  cause: string;
  mended: string;
}

const DATE_PART = /\b(strftime ?\( ?'%([a-z])'[^()]*\) ?(?:[<>=]|[<>]=) ?)(\d+)\b/gi;
const PADDED_PARTS = 'mdHMSW';

/** SQLite holds that no text equals a number. */
function textAgainstNumber(sql: string): Trap | undefined {
  const mended = sql.replace(
    DATE_PART,
    (_, start: string, part: string, number: string) =>
      `${start}'${number.padStart(PADDED_PARTS.includes(part) ? 2 : 0, '0')}'`,
  );
  return mended === sql ? undefined : { cause: 'strftime gives text, which never equals a number.', mended };
}

const WITH_MONTH = new RegExp(String.raw`(?<![\w"])(${NAME}) ?= ?'(\d{4}-\d\d)'`, 'g');

function dayAgainstMonth(sql: string, tables: TableDescription[]): Trap | undefined {
  const days = tables.flatMap(({ columns }) => columns).filter(({ type }) => /^date/i.test(type));
  const mended = sql.replace(WITH_MONTH, (whole, column: string, month: string) =>
    days.some(({ name }) => isSameName(name, column)) ? `${column} LIKE '${month}-%'` : whole,
  );
  return mended === sql ? undefined : { cause: 'a day never equals a month.', mended };
}

const INNER_JOIN = new RegExp(
  String.raw`(?<!\b(?:left|right|full|outer|inner|cross|natural) )\b(?:inner )?join (${NAME})(?: (?:as )?(${NAME}))? on (${NAME}\.${NAME}) ?= ?(${NAME}\.${NAME})`,
  'gi',
);
const IS_NULL = new RegExp(String.raw`(?<![\w"])(${NAME})\.${NAME}(?= is null\b)`, 'gi');

/** A search for rows without a partner, in a join that drops them. */
function nullInInnerJoin(sql: string, code: string): Trap | undefined {
  const tested = [...code.matchAll(IS_NULL)].slice(0, 10);
  for (const { 0: clause, 1: table = '', 2: alias = table, 3: left = '', 4: right = '', index } of code.matchAll(
    INNER_JOIN,
  )) {
    const isKey = (column: string) => isSameName(column, left) || isSameName(column, right);
    if (!tested.some(([column, qualifier = '']) => isSameName(qualifier, alias) && isKey(column))) continue;
    const mended = `${sql.slice(0, index)}LEFT ${clause.replace(/^inner /i, '')}${sql.slice(index + clause.length)}`;
    return { cause: 'JOIN drops the rows that have no match, so that key is never NULL.', mended };
  }
  return undefined;
}

/** Finds why a query could not have found anything, whatever the data. */
export function neverTrue(query: string, tables: TableDescription[]): Trap | undefined {
  const { text, code } = tidied(query);
  return textAgainstNumber(text) ?? dayAgainstMonth(text, tables) ?? nullInInnerJoin(text, code);
}
