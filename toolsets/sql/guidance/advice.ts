import type { QueryResult } from '../connection.js';
import { bareName, isSameName, tablesIn } from '../names.js';
import type { Catalog } from './catalog.js';
import { crossedKeys } from './crossed-keys.js';
import { conditionOf, linksOf, pathTo, type Link } from './keys.js';
import { nameIds } from './named-ids.js';
import { explainEmpty, isEmpty } from './near-values.js';

/** A database of up to this many tables is searched whole for a way between two of them. */
const MOST_TABLES = 50;

/** Models miscount a list that is longer. */
const COUNTABLE_ROWS = 5;

/** One call of run_query. */
export interface Asked {
  sql: string;
  toolName: string;
  withValues: boolean;
  signal?: AbortSignal;
}

/** Told only to correct a query, a small model writes the correction as text, and stops. */
export const callAgain = ({ toolName }: Asked): string =>
  `To try again, reply with only a new ${toolName} tool call, and no explanation.`;

const conditions = (links: Link[], { dialect }: Catalog) =>
  [...new Set(links.map((link) => conditionOf(link, dialect)))].join(' and ');

/** What a model should know before it answers from a result, or nothing. */
export async function adviceOnResult(asked: Asked, result: QueryResult, catalog: Catalog): Promise<string> {
  const { sql, withValues, signal } = asked;
  const used = await catalog.describe(tablesIn(sql, catalog.tables).slice(0, MOST_TABLES), signal);
  const crossed = crossedKeys(sql, used);
  if (crossed) {
    const remedy = `Join on ${conditions(crossed.meant, catalog)}.`;
    return `This result is probably wrong: ${crossed.columns.join(' and ')} are unrelated ids. ${remedy} ${callAgain(asked)}`;
  }
  const { rows, note } = result;
  if (rows.length > COUNTABLE_ROWS && !note) return `${rows.length} rows in all.`;
  if (!withValues || note || rows.length > 1) return '';
  if (isEmpty(result)) {
    const cause = await explainEmpty(sql, catalog.tables, catalog.reader(signal));
    return cause && `${cause} ${callAgain(asked)}`;
  }
  const describe = async (name: string) =>
    (
      await catalog.describe(
        catalog.tables.filter((table) => table.name === name),
        signal,
      )
    )[0];
  return nameIds(result, linksOf(used), describe, catalog.reader(signal));
}

/** The joins that would reach a column that a query could not find. */
export async function adviceOnColumn({ sql, signal }: Asked, column: string, catalog: Catalog): Promise<string> {
  const { tables } = catalog;
  const used = tablesIn(sql, tables);
  const owners = tables.filter(({ columns }) => columns.some((it) => isSameName(it, bareName(column))));
  const searched = tables.length > MOST_TABLES ? [...used, ...owners].slice(0, MOST_TABLES) : tables;
  const links = linksOf(await catalog.describe(searched, signal));
  const [first, ...others] = used.map(({ name }) => name);
  if (first === undefined) return '';
  const among = others.flatMap((other) => pathTo(other, [first], links));
  const [toOwner = []] = (owners.some((owner) => used.includes(owner)) ? [] : owners)
    .map(({ name }) => pathTo(name, [first, ...others], links))
    .filter((path) => path.length > 0)
    .sort((a, b) => a.length - b.length);
  const needed = [...among, ...toOwner];
  return needed.length > 0 ? `Join on ${conditions(needed, catalog)}.` : '';
}
