import { detached } from '../files/text.js';
import { PassageIndex, titleOf } from './passage-index.js';
import type { Passage } from './passages.js';
import { folded, withWholeWords } from './words.js';

const SIZE = 300;

/** What every form of a word starts with: `polici` is the stem of `policy`, and `make` of `making`. */
const beginningOf = (stem: string) => (stem.length > 3 ? stem.replace(/[ie]$/, '') : stem.replace(/(?<=..)i$/, '[iy]'));

/** For a folder too large to index: keeps the passages that hold the query's rarest words, and ranks only those. */
export class Shortlist {
  readonly #words: string[];
  readonly #patterns: RegExp[];
  /** How many passages hold each word. */
  readonly #holders: number[];
  #seen = 0;
  #kept: { passage: Passage; file: string; counts: number[] }[] = [];
  #weakest: number[] = [];

  constructor(words: string[]) {
    this.#words = words;
    this.#patterns = words.map(
      (word) => new RegExp(`${/^[a-z\d]/.test(word) ? '(?<![a-z\\d])' : ''}${beginningOf(word)}`, 'g'),
    );
    this.#holders = words.map(() => 0);
  }

  /** `file` is the same for a document and for links to it. */
  consider(passage: Passage, file: string): void {
    const { source, heading = '', columns, excerpt } = passage;
    const text = folded(`${titleOf(source)} ${heading} ${withWholeWords(excerpt)}`);
    const counts = this.#patterns.map((pattern) => text.match(pattern)?.length ?? 0);
    this.#seen++;
    for (const [index, count] of counts.entries())
      if (count > 0) this.#holders[index] = (this.#holders[index] ?? 0) + 1;
    if (this.#promise(counts) <= this.#promise(this.#weakest)) return;

    const copy = {
      ...passage,
      ...(heading && { heading: detached(heading) }),
      ...(columns && { columns: detached(columns) }),
      excerpt: detached(excerpt),
    };
    if (this.#kept.push({ passage: copy, file, counts }) < 2 * SIZE) return;
    this.#kept = this.#kept.sort((a, b) => this.#promise(b.counts) - this.#promise(a.counts)).slice(0, SIZE);
    this.#weakest = this.#kept.at(-1)?.counts ?? [];
  }

  best(count: number): Passage[] {
    const index = new PassageIndex();
    const sources = new Map<string, string>();
    for (const { passage, file } of this.#kept) {
      if (!sources.has(file)) sources.set(file, passage.source);
      if (sources.get(file) === passage.source) index.add(passage);
    }
    // The shortlist is rich in rare words, so they get weight back: half, since they are still rare in its headings.
    const weights = this.#words.map((_, word) => {
      const holders = this.#kept.filter(({ counts }) => counts[word]).length;
      return Math.sqrt(this.#rarity(word) / rarity(holders, this.#kept.length));
    });
    return index.search(this.#words, count, { boostTerm: (_, word) => weights[word] ?? 1 });
  }

  #rarity(word: number): number {
    return rarity(this.#holders[word] ?? 0, this.#seen);
  }

  #promise(counts: number[]): number {
    return counts.reduce(
      (sum, count, word) => (count > 0 ? sum + (this.#rarity(word) * count) / (count + 0.5) : sum),
      0,
    );
  }
}

/** BM25's inverse document frequency. */
function rarity(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}
