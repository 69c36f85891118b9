/** Spans are followed this far, so that a short page cannot become a huge text. */
const MAX_COLUMNS = 100;
const AS_ABOVE = '(as above)';

/** Keeps a table's cells in their columns, by filling the places that `rowspan` and `colspan` cover. */
export class TableGrid {
  private row = 0;
  private column = 0;
  private spannedTo = 0;
  /** For each column, the last row that a cell from above covers. */
  private coveredTo: number[] = [];

  /** @param write Starts a cell, with its text if it is only a filler. */
  constructor(private readonly write: (isFirst: boolean, text: string) => void) {}

  /** A span ends with its `thead` or `tbody`. */
  startGroup(): void {
    this.coveredTo = [];
  }

  startRow(): void {
    this.row++;
    this.column = this.spannedTo = 0;
  }

  startCell(rowspan = '1', colspan = '1'): void {
    this.fill();
    this.spannedTo = Math.min(this.column + (parseInt(colspan) || 1), MAX_COLUMNS);
    const lastRow = rowspan === '0' ? Infinity : this.row + (parseInt(rowspan) || 1) - 1;
    for (let column = this.column; column < this.spannedTo; column++) this.coveredTo[column] = lastRow;
    this.write(this.column++ === 0, '');
  }

  /** Writes the covered places that come next. */
  fill(): void {
    for (; (this.coveredTo[this.column] ?? -1) >= this.row; this.column++) {
      this.write(this.column === 0, this.column < this.spannedTo ? '' : AS_ABOVE);
    }
  }
}
