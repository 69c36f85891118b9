import { bareName, isSameName, tablesIn } from '../names.js';
import { MOST_TABLES, offer, type Asked } from './advice.js';
import type { Catalog } from './catalog.js';
import { spelt } from './definition.js';
import { joinsOf, linksOf, pathTo } from './keys.js';
import { sourcesOf, tidied } from './sources.js';

/** How to write a column that is in the query's tables, but was given no table or the wrong one. */
function requalified(sql: string, column: string, { tables, dialect }: Catalog): string {
  const { text, code } = tidied(sql);
  const qualifiers = column.split('.').slice(0, -1);
  const isQualifier = (name: string) => qualifiers.some((it) => isSameName(it, bareName(name)));
  const sources = sourcesOf(code, tables);
  const owners = sources.flatMap(({ table, alias }) => {
    const name = table.columns.find((it) => isSameName(it, bareName(column)));
    return name === undefined ? [] : { table, written: `${alias}.${spelt(name, dialect)}` };
  });
  const named = owners.filter(({ table }) => isQualifier(table.name));
  // A qualifier that is not the query's calls for a join. In a join's condition, the cause is more likely a wrong key.
  const isStranger = !sources.some(({ alias }) => isQualifier(alias));
  const isInJoin = [`on ${column} =`, `= ${column}`].some((it) => code.toLowerCase().includes(it.toLowerCase()));
  if (qualifiers.length > 0 && named.length === 0 && (isStranger || isInJoin)) return '';

  const choices = [...new Set((named.length > 0 ? named : owners).map(({ written }) => written))];
  const [only, second] = choices;
  if (second) return `In place of ${column}, write ${choices.slice(0, 4).join(' or ')}.`;
  if (only === undefined || only === column || qualifiers.length === 0) return '';
  const mended = text.replace(/'[^']*'|[\w".]+/g, (word) => (isSameName(word, column) ? only : word));
  return `In place of ${column}, write ${only}. ${offer(mended)}`;
}

/** How to reach a column that a query could not find, or found twice. */
export async function adviceOnColumn({ sql, signal }: Asked, column: string, catalog: Catalog): Promise<string> {
  const rewrite = requalified(sql, column, catalog);
  if (rewrite) return rewrite;
  const { tables, dialect } = catalog;
  const used = tablesIn(sql, tables).slice(0, MOST_TABLES);
  const owners = tables.filter(({ columns }) => columns.some((it) => isSameName(it, bareName(column))));
  const searched = tables.length > MOST_TABLES ? [...used, ...owners].slice(0, MOST_TABLES) : tables;
  const links = linksOf(await catalog.describe(searched, signal));
  const names = used.map(({ name }) => name);
  const among = names.flatMap((name) => pathTo(name, names.slice(0, 1), links));
  const lacking = owners.some((owner) => used.includes(owner)) ? [] : owners.slice(0, MOST_TABLES);
  const [toOwner = []] = lacking
    .map(({ name }) => pathTo(name, names, links))
    .filter((path) => path.length > 0)
    .sort((a, b) => a.length - b.length);
  return joinsOf([...among, ...toOwner], dialect);
}
