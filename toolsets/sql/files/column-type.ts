import type { Cell, Remark } from './sheet.js';

export interface ColumnType {
  type: string;
  comment?: string;
  doubt?: Remark;
  /** Whether it holds numbers or dates that had to be left as text. */
  isUnread?: boolean;
  /** For a column of words, why it has no sum. */
  wordy?: Remark;
  /** A cell as an SQL literal. */
  literal: (cell: Cell) => string;
  /** For dates of which few have a time: the day alone. */
  dayLiteral?: (cell: Cell) => string;
}
