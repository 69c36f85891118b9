import { quoteName } from '../names.js';
import { STORE_COLUMNS } from '../store-columns.js';
import { ifInvalid, type SqliteProcess } from './process.js';

export interface Relation {
  storedName: string;
  type: string;
  sql: string;
  columns: string[];
}

/** The tables of conversation stores, and the search indexes and views that read them. */
export async function privateRelations(sqlite: SqliteProcess, all: Relation[]): Promise<Set<Relation>> {
  const found = new Set(all.filter(({ columns }) => STORE_COLUMNS.every((column) => columns.includes(column))));
  if (found.size === 0) return found;

  const virtual = all.filter(({ type }) => type === 'virtual');
  for (const source of found) for (const table of virtual) if (isBuiltOn(table, source)) found.add(table);

  // A view that does not compile without them reads them, through however many other views.
  const others = all.filter((relation) => !found.has(relation));
  await sqlite.send({ on: 'replica', open: ':memory:' });
  await Promise.all(others.map((other) => sqlite.send({ on: 'replica', run: copyOf(other) }).catch(ifInvalid([]))));
  for (const view of others.filter(({ type }) => type === 'view')) {
    const compiled = sqlite.send({ on: 'replica', columnsOf: `SELECT * FROM ${quoteName(view.storedName)}` });
    if (!(await compiled.catch(ifInvalid(undefined)))) found.add(view);
  }
  return found;
}

const copyOf = ({ storedName, type, sql, columns }: Relation) =>
  type === 'view' || type === 'virtual'
    ? sql
    : `CREATE TABLE ${quoteName(storedName)} (${columns.map(quoteName).join()})`;

/** A virtual table names its source among its arguments, as in `fts5 (data, content = 'chats')`. */
function isBuiltOn({ sql, columns }: Relation, { storedName }: Relation): boolean {
  const words = sql.slice(sql.indexOf('(')).toLowerCase().split(/\W+/);
  const isSource = (word: string) => word.toLowerCase() === storedName.toLowerCase();
  return words.filter(isSource).length > columns.filter(isSource).length;
}
