import type { Meaning, ReadRow } from './sheet.js';

/** How a row's figures compare with the sums of their columns. */
export interface Match {
  /** Each figure is a sum, and there is at least one. */
  isWhole: boolean;
  /** Some figure is a sum of several, and not just the copy of one. */
  isSum: boolean;
  /** It is too unlikely to be chance, as 1 + 3 = 4 may well be. */
  isTelling: boolean;
}

const TELLING_ODDS = 1_000;

export const isFigure = ({ kind }: Meaning): boolean => kind === 'number' || kind === 'time';

/** The column of a row's last label, which for a subtotal tells how deeply it is nested. */
const levelOf = (meanings: Meaning[]) => meanings.findLastIndex(({ kind }) => kind === 'text');

/** The sums of a table's rows so far, two for each column: one under each decimal mark. */
export class Sums {
  /** Of the rows of data. */
  count = 0;
  countAtSuspect?: number;
  readonly #all: number[] = [];
  readonly #ofSuspects: number[] = [];
  #atSuspect: number[] = [];
  /** The sums and the count of the data above the last suspect of each level. */
  readonly #atLevel: [number[], number][] = [];
  readonly #largest: number[] = [];
  readonly #second: number[] = [];

  has(column: number): boolean {
    return column * 2 in this.#all;
  }

  /** A suspect may be a total, so later rows are compared with the sums both with and without it. */
  add({ meanings }: ReadRow, isSuspect: boolean): void {
    const [all, ofSuspects, largest, second] = [this.#all, this.#ofSuspects, this.#largest, this.#second];
    meanings.forEach((meaning, column) => {
      if (!isFigure(meaning)) return;
      for (let mark = 0, at = column * 2; mark < 2; mark++, at++) {
        const value = Number(meaning.values[mark] ?? 0);
        all[at] = (all[at] ?? 0) + value;
        if (isSuspect) ofSuspects[at] = (ofSuspects[at] ?? 0) + value;
        else if (Math.abs(value) > (second[at] ?? 0)) {
          second[at] = Math.min(Math.abs(value), largest[at] ?? 0);
          largest[at] = Math.max(Math.abs(value), largest[at] ?? 0);
        }
      }
    });
    if (!isSuspect) {
      this.count++;
      return;
    }
    [this.#atSuspect, this.countAtSuspect] = [[...all], this.count];
    this.#atLevel[levelOf(meanings)] = [all.map((sum, at) => sum - (ofSuspects[at] ?? 0)), this.count];
  }

  /** Compares a row with all the others, and with those since the last suspect or the last of its level, give or take rounding. */
  match({ meanings }: ReadRow, isAdded = false): Match {
    const others = this.count - Number(isAdded);
    const [earlier = [], count = others] = this.#atLevel[levelOf(meanings)] ?? [];
    const parts = [
      [[], others],
      [this.#ofSuspects, others],
      [this.#atSuspect, others - (this.countAtSuspect ?? 0)],
      [earlier.map((sum, at) => sum + (this.#ofSuspects[at] ?? 0)), others - count],
    ] as [number[], number][];
    let [isWhole, isSum, odds] = [meanings.some(isFigure), false, 1];
    for (const [column, meaning] of meanings.entries()) {
      if (!isFigure(meaning)) continue;
      const isFound = (meaning.values as number[]).some((value, mark) => {
        const at = column * 2 + mark;
        const [, rows] =
          parts.find(([without, rows]) => {
            const sum = (this.#all[at] ?? 0) - (without[at] ?? 0) - (isAdded ? value : 0);
            return rows > 0 && Math.abs(sum - value) <= Math.min(0.5, Math.abs(sum) / 1000 + 1e-9);
          }) ?? [];
        if (!rows) return false;
        const size = Math.abs(value);
        const largest = (isAdded && size === this.#largest[at] ? this.#second : this.#largest)[at] ?? size;
        if (rows > 1 && size > 0 && (size !== largest || rows < others)) {
          isSum = true;
          // Chance seldom gives many digits, or a figure far above all the others.
          odds *= Number(size.toExponential(3).replace(/\.|0*e.*/g, '')) * Math.max(1, size / largest) ** 4;
        }
        return true;
      });
      isWhole &&= isFound;
    }
    return { isWhole, isSum, isTelling: odds >= TELLING_ODDS };
  }
}
