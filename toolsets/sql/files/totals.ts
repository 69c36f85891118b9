import type { Cell, Meaning, Row } from './sheet.js';

const TOTAL_WORD =
  '((grand|sub)[ -]?)?(total[es]?|totaal|sum|summe|somme|suma|(gesamt|zwischen)(summe)?|итого|合计|合計)';
const TOTAL = new RegExp(String.raw`^${TOTAL_WORD}(?![\p{L}-])|\s(sub)?total:?$`, 'iu');
const ONLY_TOTAL = new RegExp(`^${TOTAL_WORD}:?$`, 'iu');
const ENDS_IN_TOTAL = new RegExp(`(^| )${TOTAL_WORD}:?$`, 'iu');
/** No firm is called so. */
const SUBTOTAL = /(sub|grand)[ -]?total|zwischensumme/i;
const BALANCE = /^((opening|closing|beginning|ending) balance|balance (brought|carried|[bc]\/))/i;
const STATISTIC = /^(average|mean|median|count|minimum|maximum):?$/i;
/** These are people's names too. */
const EXTREME = /^(min|max):?$/i;

export interface ReadRow extends Row {
  meanings: Meaning[];
}

/**
 * A `total` is left out, and so is a `likely` one, with a doubt. A `possible` or `named` one is kept, with a doubt.
 * What follows decides on one that is `unnamed` or `dated`.
 */
type Verdict = 'total' | 'likely' | 'possible' | 'named' | 'unnamed' | 'dated';

/** Sums the rows of data, so that a row of totals is known by its arithmetic and not only by its name. */
export class Totals {
  count = 0;
  /** Two for each column, one under each decimal mark. */
  private readonly sums: number[] = [];
  private sumsAtTotal: number[] = [];
  countAtTotal?: number;
  /** The columns in which every row so far has a label. */
  private labelled?: number[];
  private above: Cell[] = [];

  add({ cells, meanings }: ReadRow): void {
    this.count++;
    this.above = cells;
    this.labelled = (this.labelled ?? [...cells.keys()]).filter((at) => cells[at] && meanings[at]?.kind !== 'number');
    meanings.forEach(({ kind, values }, column) => {
      if (kind !== 'number') return;
      for (let mark = 0, at = column * 2; mark < 2; mark++, at++)
        this.sums[at] = (this.sums[at] ?? 0) + Number(values[mark] ?? 0);
    });
  }

  hasNumbers(column: number): boolean {
    return column * 2 in this.sums;
  }

  judge(row: ReadRow, hasGaps: boolean, isSetOff: boolean): Verdict | undefined {
    const { cells, meanings } = row;
    const says = (words: RegExp) => cells.some((cell, at) => meanings[at]?.kind === 'text' && words.test(String(cell)));
    const numbers = [...cells.keys()].filter((at) => meanings[at]?.kind === 'number');
    const isSum = (column: number) => this.isSum(row, column);
    const allAddUp = numbers.length > 0 && numbers.every(isSum);
    const label = String(cells.find(Boolean));
    const isStatistic = STATISTIC.test(label);
    if (this.count === this.countAtTotal && (isStatistic || EXTREME.test(label)))
      return isStatistic ? 'total' : 'named';
    const lacksLabel = this.labelled?.some((at) => (cells[at] ?? '') === '');
    const dateAt = meanings.findIndex(({ kind }) => kind === 'date');
    if (says(BALANCE)) return hasGaps && dateAt < 0 ? 'likely' : 'possible';
    if (!isStatistic && !says(TOTAL)) {
      if (!allAddUp || numbers[0] === 0) return lacksLabel && isSetOff && numbers.length > 0 ? 'possible' : undefined;
      if (!lacksLabel) return this.count > 1 ? 'unnamed' : undefined;
      return this.count > 1 && dateAt < 0 ? this.close('likely') : 'possible';
    }

    // A product called Total Care may have a quantity that equals those above it by chance.
    const addsUp = allAddUp || (numbers.some(isSum) && (hasGaps || says(ONLY_TOTAL)));
    const lacksResults = numbers.length === 0 && meanings.some(({ kind }) => kind === 'error');
    const mayBeData = !lacksLabel && !says(SUBTOTAL);
    if (mayBeData && dateAt >= 0) {
      if (!says(ENDS_IN_TOTAL)) return addsUp ? 'possible' : undefined;
      if (addsUp && cells[dateAt] !== this.above[dateAt]) return 'dated';
    }
    if (!addsUp && !lacksResults) return numbers.length > 0 ? 'named' : undefined;
    const isOnlyLabel = ENDS_IN_TOTAL.test(label) && meanings.filter(({ kind }) => kind === 'text').length === 1;
    return this.close(mayBeData && !isOnlyLabel ? 'likely' : 'total');
  }

  private close(verdict: Verdict): Verdict {
    [this.sumsAtTotal, this.countAtTotal] = [[...this.sums], this.count];
    return verdict;
  }

  /** Whether a cell is the sum of its column, or of the part since the last total, give or take rounding. */
  private isSum({ meanings }: ReadRow, column: number): boolean {
    return (meanings[column]?.values ?? []).some((value, mark) => {
      const sum = this.sums[column * 2 + mark] ?? 0;
      const isNear = (other: number) => Math.abs(other - Number(value)) <= Math.min(0.5, Math.abs(other) / 1000);
      return this.count > 0 && (isNear(sum) || isNear(sum - (this.sumsAtTotal[column * 2 + mark] ?? 0)));
    });
  }
}
