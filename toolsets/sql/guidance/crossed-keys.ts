import type { TableDescription } from '../connection.js';
import { bareName, isSameName } from '../names.js';
import { linksOf, pathTo, type Link } from './keys.js';

const NAME = String.raw`(?:"[^"]{1,128}"|\w{1,128})`;
const COLUMN = String.raw`(?:(${NAME})\.)?(${NAME})`;
const SOURCE = new RegExp(String.raw`\b(?:from|join) (?:${NAME}\.)?(${NAME})(?= (?:as )?(${NAME})|)`, 'gi');
/** `a = b`, `a = (SELECT b FROM t` and `a IN (SELECT b FROM t`. */
const COMPARISON = new RegExp(
  String.raw`(?<![\w".])${COLUMN}(?: ?(?:=|\b(?:not )?in) ?\( ?select (?:distinct )?${COLUMN}(?= from (${NAME}))| ?= ?${COLUMN})`,
  'gi',
);

/** The table whose rows a column identifies. A key that is itself a reference has two meanings, and neither is wrong. */
function identifiedBy(table: TableDescription, column: string, links: Link[]): string | undefined {
  const [link, second] = links.filter((it) => it.table === table.name && isSameName(it.column, column));
  const isOwnKey = isSameName(table.primaryKey.join(), column);
  if (!link) return isOwnKey ? table.name : undefined;
  const isChained = links.some((it) => it.table === link.parent && it.column === link.key);
  return isOwnKey || second || isChained ? undefined : link.parent;
}

/** Finds one table's ids compared with another's, which runs and gives a wrong result, and the links that were meant. */
export function crossedKeys(
  query: string,
  tables: TableDescription[],
): { columns: string[]; meant: Link[] } | undefined {
  const sql = query.replace(/'[^']*'/g, "''").replace(/\s+/g, ' ');
  const links = linksOf(tables);
  const sources = Array.from(sql.matchAll(SOURCE), ([, name = '', alias = '']) => ({ name, alias })).slice(0, 50);
  /** Nothing unless exactly one of the query's tables can be meant. */
  const keyAt = (qualifier: string | undefined, column = '') => {
    const named = sources.filter((it) => !qualifier || [it.alias, it.name].some((name) => isSameName(name, qualifier)));
    const [table, other] = tables
      .filter(({ name }) => named.some((source) => isSameName(bareName(name), source.name)))
      .filter(({ columns }) => columns.some(({ name }) => isSameName(name, column)));
    const identifies = table && !other && identifiedBy(table, column, links);
    return identifies ? { table: table.name, column: `${table.name}.${column}`, identifies } : undefined;
  };
  for (const [, qualifier, column, innerQualifier, innerColumn, innerTable, ...plain] of sql.matchAll(COMPARISON)) {
    const left = keyAt(qualifier, column);
    const right = left && (innerColumn ? keyAt(innerQualifier ?? innerTable, innerColumn) : keyAt(plain[0], plain[1]));
    if (!left || !right || left.identifies === right.identifies) continue;
    const meant = pathTo(right.table, [left.table], links);
    if (meant.length > 0) return { columns: [left.column, right.column], meant };
  }
  return undefined;
}
