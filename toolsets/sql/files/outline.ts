import type { ReadRow, Remark, Row } from './sheet.js';

/** A pivot table's labels are in its first columns. */
const LABEL_COLUMNS = 4;
const MOST_LABELS = 1_000;

/** Finds the columns that, as in a pivot table, name a group in its first row only. */
export class Outline {
  /** Those where a subtotal bears the group's name, which leaves no doubt. */
  readonly grouped = new Set<number>();
  readonly #labels: string[] = [];
  #above: Row['cells'] = [];
  /** The first column's labels, for as long as each is new. */
  #distinct: Set<string> | undefined = new Set();
  #blanks = 0;
  #firstBlank?: number;

  add(row: Row): void {
    for (let at = 0; at < LABEL_COLUMNS; at++) {
      const [cell, label] = [row.cells[at], this.#labels[at]];
      if (!cell || typeof cell !== 'string') continue;
      if (this.#above[at] === '' && cell.replace(/^total | (sub)?total$/i, '') === label && cell !== label)
        this.grouped.add(at);
      this.#labels[at] = cell;
    }
    this.#above = row.cells;
  }

  /** Takes a row of data. */
  see(row: ReadRow): void {
    const [labels, label] = [this.#distinct, String(row.cells[0])];
    if (!labels) return;
    if (label === '' && labels.size > 0) {
      this.#blanks++;
      this.#firstBlank ??= row.line;
    } else if (row.meanings[0]?.kind !== 'text' || labels.has(label) || labels.size === MOST_LABELS) {
      this.#distinct = undefined;
    } else labels.add(label);
  }

  /** For a first column that has this look, though no subtotal confirms it. */
  get doubt(): Remark | undefined {
    const [groups, line] = [this.#distinct?.size ?? 0, this.#firstBlank];
    if (!line || groups < 2 || this.#blanks < groups || this.grouped.has(0)) return undefined;
    const text = 'may name each group in its first row only';
    return { line, value: '', text, remedy: 'Fill in its empty cells, or set textColumns' };
  }
}
