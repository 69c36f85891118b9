import type { TableDescription } from '../connection.js';
import { quoteText } from '../names.js';
import type { Catalog } from './catalog.js';
import { TITLE, definitionOf, oneLine, spelt } from './definition.js';
import { conditionOf, linksOf } from './keys.js';
import { readLabels, type Read } from './labels.js';

/** Schemas run to about four bytes a token, so this errs on the safe side. */
const BYTES_PER_TOKEN = 3;

const sizeOf = (text: string) => Buffer.byteLength(text);

/** The fullest account of the tables that fits: definitions with values, then without, columns, names, or a count. */
export async function overviewOf(catalog: Catalog, maxTokens: number, withValues: boolean) {
  const { tables, dialect } = catalog;
  const room = maxTokens * BYTES_PER_TOKEN;
  const fits = (text: string) => sizeOf(text) <= room;
  const outline = tables
    .map(({ name, columns }) => oneLine(`${name}(${columns.map((it) => spelt(it, dialect)).join(', ')})`))
    .join('\n');
  if (!fits(outline)) {
    const names = `Tables: ${oneLine(tables.map(({ name }) => name).join(', '))}`;
    return { text: fits(names) ? names : `It has ${tables.length} tables.`, hasColumns: false };
  }

  const described = await catalog.describe(tables);
  // Small models overlook REFERENCES, and copy a join that is written out.
  const joins = linksOf(described).map((link) => oneLine(`-- JOIN ON ${conditionOf(link, dialect)}`));
  const write = (labels: Labels = []) =>
    [...described.map((table, index) => definitionOf(table, dialect, labels[index])), ...joins].join('\n');
  const bare = write();
  if (!fits(bare)) return { text: outline, hasColumns: true };
  const labels = withValues ? await labelsOf(described, catalog.reader()) : [];
  return { text: write(shortestThatFit(labels, room - sizeOf(bare))), hasColumns: true };
}

export type Overview = Awaited<ReturnType<typeof overviewOf>>;

type Labels = Map<string, string>[];

async function labelsOf(tables: TableDescription[], read: Read): Promise<Labels> {
  const referred = new Set(tables.flatMap(({ foreignKeys }) => foreignKeys.map(({ table }) => table)));
  const labels: Labels = [];
  for (const table of tables) {
    const found = await readLabels(table, referred.has(table.name), read);
    labels.push(table.title ? found.set(TITLE, `titled ${quoteText(table.title)}`) : found);
  }
  return labels;
}

function shortestThatFit(labels: Labels, room: number): Labels {
  const all = labels.flatMap((table) => Array.from(table, ([column, text]) => ({ table, column, text })));
  for (const { table, column, text } of all.sort((a, b) => a.text.length - b.text.length)) {
    if (text && (room -= sizeOf(` -- ${text}`)) < 0) table.delete(column);
  }
  return labels;
}
