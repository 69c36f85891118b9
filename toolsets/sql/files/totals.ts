import type { Meaning, Row } from './sheet.js';

const TOTAL_WORD =
  '((grand|sub)[ -]?)?(total[es]?|totaal|sum|summe|somme|suma|(gesamt|zwischen)(summe)?|итого|合计|合計)';
const TOTAL = new RegExp(String.raw`^${TOTAL_WORD}(?![\p{L}-])|\s(sub)?total:?$`, 'iu');
const ONLY_TOTAL = new RegExp(`^${TOTAL_WORD}:?$`, 'iu');
const STATISTIC = /^(average|mean|median|count|minimum|maximum):?$/i;
/** These are people's names too. */
const EXTREME = /^(min|max):?$/i;

export interface ReadRow extends Row {
  meanings: Meaning[];
}

/** Sums the rows of data, so that a row of totals is known by its arithmetic and not only by its name. */
export class Totals {
  count = 0;
  /** Two for each column, one under each decimal mark. */
  private readonly sums: number[] = [];
  private sumsAtTotal: number[] = [];
  private countAtTotal?: number;

  add({ meanings }: ReadRow): void {
    this.count++;
    meanings.forEach(({ kind, values }, column) => {
      if (kind !== 'number') return;
      for (let mark = 0, at = column * 2; mark < 2; mark++, at++)
        this.sums[at] = (this.sums[at] ?? 0) + Number(values[mark] ?? 0);
    });
  }

  hasNumbers(column: number): boolean {
    return column * 2 in this.sums;
  }

  /** A `total` is named so and adds up. An `unnamed` one only adds up, and a `named` one does not. */
  judge(row: ReadRow, hasGaps: boolean): 'total' | 'unnamed' | 'named' | undefined {
    const { cells, meanings } = row;
    const says = (words: RegExp) => cells.some((cell, at) => meanings[at]?.kind === 'text' && words.test(String(cell)));
    const numbers = [...cells.keys()].filter((at) => meanings[at]?.kind === 'number');
    const isSum = (column: number) => this.isSum(row, column);
    const allAddUp = numbers.length > 0 && numbers.every(isSum);
    const label = String(cells.find(Boolean));
    const isStatistic = STATISTIC.test(label);
    if (this.count === this.countAtTotal && (isStatistic || EXTREME.test(label)))
      return isStatistic ? 'total' : 'named';
    if (!isStatistic && !says(TOTAL)) return allAddUp && this.count > 1 && numbers[0] !== 0 ? 'unnamed' : undefined;

    // A product called Total Care may have a quantity that equals those above it by chance.
    const addsUp = allAddUp || (numbers.some(isSum) && (hasGaps || says(ONLY_TOTAL)));
    const lacksResults = numbers.length === 0 && meanings.some(({ kind }) => kind === 'error');
    if (!addsUp && !lacksResults) return numbers.length > 0 ? 'named' : undefined;
    [this.sumsAtTotal, this.countAtTotal] = [[...this.sums], this.count];
    return 'total';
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
