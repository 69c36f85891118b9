import type { TableDescription } from '../connection.js';
import { isSameName } from '../names.js';
import { conditionOf, linksOf, pathTo, type Link } from './keys.js';
import { NAME, sourcesOf, tidied } from './sources.js';

const COLUMN = String.raw`(?:(${NAME})\.)?(${NAME})`;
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

interface Crossing {
  columns: string[];
  meant: Link[];
  /** The query with the right join, where that takes no more than other columns. */
  mended?: string;
}

/** Finds one table's ids compared with another's, which runs and gives a wrong result, and the links that were meant. */
export function crossedKeys(query: string, tables: TableDescription[], dialect: string): Crossing | undefined {
  const { text, code } = tidied(query);
  const [links, sources] = [linksOf(tables), sourcesOf(code, tables)];
  /** Nothing unless exactly one of the query's tables can be meant. */
  const keyAt = (qualifier: string | undefined, column = '') => {
    const named = sources.filter((it) => !qualifier || isSameName(it.alias, qualifier));
    const [table, other] = [...new Set(named.map((it) => it.table))].filter(({ columns }) =>
      columns.some(({ name }) => isSameName(name, column)),
    );
    const identifies = table && !other && identifiedBy(table, column, links);
    return identifies ? { table: table.name, column: `${table.name}.${column}`, identifies } : undefined;
  };
  for (const match of code.matchAll(COMPARISON)) {
    const [written, qualifier, column, innerQualifier, innerColumn, innerTable, otherQualifier, otherColumn] = match;
    const left = keyAt(qualifier, column);
    const right = innerColumn ? keyAt(innerQualifier ?? innerTable, innerColumn) : keyAt(otherQualifier, otherColumn);
    if (!left || !right || left.identifies === right.identifies) continue;
    const meant = pathTo(right.table, [left.table], links);
    const [link] = meant;
    if (!link) continue;
    const crossing = { columns: [left.column, right.column], meant };
    if (meant.length > 1 || !qualifier || !otherQualifier) return crossing;
    const [table, parent] = link.table === left.table ? [qualifier, otherQualifier] : [otherQualifier, qualifier];
    const condition = conditionOf({ ...link, table, parent }, dialect);
    return { ...crossing, mended: text.slice(0, match.index) + condition + text.slice(match.index + written.length) };
  }
  return undefined;
}
