import type { QueryResult, TableDescription } from '../connection.js';
import { isSameName, quoteName, quoteText } from '../names.js';
import type { Link } from './keys.js';
import { holdsText, looksPrivate, type Read } from './labels.js';
import { NAME, tidied } from './sources.js';

const MOST_IDS = 2;

/** The columns by which people know a table's rows. */
function namingColumns({ columns, primaryKey }: TableDescription): string[] {
  const texts = columns.filter(holdsText).map(({ name }) => name);
  const open = texts.filter((name) => !looksPrivate(name) && !primaryKey.includes(name));
  const names = open.filter((name) => /name$/i.test(name));
  const isFamily = (name: string) => Number(/last|sur|family/i.test(name));
  return names.length > 0 ? names.slice(0, 2).sort((a, b) => isFamily(a) - isFamily(b)) : open.slice(0, 1);
}

const NUMBERED = new RegExp(String.raw`(?<![\w"])(${NAME}) ?= ?(\d{1,15})(?![\w.])`, 'g');

/** The columns that a query holds to a whole number, as a result of one row. */
export function numbersIn(sql: string): QueryResult {
  const found = [...tidied(sql).code.matchAll(NUMBERED)].slice(0, 10);
  return { columns: found.map(([, column = '']) => column), rows: [found.map(([, , number]) => Number(number))] };
}

/** Says whom the ids in a result of one row stand for, since "employee 6" answers nobody's question. */
export async function nameIds(
  { columns, rows: [row = []] }: QueryResult,
  links: Link[],
  describe: (table: string) => Promise<TableDescription | undefined>,
  read: Read,
): Promise<string> {
  const ids = columns.flatMap((column, index) => {
    const [link, id] = [links.find((it) => isSameName(it.column, column)), row[index]];
    const isId = typeof id === 'number' || typeof id === 'string';
    return link && isId && !looksPrivate(link.parent) ? { column, link, id: String(id) } : [];
  });
  const notes: string[] = [];
  for (const { column, link, id } of ids.slice(0, MOST_IDS)) {
    const parent = await describe(link.parent);
    const names = parent ? namingColumns(parent).map(quoteName) : [];
    if (names.length === 0) continue;
    const where = `${quoteName(link.key)} = ${quoteText(id)}`;
    const { rows } = await read(`SELECT ${names.join(', ')} FROM ${link.parent} WHERE ${where}`, 1);
    const values = (rows[0] ?? []).filter((value) => typeof value === 'string');
    if (values.every((value) => row.includes(value))) continue;
    notes.push(`${column} ${id} is ${quoteText(values.join(' '))}.`);
  }
  return notes.join(' ');
}
