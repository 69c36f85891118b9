import { quoteName } from '../names.js';
import type { ColumnType } from './column-type.js';
import { ColumnProfile } from './column.js';
import { Layout } from './layout.js';
import type { SheetReading } from './options.js';
import { Spool } from './scratch.js';
import { freeName, type Cell, type Remark, type Sheet } from './sheet.js';

/** The characters of rows that are converted and stored in one turn of the event loop. */
const BATCH_LENGTH = 2 ** 16;

/** Counting the empty ones, of which a small file can stand for very many. */
const MOST_CELLS = 100_000_000;

export type Execute = (sql: string) => Promise<unknown>;

export interface SheetColumn extends Omit<ColumnType, 'literal' | 'dayLiteral'> {
  name: string;
}

export interface StoredSheet {
  columns: SheetColumn[];
  remarks: Remark[];
  title?: string;
}

export const creation = (table: string, columns: SheetColumn[]): string =>
  `CREATE TABLE ${table} (${columns.map(({ name, type }) => `${quoteName(name)} ${type}`).join()})`;

/** Stores a sheet as a table, unless it is empty. Its rows wait on disk until all have been seen and the types are known. */
export async function storeSheet(
  sheet: Sheet,
  table: string,
  reading: SheetReading,
  { folder, execute }: { folder: string; execute: Execute },
): Promise<StoredSheet | undefined> {
  const batches = new Spool(folder);
  try {
    const { layout, profiles } = await survey(sheet, reading, batches);
    const columns = columnsOf(layout.names ?? layout.header, profiles, reading);
    const [first] = columns;
    if (!first) return undefined;
    if (!sheet.merged?.size && !reading.textColumns?.includes(first.name)) first.doubt ??= layout.outline.doubt;
    await execute(creation(table, columns));

    const groups: Cell[] = [];
    const mergedAbove: { cell: Cell; until: number }[] = [];
    const rowOf = ([line, cells]: [number, Cell[]]) =>
      columns.map(({ index, type, literal }) => {
        const cell = cells[index] ?? '';
        if (layout.outline.grouped.has(index)) return literal((groups[index] = cell || (groups[index] ?? '')));
        // A merged label holds for each of its rows. A merged amount counts once.
        if (!sheet.merged?.size || type === 'REAL' || type === 'INTEGER') return literal(cell);
        const until = sheet.merged.get(`${line}:${index}`);
        if (until) mergedAbove[index] = { cell, until };
        const above = mergedAbove[index];
        return literal(above && line <= above.until ? above.cell : cell);
      });
    let storing: Promise<unknown> | undefined;
    for (let batch = 0; batch < batches.length; batch++) {
      const stored = JSON.parse(`[${batches.get(batch)}]`) as [number, Cell[]][];
      const rows = stored.filter(([line]) => !layout.leftOut.has(line)).map(rowOf);
      if (rows.length === 0) continue;
      await storing;
      storing = execute(`INSERT INTO ${table} VALUES (${rows.join('),(')})`);
    }
    await storing;
    return { columns, title: layout.title, remarks: [...layout.remarks.values()] };
  } finally {
    batches.close();
  }
}

async function survey(sheet: Sheet, reading: SheetReading, batches: Spool) {
  const profiles: ColumnProfile[] = [];
  let [batch, batchCells, allCells] = ['', 0, 0];
  const flush = () => {
    if (batch) batches.add(batch.slice(1));
    [batch, batchCells] = ['', 0];
  };
  const layout: Layout = new Layout(reading, {
    see: ({ line, cells, meanings }) =>
      meanings.forEach((meaning, at) =>
        (profiles[at] ??= new ColumnProfile(reading)).see(cells[at] ?? '', line, meaning),
      ),
    store({ line, cells }) {
      const width = Math.max(profiles.length, cells.length, layout.header.length);
      if ((allCells += width) > MOST_CELLS) throw new Error(`It has a table of more than ${MOST_CELLS} cells`);
      batch += `,${JSON.stringify([line, cells])}`;
      if (batch.length + (batchCells += width) > BATCH_LENGTH) flush();
    },
  });
  await sheet.read((row) => layout.add(row));
  layout.end();
  flush();
  return { layout, profiles };
}

function columnsOf(header: Cell[], profiles: ColumnProfile[], reading: SheetReading) {
  const taken = new Set<string>();
  return Array.from({ length: Math.max(header.length, profiles.length) }).flatMap((_, index) => {
    const [title, profile] = [String(header[index] ?? ''), profiles[index] ?? new ColumnProfile(reading)];
    if (!title && profile.isEmpty) return [];
    const name = freeName(title, `column_${index + 1}`, taken);
    const decided = profile.decide(name);
    // A sign that the name has lost may be the unit.
    const comment = [/[%#\p{Sc}]/u.test(title) && JSON.stringify(title), decided.comment, decided.doubt?.text];
    const column = { ...decided, name, index, comment: comment.filter(Boolean).join('; ') || undefined };
    if (!decided.dayLiteral) return column;
    const timed = { ...column, name: freeName(`${name} with time`, name, taken) };
    return [{ ...column, type: 'DATE', literal: decided.dayLiteral }, timed];
  });
}
