import type { QueryResult } from '../connection.js';
import { tablesIn } from '../names.js';
import type { Catalog } from './catalog.js';
import { crossedKeys } from './crossed-keys.js';
import { joinsOf, linksOf } from './keys.js';
import { nameIds, numbersIn } from './named-ids.js';
import { explainEmpty, isEmpty } from './near-values.js';
import { neverTrue } from './never-true.js';

/** The most tables that are described for one piece of advice. */
export const MOST_TABLES = 50;

/** Models miscount a list that is longer. */
const COUNTABLE_ROWS = 5;

const LONGEST_QUERY = 1_000;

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

/** A small model copies a whole query well, and mends its own badly. */
export const offer = (query = '') => (query && query.length <= LONGEST_QUERY ? `Corrected, it is: ${query}\n` : '');

/** What a model should know before it answers from a result, or nothing. */
export async function adviceOnResult(asked: Asked, result: QueryResult, catalog: Catalog): Promise<string> {
  const { sql, withValues, signal } = asked;
  const used = await catalog.describe(tablesIn(sql, catalog.tables).slice(0, MOST_TABLES), signal);
  const crossed = crossedKeys(sql, used, catalog.dialect);
  if (crossed) {
    const { mended, meant } = crossed;
    const remedy = offer(mended) || joinsOf(meant, catalog.dialect);
    return `This result is probably wrong: ${crossed.columns.join(' and ')} are unrelated ids. ${remedy} ${callAgain(asked)}`;
  }
  const { rows, note } = result;
  const trap = !note && isEmpty(result) && neverTrue(sql, used);
  if (trap) return `This result is probably wrong: ${trap.cause} ${offer(trap.mended)} ${callAgain(asked)}`;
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
  const [links, read] = [linksOf(used), catalog.reader(signal)];
  const found = await nameIds(result, links, describe, read);
  if (found) return `${found} Answer with names, and not ids.`;
  // A model that knows a name may guess its id.
  const sought = await nameIds(numbersIn(sql), links, describe, read);
  return sought && `${sought} If another was meant, join its table and filter by name. ${callAgain(asked)}`;
}
