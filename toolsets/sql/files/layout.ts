import { OPENING_ROWS, filledIn, findHeader } from './header.js';
import { meaningOf } from './meaning.js';
import type { SheetReading } from './options.js';
import { MOST_COLUMNS, type Cell, type Remark, type Row } from './sheet.js';
import { Totals, type ReadRow } from './totals.js';

const NOTE = /^([*#†©]|```|(notes?|source)\b)|: /i;
const UNIT = /^([([].+[)\]]|[%\p{Sc}-]|°[CF]|[kmc]?[gm]|m?[sl]|h|pcs|units?|USD|EUR|GBP)$/u;
const MOST_HELD = 50;
const IF_WRONG = 'Set skipRows to the rows that are not data, or to []';
const LIKELY = 'A row was taken for a total, and left out';
const POSSIBLE = 'A row may be a total, and was kept';

/** Tells a sheet's data from its title, header, totals and notes, a row at a time. */
export class Layout {
  header: Cell[] = [];
  /** The header's names, told apart by their groups. */
  names?: Cell[];
  title?: string;
  /** The first of each sort. */
  readonly remarks = new Map<string, Remark>();
  private opening: Row[] = [];
  /** Rows that are notes or totals if no data follows. */
  private held: { row: ReadRow; sort: 'note' | 'astray' | 'sparse' | 'unnamed' | 'dated' }[] = [];
  private lastTotal?: Row;
  private readonly totals = new Totals();
  private width = 0;
  private lastLine = 0;

  constructor(
    private readonly reading: SheetReading,
    private readonly onData: (row: ReadRow) => void,
  ) {}

  add(row: Row): void {
    if (row.cells.every((cell) => cell === '')) return;
    if (row.cells.length > MOST_COLUMNS) throw new Error(`Line ${row.line} has more than ${MOST_COLUMNS} columns`);
    const garbled = row.cells.find((cell) => typeof cell === 'string' && cell.includes('\ufffd'));
    if (garbled) this.remark(row, 'Some text is garbled', "Set encoding, such as 'windows-1252'", garbled);
    const { headerRow } = this.reading;
    if (this.width > 0 || headerRow === 0) this.place(row);
    else if (headerRow === undefined) {
      if (this.opening.push(row) === OPENING_ROWS) this.start();
    } else if (row.line >= headerRow) this.setHeader(row);
  }

  end(): void {
    this.start();
    const hasProse = this.held.some(({ sort }) => sort === 'astray');
    for (const { row, sort } of this.held) {
      if (sort === 'note') this.remark(row, 'Notes below the table were left out');
      else if (sort === 'dated' || (sort === 'unnamed' && row.cells[0] === '')) this.remark(row, LIKELY, IF_WRONG);
      else if (sort === 'unnamed') this.keep(row, POSSIBLE);
      else if (hasProse) this.remark(row, 'Words below the table were taken for notes, and left out', IF_WRONG);
      else this.keep(row);
    }
    // Real subtotals go on to the end.
    if (this.lastTotal && this.totals.count !== this.totals.countAtTotal) this.remark(this.lastTotal, LIKELY, IF_WRONG);
  }

  private start(): void {
    const rows = this.opening.splice(0);
    const found = findHeader(rows);
    if (!found) return;
    for (const remark of found.remarks) this.remarks.set(remark.text, remark);
    this.setHeader(found.header);
    [this.names, this.title] = [found.names, found.title];
    for (const row of rows) if (row.line > found.header.line) this.place(row);
  }

  private setHeader(row: Row): void {
    this.header = row.cells;
    this.width = filledIn(row).length;
    this.lastLine = row.line;
  }

  private place({ line, cells }: Row): void {
    const row = { line, cells, meanings: cells.map(meaningOf) };
    const { skipRows } = this.reading;
    if (skipRows) {
      if (!skipRows.includes(line)) this.keep(row);
      return;
    }
    const sort = this.sortOfWords(row);
    const isSetOff = this.lastLine > 0 && line > this.lastLine + 1;
    this.lastLine = line;
    if (this.width > 1 && this.header.every((name, index) => name === (cells[index] ?? '')))
      this.remark(row, 'A repeat of the header was left out');
    else if (sort === 'units') this.remark(row, 'A row of units was left out', undefined, filledIn(row).join());
    else if (sort && this.held.length < MOST_HELD) this.held.push({ row, sort });
    else this.placeFigures(row, isSetOff);
  }

  /** For a row with only words: those that are `astray` are in a column of numbers. */
  private sortOfWords(row: ReadRow): 'units' | 'note' | 'astray' | 'sparse' | undefined {
    if (this.width < 2 || row.meanings.some(({ kind }) => kind !== 'text' && kind !== 'missing')) return undefined;
    const words = filledIn(row).map(String);
    const [first = ''] = words;
    const isSetOff = row.line > this.lastLine + 1 || this.held.at(-1)?.sort === 'note';
    if (this.totals.count === 0 && words.every((word) => UNIT.test(word))) return 'units';
    if (words.length === 1 && (NOTE.test(first) || (isSetOff && first.includes(' ')))) return 'note';
    if (words.length * 2 > this.width) return undefined;
    return row.meanings.some(({ kind }, at) => kind === 'text' && this.totals.hasNumbers(at)) ? 'astray' : 'sparse';
  }

  private placeFigures(row: ReadRow, isSetOff: boolean): void {
    for (const held of this.held.splice(0)) this.keep(held.row, held.sort === 'dated' ? POSSIBLE : undefined);
    const verdict = this.totals.judge(row, filledIn(row).length < this.width, isSetOff);
    if (verdict === 'total') {
      // What follows a total is set off from the data, as if by an empty row.
      [this.lastLine, this.lastTotal] = [0, row];
      this.remark(row, 'Rows of totals were left out');
    } else if (verdict === 'likely') this.remark(row, LIKELY, IF_WRONG);
    else if (verdict === 'unnamed' || verdict === 'dated') this.held.push({ row, sort: verdict });
    else if (verdict === 'possible') this.keep(row, POSSIBLE);
    else this.keep(row, verdict && 'A row is named like a total but is not the sum of those above, and was kept');
  }

  private keep(row: ReadRow, doubt?: string): void {
    if (doubt) this.remark(row, doubt, IF_WRONG);
    const extra = this.width > 0 && row.cells.find((cell, index) => index >= this.header.length && cell !== '');
    if (extra || extra === 0) {
      const remedy = 'Name the column, quote the value, or set delimiter or headerRow';
      this.remark(row, 'A row is longer than the header, so its values may be in the wrong columns', remedy, extra);
    }
    this.totals.add(row);
    this.onData(row);
  }

  private remark(row: Row, text: string, remedy?: string, value = filledIn(row)[0]): void {
    if (!this.remarks.has(text)) this.remarks.set(text, { line: row.line, value, text, remedy });
  }
}
