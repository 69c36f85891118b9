/** A number is one that a workbook stores as such. An empty cell is `''`. */
export type Cell = string | number;

/** A `code` is digits that a number would spoil; an `error` is a formula's. */
export type Kind = 'number' | 'date' | 'time' | 'boolean' | 'code' | 'text' | 'missing' | 'error';

export interface Meaning {
  kind: Kind;
  /** Its value under each decimal mark, or each order of a date, where it has one. */
  values: (Cell | undefined)[];
  unit?: string;
  /** Of a date with a time: its offset, or `''`. */
  zone?: string;
}

export interface Row {
  line: number;
  cells: Cell[];
  /** A quoted cell whose lines may be rows of their own. */
  stray?: string;
}

export interface ReadRow extends Row {
  meanings: Meaning[];
}

/** A text file, or one sheet of a workbook. */
export interface Sheet {
  name?: string;
  read(onRow: (row: Row) => void): Promise<void>;
  /** Once it is read: the last line of each cell that is merged downwards, by `line:column`. */
  merged?: Map<string, number>;
}

/** Something that a reader of the table should know. Its value is apart, since not every model may be shown one. */
export interface Remark {
  text: string;
  line: number;
  value?: Cell;
  /** The first few other lines of which the same is true, and the number of the rest. */
  others?: { lines: number[]; more: number };
  /** The setting that settles it, or what else to do. A remark that has one is a doubt, and goes with each result. */
  remedy?: string;
}

/** SQLite's own limit. */
export const MOST_COLUMNS = 2_000;

export const MOST_ROW_LENGTH = 2 ** 20;

/** Stands for a formula that was saved without its result. */
export const UNCALCULATED = '#UNCALCULATED!';

/** Without the differences that nobody can see. */
export const tidy = (text: string): string =>
  (/[^ -~]/.test(text)
    ? text
        .normalize()
        .replace(/\r\n?/g, '\n')
        .replace(/[\u00a0\u202f]/g, ' ')
        .replace(/[\0\u200b\ufeff]/g, '')
    : text
  ).trim();

/** A name that needs no quotes, and is not among those `taken`, which it joins. */
export function freeName(text: string, fallback: string, taken: Set<string>): string {
  const words = text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu);
  const base = (words?.join('_').slice(0, 64) ?? fallback).replace(/^(?=\d|sqlite_)/, '_');
  let name = base;
  for (let copy = 2; taken.has(name); copy++) name = `${base}_${copy}`;
  taken.add(name);
  return name;
}
