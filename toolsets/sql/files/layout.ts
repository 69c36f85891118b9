import { OPENING_ROWS, filledIn, findHeader } from './header.js';
import { meaningOf, type Meaning } from './meaning.js';
import type { SheetReading } from './options.js';
import { MOST_COLUMNS, type Cell, type Remark, type Row } from './sheet.js';

const TOTAL =
  /^((grand|sub)[ -]?)?(total[es]?|totaal|sum|summe|somme|suma|(gesamt|zwischen)(summe)?|итого|合计|合計)(?![\p{L}-])|\s(sub)?total:?$/iu;
const STATISTIC = /^(average|mean|median|count|min|max)(imum)?:?$/i;
const NOTE = /^([*#†©]|```|(notes?|source)\b)|: /i;
const MOST_HELD = 50;
const IF_WRONG = 'Set skipRows to the rows that are not data, or to []';

interface ReadRow extends Row {
  meanings: Meaning[];
}

/** Tells a sheet's data from its title, header, totals and notes, a row at a time. */
export class Layout {
  header?: Cell[];
  /** The first of each sort. */
  readonly remarks = new Map<string, Remark>();
  private opening: Row[] = [];
  /** Rows that are notes or totals if no data follows. */
  private held: { row: ReadRow; sort: 'note' | 'total' }[] = [];
  /** Two for each column, one under each decimal mark. */
  private readonly sums: number[] = [];
  private sumsAtTotal: number[] = [];
  private width = 0;
  private count = 0;
  private lastLine = 0;

  constructor(
    private readonly reading: SheetReading,
    private readonly onData: (row: ReadRow) => void,
  ) {
    if (reading.headerRow === 0) this.header = [];
  }

  add(row: Row): void {
    if (row.cells.every((cell) => cell === '')) return;
    if (row.cells.length > MOST_COLUMNS) throw new Error(`Line ${row.line} has more than ${MOST_COLUMNS} columns`);
    const garbled = row.cells.find((cell) => typeof cell === 'string' && cell.includes('\ufffd'));
    if (garbled) this.remark(row, 'Some text is garbled', "Set encoding, such as 'windows-1252'", garbled);
    const { headerRow } = this.reading;
    if (this.header) this.place(row);
    else if (headerRow === undefined) {
      if (this.opening.push(row) === OPENING_ROWS) this.start();
    } else if (row.line >= headerRow) this.setHeader(row);
  }

  end(): void {
    if (this.opening.length > 0) this.start();
    for (const { row, sort } of this.held) {
      if (sort === 'note') this.remark(row, 'Notes below the table were left out');
      else if (row.cells[0] === '') this.remark(row, 'A last row that sums the others was left out', IF_WRONG);
      else this.keep(row, 'The last row may be a total, and was kept');
    }
  }

  private start(): void {
    const { header, remarks } = findHeader(this.opening);
    for (const remark of remarks) this.remarks.set(remark.text, remark);
    this.setHeader(header);
    for (const row of this.opening.splice(0)) if (row.line > header.line) this.place(row);
  }

  private setHeader(row: Row): void {
    this.header = row.cells;
    this.width = filledIn(row).length;
    this.lastLine = row.line;
  }

  private place({ line, cells }: Row): void {
    const row = { line, cells, meanings: cells.map(meaningOf) };
    const { skipRows } = this.reading;
    if (skipRows) return skipRows.includes(line) ? undefined : this.keep(row);
    const isSetOff = line > this.lastLine + 1 || this.held.length > 0;
    this.lastLine = line;
    if (this.width > 1 && this.header!.every((name, index) => name === (cells[index] ?? '')))
      return this.remark(row, 'A repeat of the header was left out');

    const first = cells.findIndex((cell) => cell !== '');
    const label = row.meanings[first]!.kind === 'text' ? String(cells[first]) : '';
    const isAlone = label && this.width > 1 && filledIn(row).length === 1;
    if (isAlone && (NOTE.test(label) || (isSetOff && label.includes(' '))) && this.held.length < MOST_HELD)
      return void this.held.push({ row, sort: 'note' });
    for (const { row: earlier } of this.held.splice(0)) this.keep(earlier);

    const numbers = [...cells.keys()].filter((index) => row.meanings[index]!.kind === 'number');
    const isSum = (index: number) => this.isSum(row, index);
    const isNamedTotal = TOTAL.test(label);
    const hasNoResults = numbers.length === 0 && row.meanings.some(({ kind }) => kind === 'error');
    const isStatistic = STATISTIC.test(label);
    if ((isNamedTotal && (numbers.some(isSum) || hasNoResults)) || (isStatistic && this.sumsAtTotal.length > 0)) {
      this.sumsAtTotal = [...this.sums];
      // What follows a total is set off from the data, as if by an empty row.
      this.lastLine = 0;
      this.remark(row, 'Rows of totals were left out');
    } else if ((isNamedTotal || isStatistic) && numbers.length > 0) {
      this.keep(row, 'A row is named like a total but is not the sum of those above, and was kept');
    } else if (this.count > 1 && (label || first > 0) && numbers.length > 0 && numbers.every(isSum)) {
      this.held.push({ row, sort: 'total' });
    } else this.keep(row);
  }

  /** Whether a cell is the sum of its column, or of the part since the last total, give or take rounding. */
  private isSum({ meanings }: ReadRow, column: number): boolean {
    return meanings[column]!.values.some((value, mark) => {
      const sum = this.sums[column * 2 + mark] ?? 0;
      const isNear = (other: number) => Math.abs(other - Number(value)) <= Math.min(0.5, Math.abs(other) / 1000);
      return sum !== 0 && (isNear(sum) || isNear(sum - (this.sumsAtTotal[column * 2 + mark] ?? 0)));
    });
  }

  private keep(row: ReadRow, doubt?: string): void {
    if (doubt) this.remark(row, doubt, IF_WRONG);
    const extra = this.width > 0 && row.cells.find((cell, index) => index >= this.header!.length && cell !== '');
    if (extra || extra === 0) {
      const remedy = 'Name the column, quote the value, or set delimiter or headerRow';
      this.remark(row, 'A row is longer than the header, so its values may be in the wrong columns', remedy, extra);
    }
    row.meanings.forEach(({ kind, values }, column) => {
      if (kind !== 'number') return;
      for (let mark = 0, at = column * 2; mark < 2; mark++, at++)
        this.sums[at] = (this.sums[at] ?? 0) + Number(values[mark] ?? 0);
    });
    this.count++;
    this.onData(row);
  }

  private remark(row: Row, text: string, remedy?: string, value = filledIn(row)[0]): void {
    if (!this.remarks.has(text)) this.remarks.set(text, { line: row.line, value, text, remedy });
  }
}
