import { quoteName } from '../names.js';
import type { SqliteProcess } from '../sqlite/process.js';
import type { StoredSheet } from './table.js';

type NamedSheet = StoredSheet & { name: string };

const KEY_NAME = /(^|_)(id|no|nr|number|code|sku)$/;
const SAMPLE_ROWS = 1_000;
/** Real lists name a few rows that have since been deleted. */
const LEAST_FOUND = 0.9;

/** The names under which other tables may hold a table's first column: `product_id`, for that or for `products.id`. */
function namesOfKey({ name, columns: [key] }: NamedSheet): string[] {
  if (!key || !KEY_NAME.test(key.name)) return [];
  const noun = name.replace(/.*_/, '');
  const nouns = new Set([noun, noun.replace(/s$/, ''), noun.replace(/es$/, ''), noun.replace(/ies$/, 'y')]);
  return key.name.includes('_') || key.name === 'sku' ? [key.name] : [...nouns].map((it) => `${it}_${key.name}`);
}

/** Files with one header are parts of one list, whose numbers may each start at 1. */
const headerOf = ({ columns }: NamedSheet) => columns.map(({ name }) => name).join();

/** Declares the foreign keys that names and values agree on. Guidance finds joins, and names ids, by those alone. */
export async function linkTables(tables: NamedSheet[], sqlite: SqliteProcess): Promise<void> {
  const owners = new Map<string, NamedSheet[]>();
  for (const table of tables)
    for (const name of namesOfKey(table)) owners.set(name, [...(owners.get(name) ?? []), table]);
  for (const table of tables) {
    for (const { name, type } of table.columns) {
      const [parent, rival] = owners.get(name)?.filter((it) => it !== table) ?? [];
      if (!parent?.columns[0] || rival || headerOf(parent) === headerOf(table)) continue;
      const [from, column, to, key] = [table.name, name, parent.name, parent.columns[0].name].map(quoteName);
      const sample = `SELECT ${column} AS it FROM ${from} WHERE it NOT NULL LIMIT ${SAMPLE_ROWS}`;
      const rowsOf = `SELECT 1 WHERE (SELECT count(*) = count(DISTINCT ${key}) FROM ${to})
        AND (SELECT avg(it IN (SELECT ${key} FROM ${to})) FROM (${sample})) >= ${LEAST_FOUND}`;
      const script = `ALTER TABLE ${from} ALTER COLUMN ${column} TO ${column} ${type} REFERENCES ${to} (${key})`;
      if ((await sqlite.send({ on: 'file', rowsOf })).length > 0) await sqlite.send({ on: 'file', script });
    }
  }
}
