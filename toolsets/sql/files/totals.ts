import type { Cell, ReadRow } from './sheet.js';
import { Sums, isFigure, type Match } from './sums.js';

const WORD =
  '((grand|sub)[ -]?)?(total( général)?|total[est]|totaal|sum|summe|somme|suma|(gesamt|zwischen)(summe|ergebnis)?|razem|итого|[合总]计|合計)';
const TOTAL = new RegExp(String.raw`^${WORD}(?![\p{L}-]):?|\s(sub)?total:?$`, 'iu');
/** No firm is called so. */
const SUBTOTAL = /(sub|grand)[ -]?total|zwischensumme/i;
const BALANCE = /^((opening|closing|beginning|ending) balance|balance (brought|carried|[bc]\/))/i;
const STATISTIC = /^(average|mean|median|count|minimum|maximum):?$/i;
/** These are people's names too. */
const EXTREME = /^(min|max):?$/i;
/** In the first or last row, these stand for all the others, though maybe not as their sum. */
const OVERALL = /^(all|overall|net (income|profit|loss))$/i;

const MOST_SUSPECTS = 50;
const MOST_NAMES = 1_000;

/** A `total` is left out, and so is a `likely` one, with a doubt. A `possible` or `named` one is kept, with a doubt. */
export type Verdict = 'total' | 'likely' | 'possible' | 'named';

/** Gives the verdict on a suspect once more of the table is known. Without one it is data. */
type Decide = (previous?: Verdict) => Verdict | undefined;

/** The table whose rows are judged. */
export interface Judged {
  header(): Cell[];
  doubt(row: ReadRow, verdict: Verdict, word?: Cell): void;
  settle(row: ReadRow, verdict?: Verdict, word?: Cell): void;
}

const wordIn = ({ cells, meanings }: ReadRow, words?: RegExp) =>
  cells.find((cell, at) => meanings[at]?.kind === 'text' && (words?.test(cell as string) ?? true)) as
    string | undefined;
const isDated = ({ meanings }: ReadRow) => meanings.some(({ kind }) => kind === 'date');

/** Tells totals from data. Neither a name nor a sum is enough to leave a row out, since data has both by chance. */
export class Totals {
  readonly sums = new Sums();
  readonly #suspects: [ReadRow, Decide, word?: Cell][] = [];
  /** For each column, the rows of data that fill it. */
  readonly #filled: number[] = [];
  #dated = 0;
  /** The suspects that are sums of several rows, with a name and without. */
  #named = 0;
  #unnamed = 0;
  /** Names like a total's on rows that are no sum, such as that of a shop. */
  readonly #names = new Set<string>();
  #first?: ReadRow;
  #last?: ReadRow;
  /** A row after a gap that lacks what all those above it have, and their number. */
  #trailer?: [ReadRow, number];
  #isOver = false;
  /** The number of rows of data above the last suspect that is sure to be a total if it ends the table. */
  #countAtTotal?: number;

  constructor(private readonly table: Judged) {}

  /** Whether the row is a suspect, which is settled later. */
  add(row: ReadRow, isSetOff: boolean): boolean {
    if (!row.meanings.some((meaning) => isFigure(meaning) || meaning.kind === 'error')) return false;
    const word = wordIn(row, TOTAL) ?? wordIn(row, BALANCE) ?? this.#statisticIn(row);
    const decide = word === undefined ? this.#suspectUnnamed(row, isSetOff) : this.#suspectNamed(row, word);
    this.sums.add(row, !!decide);
    if (decide) {
      if (this.#suspects.length === MOST_SUSPECTS) this.#settle();
      this.#suspects.push([row, decide, word]);
      return true;
    }
    row.cells.forEach((cell, at) => (this.#filled[at] = (this.#filled[at] ?? 0) + Number(cell !== '')));
    if (isDated(row)) this.#dated++;
    this.#first ??= row;
    this.#last = row;
    return false;
  }

  end(): void {
    const [{ sums, table }, trailer] = [this, this.#trailer];
    this.#isOver = true;
    this.#settle();
    if (trailer && this.#filled.includes(trailer[1])) table.doubt(trailer[0], 'possible');
    for (const row of [this.#first, this.#last]) {
      if (!row || sums.count < 3) continue;
      const { isWhole, isSum, isTelling } = sums.match(row, true);
      const label = wordIn(row) ?? '';
      const isMarked = label ? /^all /i.test(label) : !isDated(row) && this.#hasGap(row, 1);
      const isTotal = (isSum && isMarked) || (isTelling && ((isWhole && label !== '') || this.#hasGap(row, 1)));
      if (isTotal || (OVERALL.test(label) && !isDated(row))) table.doubt(row, 'possible');
    }
  }

  get isAfterTotal(): boolean {
    return this.sums.count === this.#countAtTotal;
  }

  get #isAfterSuspect(): boolean {
    return this.sums.count === this.sums.countAtSuspect;
  }

  #settle(): void {
    let verdict: Verdict | undefined;
    for (const [row, decide, word] of this.#suspects.splice(0))
      this.table.settle(row, (verdict = decide(verdict)), word);
  }

  /** Whether a row leaves empty a column that all the rows of data fill, apart from itself if it is one. */
  #hasGap({ cells }: ReadRow, itself = 0): boolean {
    return this.#filled.some(
      (count, at) => count > 0 && count === this.sums.count - itself && (cells[at] ?? '') === '',
    );
  }

  #statisticIn({ cells }: ReadRow): string | undefined {
    const label = cells.find(Boolean);
    const isOne = typeof label === 'string' && (STATISTIC.test(label) || (this.isAfterTotal && EXTREME.test(label)));
    return isOne ? label : undefined;
  }

  #suspectUnnamed(row: ReadRow, isSetOff: boolean): Decide | undefined {
    if (!this.#hasGap(row)) return undefined;
    const { count } = this.sums;
    const { isWhole, isSum, isTelling } = this.sums.match(row);
    if (!isWhole || !isSum) {
      if (isSetOff) this.#trailer = [row, count];
      return undefined;
    }
    this.#unnamed++;
    const isBlank = !wordIn(row) && !isDated(row);
    return () => {
      const isLast = this.#isOver && count === this.sums.count;
      if (!this.#hasGap(row)) return isTelling && isLast ? 'possible' : undefined;
      if (isBlank && isTelling && isLast) return 'likely';
      return isBlank || isTelling || (this.#unnamed > 1 && this.#isAfterSuspect) ? 'possible' : undefined;
    };
  }

  #suspectNamed(row: ReadRow, word: string): Decide | undefined {
    const { cells, meanings } = row;
    const header = this.table.header();
    if (BALANCE.test(word)) {
      // In a column of running balances it adds to no sum.
      const adds = meanings.some((meaning, at) => isFigure(meaning) && !/bal|saldo/i.test(String(header[at])));
      if (!isDated(row)) return () => (this.#dated > 0 && this.#dated === this.sums.count ? 'likely' : 'possible');
      if (adds) this.table.doubt(row, 'possible', word);
      return undefined;
    }
    if (!TOTAL.test(word) && this.isAfterTotal)
      return (previous) => (previous === 'total' && STATISTIC.test(word) ? previous : 'possible');

    const above = this.#last?.cells ?? [];
    // `Total`, `Total sales` under Sales, and `North Total` below North, but not `Total Gym`, unless among dates.
    const subject = word.replace(TOTAL, '').trim().toLowerCase();
    const isPlain =
      SUBTOTAL.test(word) ||
      this.#last?.meanings[cells.indexOf(word)]?.kind === 'date' ||
      ['', ...header, ...above].some((it) => String(it).toLowerCase() === subject);
    const hasGap = this.#hasGap(row);
    const hasOwnWords = meanings.some(({ kind }, at) => kind === 'text' && ![word, above[at]].includes(cells[at]));
    const isLikeData = !SUBTOTAL.test(word) && (isDated(row) || (hasOwnWords && !hasGap));
    const match = this.sums.match(row);
    const isZero = meanings.every((meaning) => !isFigure(meaning) || !meaning.values.some(Boolean));
    // Some of a total's figures may be means. With no figure at all, it has formulas that lack their results.
    const addsUp = isZero
      ? isPlain && !isLikeData && (match.isWhole || !meanings.some(isFigure))
      : match.isWhole || match.isTelling || (match.isSum && (hasGap || (isPlain && !isLikeData)));
    if (addsUp) return this.#suspectSum(row, word, match, isPlain, isLikeData);
    if (this.#names.size < MOST_NAMES) this.#names.add(word);
    if (!isZero && !(isLikeData && (isDated(row) || !isPlain))) this.table.doubt(row, 'named', word);
    return undefined;
  }

  #suspectSum(row: ReadRow, word: string, match: Match, isPlain: boolean, isLikeData: boolean): Decide {
    if (match.isSum && !isLikeData) this.#named++;
    if (!isLikeData && (isPlain || match.isTelling)) this.#countAtTotal = this.sums.count;
    return () => {
      if (isLikeData) return this.#names.has(word) ? undefined : 'possible';
      if (SUBTOTAL.test(word) || (isPlain && match.isSum && this.#hasGap(row))) return 'total';
      // Real subtotals come again, or end the table.
      const isShown = match.isTelling || this.#named > 1 || (isPlain && this.isAfterTotal);
      const mayBeName = isPlain ? this.#names.has(word) : this.#names.size > 0;
      return isShown && !mayBeName ? 'total' : 'possible';
    };
  }
}
