import { OPENING_ROWS, filledIn, findHeader } from './header.js';
import { meaningOf } from './meaning.js';
import type { SheetReading } from './options.js';
import { Outline } from './outline.js';
import { MOST_COLUMNS, type Cell, type ReadRow, type Remark, type Row } from './sheet.js';
import { Totals, type Verdict } from './totals.js';

const NOTE = /^([*#†©]|```|(notes?|source)\b)|: /i;
const UNIT = /^([([].+[)\]]|[%\p{Sc}-]|°[CF]|[kmc]?[gm]|m?[sl]|h|pcs|units?|USD|EUR|GBP)$/u;
const MOST_HELD = 50;
const IF_WRONG = 'Set skipRows to the rows that are not data, or to []';
const MOST_LINES = 10;
const VERDICTS = {
  total: 'A row of totals was left out',
  likely: 'A row was taken for a total, and left out',
  possible: 'A row may be a total, and was kept',
  named: 'A row is named like a total but is not the sum of those above, and was kept',
};

/** Takes a table's rows. */
export interface Rows {
  /** In their order, with those that may yet be left out. */
  store(row: Row): void;
  /** Once it is known to be data. */
  see(row: ReadRow): void;
}

/** Tells a sheet's data from its title, header, totals and notes, a row at a time. */
export class Layout {
  header: Cell[] = [];
  /** The header's names, told apart by their groups. */
  names?: Cell[];
  title?: string;
  /** The first of each sort. */
  readonly remarks = new Map<string, Remark>();
  /** The lines that were stored, and then found to be totals. */
  readonly leftOut = new Set<number>();
  readonly outline = new Outline();
  #opening: Row[] = [];
  /** Rows that are notes if no data follows. */
  #held: { row: ReadRow; sort: 'note' | 'astray' | 'sparse' }[] = [];
  readonly #totals = new Totals({
    header: () => this.header,
    doubt: (row, verdict, word) => this.#judged(row, verdict, word),
    settle: (row, verdict, word) => {
      if (verdict) this.#judged(row, verdict, word);
      if (verdict === 'total' || verdict === 'likely') this.leftOut.add(row.line);
      else this.#see(row);
    },
  });
  #hasRows = false;
  #width = 0;
  #lastLine = 0;

  constructor(
    private readonly reading: SheetReading,
    private readonly rows: Rows,
  ) {}

  add(row: Row): void {
    if (row.cells.every((cell) => cell === '')) return;
    if (row.cells.length > MOST_COLUMNS) throw new Error(`Line ${row.line} has more than ${MOST_COLUMNS} columns`);
    const garbled = row.cells.find((cell) => typeof cell === 'string' && cell.includes('\ufffd'));
    if (garbled) this.#remark(row, 'Some text is garbled', "Set encoding, such as 'windows-1252'", garbled);
    if (row.stray)
      this.#remark(row, 'A quoted cell holds lines that look like rows', 'Set quotes to false or true', row.stray);
    const { headerRow } = this.reading;
    if (this.#width > 0 || headerRow === 0) this.#place(row);
    else if (headerRow === undefined) {
      if (this.#opening.push(row) === OPENING_ROWS) this.#start();
    } else if (row.line >= headerRow) this.#setHeader(row);
  }

  end(): void {
    this.#start();
    const hasProse = this.#held.some(({ sort }) => sort === 'astray');
    for (const { row, sort } of this.#held) {
      if (sort === 'note') this.#remark(row, 'Notes below the table were left out');
      else if (hasProse) this.#remark(row, 'Words below the table were taken for notes, and left out', IF_WRONG);
      else this.#keep(row);
    }
    this.#totals.end();
  }

  #start(): void {
    const rows = this.#opening.splice(0);
    const found = findHeader(rows);
    if (!found) return;
    for (const remark of found.remarks) this.remarks.set(remark.text, remark);
    this.#setHeader(found.header);
    [this.names, this.title] = [found.names, found.title];
    for (const row of rows) if (row.line > found.header.line) this.#place(row);
  }

  #setHeader(row: Row): void {
    this.header = row.cells;
    this.#width = filledIn(row).length;
    this.#lastLine = row.line;
  }

  #place({ line, cells }: Row): void {
    const row = { line, cells, meanings: cells.map(meaningOf) };
    const { skipRows } = this.reading;
    if (skipRows) {
      if (!skipRows.includes(line)) this.#keep(row);
      return;
    }
    const sort = this.#sortOfWords(row);
    const isSetOff = this.#lastLine > 0 && line > this.#lastLine + 1;
    this.#lastLine = line;
    if (this.#width > 1 && this.header.every((name, index) => name === (cells[index] ?? '')))
      this.#remark(row, 'A repeat of the header was left out');
    else if (sort === 'units') this.#remark(row, 'A row of units was left out', undefined, filledIn(row).join());
    else if (sort && this.#held.length < MOST_HELD) this.#held.push({ row, sort });
    else this.#placeFigures(row, isSetOff);
  }

  /** For a row with only words: those that are `astray` are in a column of numbers. */
  #sortOfWords(row: ReadRow): 'units' | 'note' | 'astray' | 'sparse' | undefined {
    if (this.#width < 2 || row.meanings.some(({ kind }) => kind !== 'text' && kind !== 'missing')) return undefined;
    const words = filledIn(row).map(String);
    const [first = ''] = words;
    // What follows a total is set off from the data, as if by an empty row.
    const isSetOff = row.line > this.#lastLine + 1 || this.#held.at(-1)?.sort === 'note' || this.#totals.isAfterTotal;
    if (!this.#hasRows && words.every((word) => UNIT.test(word))) return 'units';
    if (words.length === 1 && (NOTE.test(first) || (isSetOff && first.includes(' ')))) return 'note';
    if (words.length * 2 > this.#width) return undefined;
    return row.meanings.some(({ kind }, at) => kind === 'text' && this.#totals.sums.has(at)) ? 'astray' : 'sparse';
  }

  #placeFigures(row: ReadRow, isSetOff: boolean): void {
    for (const held of this.#held.splice(0)) this.#keep(held.row);
    this.outline.add(row);
    if (this.#totals.add(row, isSetOff)) this.rows.store(row);
    else this.#keep(row);
  }

  #judged(row: ReadRow, verdict: Verdict, word?: Cell): void {
    const label = word ?? row.cells.find((_, at) => row.meanings[at]?.kind === 'text');
    this.#remark(row, VERDICTS[verdict], verdict === 'total' ? undefined : IF_WRONG, label);
  }

  #keep(row: ReadRow): void {
    this.#hasRows = true;
    this.rows.store(row);
    this.#see(row);
  }

  #see(row: ReadRow): void {
    const extra = this.#width > 0 && row.cells.find((cell, index) => index >= this.header.length && cell !== '');
    if (extra || extra === 0) {
      const remedy = 'Name the column, quote the value, or set delimiter or headerRow';
      this.#remark(row, 'A row is longer than the header, so its values may be in the wrong columns', remedy, extra);
    }
    this.outline.see(row);
    this.rows.see(row);
  }

  #remark(row: Row, text: string, remedy?: string, value = filledIn(row)[0]): void {
    const { line } = row;
    const first = this.remarks.get(text);
    if (!first) this.remarks.set(text, { line, value, text, remedy });
    else if (line !== first.line && !first.others?.lines.includes(line)) {
      const others = (first.others ??= { lines: [], more: 0 });
      if (others.lines.length < MOST_LINES) others.lines.push(line);
      else others.more++;
    }
  }
}
