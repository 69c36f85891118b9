import { meaningOf } from './meaning.js';
import type { Cell, Remark, Row } from './sheet.js';

/** The rows among which the header is looked for. */
export const OPENING_ROWS = 50;

/** More rows of details than this above a header may be a table of their own. */
const MOST_DETAILS = 5;

export const filledIn = ({ cells }: Row): Cell[] => cells.filter((cell) => cell !== '');

const COMMON_NAME =
  /name|^nom|title|type|categor|status|descri|question|word|term|item|product|city|country|note|^id$|code|key|名/i;

const kindOf = (cell: Cell = '') => meaningOf(cell).kind;

/** A year or a month is as likely to be a column's name. */
const isValue = (cell: Cell) =>
  /number|date|code/.test(kindOf(cell)) && !/^((19|20)\d\d|\p{L}+\W+\d+)$/u.test(String(cell));

/** Dates over numbers are names too, as the months of a budget are. */
function valueIn({ cells }: Row, below?: Row): Cell | undefined {
  const periods = cells.filter((cell, at) => kindOf(cell) === 'date' && kindOf(below?.cells[at]) !== 'date');
  return cells.find((cell) => isValue(cell) && !(periods.length > 1 && periods.includes(cell)));
}

const shapeOf = (cell: Cell) => [/^\p{Lu}/u, /\p{Ll}/u, /[\d@]/].map((it) => it.test(String(cell))).join();

/** Whether a cell is a common name, is over values, is written unlike all those below it, or is none of their few. */
const standsOut = (name: Cell, below: Cell[]) =>
  kindOf(name) !== 'missing' &&
  (COMMON_NAME.test(String(name)) ||
    below.some((cell) => !/text|missing/.test(kindOf(cell))) ||
    (below.length > 0 && !below.map(shapeOf).includes(shapeOf(name))) ||
    (new Set(below).size * 3 < below.length && !below.includes(name)));

/** A name that repeats gains that of its group, which is written once, over the group's first column. */
function namesOf({ cells }: Row, groups?: Row): Cell[] {
  if (!groups || filledIn(groups).length < 2) return cells;
  let group: Cell = '';
  return cells.map((name, at) => {
    group = groups.cells[at] || group;
    return name !== '' && cells.indexOf(name) !== cells.lastIndexOf(name) ? `${name} ${group}` : name;
  });
}

/** Finds the row of column names among the first rows that are not empty. */
export function findHeader(
  opening: Row[],
): { header: Row; names: Cell[]; title: string; remarks: Remark[] } | undefined {
  const rows = opening.map((row, at) => ({
    ...row,
    size: filledIn(row).length,
    value: valueIn(row, opening[at + 1]),
    isAfterGap: row.line > (opening[at - 1]?.line ?? Infinity) + 1,
  }));
  const [top] = rows;
  if (!top) return undefined;
  const widest = Math.max(3, ...rows.map(({ size }) => size));

  // A title fills one cell. Details of an export and names of groups fill more, but fewer than the header does.
  let header = rows.find(({ size }) => size > 1) ?? top;
  if (rows.indexOf(header) > 1 && !header.isAfterGap && header.value !== undefined) {
    // A report may name only its column of figures.
    header = rows.slice(0, rows.indexOf(header)).find((row) => row.isAfterGap && row.cells[0] === '') ?? top;
  }
  for (const [at, row] of rows.entries()) {
    if (row.line <= header.line || header.size === widest) continue;
    const isOverValues = rows[at + 1]?.value !== undefined;
    const isLikelier =
      row.size > header.size
        ? row.isAfterGap || isOverValues || row.size > header.size * 2
        : row.size === header.size && row.isAfterGap && isOverValues && header.value !== undefined;
    if (isLikelier && row.value === undefined) header = row;
    else if (row.size > Math.max(2, widest / 2) && row.size >= header.size) break;
  }

  const { line, size, value } = header;
  const remarks: Remark[] = [];
  if (header !== top) {
    const details = rows.filter((row) => row.line < line && row.size > 1);
    const mayBeData = details.length > MOST_DETAILS || details.some((row) => row.size >= size);
    const text = `The rows above line ${line} were taken for a title, and left out`;
    remarks.push({
      line: top.line,
      value: filledIn(top)[0],
      text,
      remedy: mayBeData ? 'If that is wrong, set headerRow' : undefined,
    });
  }
  const below = rows.filter((row) => row.line > line);
  const columnAt = (at: number) => below.map(({ cells }) => cells[at] ?? '').filter((cell) => cell !== '');
  const isLikeData = below.length > 0 && !header.cells.some((name, at) => standsOut(name, columnAt(at)));
  if (value !== undefined || isLikeData) {
    const text = 'A row that looks like data was taken for the header';
    remarks.push({ line, value: value ?? filledIn(header)[0], text, remedy: 'Set headerRow, to 0 if there is none' });
  }
  const above = rows.filter((row) => row.line < line);
  const title = above.flatMap((row) => (row.size === 1 ? filledIn(row) : [])).join(' / ');
  return { header, names: namesOf(header, header.isAfterGap ? undefined : above.at(-1)), title, remarks };
}
