import { meaningOf } from './meaning.js';
import type { Cell, Remark, Row } from './sheet.js';

/** The rows among which the header is looked for. */
export const OPENING_ROWS = 50;

export const filledIn = ({ cells }: Row): Cell[] => cells.filter((cell) => cell !== '');

/** A year is as likely to be a column's name. */
const isValue = (cell: Cell) => /number|date|code/.test(meaningOf(cell).kind) && !/^(19|20)\d\d$/.test(String(cell));

/** Finds the row of column names among the first rows that are not empty. */
export function findHeader(rows: Row[]): { header: Row; remarks: Remark[] } {
  const sizes = rows.map((row) => filledIn(row).length);
  const hasValues = rows.map(({ cells }) => cells.some(isValue));
  const isOverValues = (at: number) => !hasValues[at] && hasValues[at + 1];
  const isAfterGap = (at: number) => at > 0 && rows[at]!.line > rows[at - 1]!.line + 1;

  // A title fills one cell. Details of an export and names of groups fill more, but fewer than the header does.
  let at = sizes.findIndex((size) => size > 1);
  if (at < 0 || (at > 1 && !isAfterGap(at) && hasValues[at])) at = 0;
  for (let next = at + 1; next < rows.length && sizes[at]! < Math.max(3, ...sizes); next++) {
    const [size, nextSize] = [sizes[at]!, sizes[next]!];
    const isSetOff = isAfterGap(next) && !hasValues[next];
    if (nextSize > size && (isSetOff || isOverValues(next) || (nextSize > size * 2 && !hasValues[next]))) at = next;
    else if (nextSize === size && isSetOff && isOverValues(next) && hasValues[at]) at = next;
    else if (nextSize > Math.max(size, 2) || (size > 2 && nextSize === size)) break;
  }

  const header = rows[at]!;
  const remarks: Remark[] = [];
  const remedy = 'If that is wrong, set headerRow';
  if (at > 0) {
    const mayBeData = sizes.slice(0, at).filter((size) => size > sizes[at]! / 2).length > 1;
    const text = `The rows above line ${header.line} were taken for a title, and left out`;
    remarks.push({ line: rows[0]!.line, value: filledIn(rows[0]!)[0], text, remedy: mayBeData ? remedy : undefined });
  }
  const value = header.cells.find(isValue);
  if (value !== undefined) {
    const text = 'A row with values was taken for the header';
    remarks.push({ line: header.line, value, text, remedy: `${remedy}, to 0 if there is none` });
  }
  return { header, remarks };
}
