import MiniSearch, { type SearchOptions } from 'minisearch';
import { type Embed, MeaningIndex } from '../../src/core/meaning-index.js';
import type { Passage } from './passages.js';
import { wordsOf } from './words.js';

type Numbered = Passage & { id: number };

/** A file's name says what it is about, but its extension does not. */
export const titleOf = (source: string): string => source.replace(/\.\w+$/, '');

const byPlace = (a: Passage, b: Passage) => (a.source === b.source ? a.line - b.line : a.source < b.source ? -1 : 1);

const best = (scored: { score: number; passage: Numbered }[], count: number): Passage[] =>
  scored
    .sort((a, b) => b.score - a.score || byPlace(a.passage, b.passage))
    .slice(0, count)
    .map(({ passage: { id, ...passage } }) => passage);

const textOf = ({ source, heading, excerpt }: Passage) => `${heading ?? titleOf(source)}: ${excerpt}`;

const isLongWord = (word: string) => word.length > 3 && !/\d/.test(word);

export const NEAR_SPELLINGS: SearchOptions = { fuzzy: (word) => isLongWord(word) && 0.2, maxFuzzy: 2 };

/** Ranks passages by BM25 over their text, headings and file name. */
export class PassageIndex {
  #nextId = 0;
  #meaning?: MeaningIndex;
  readonly #vectors = new Map<string, Float32Array>();
  readonly #passages = new Map<number, Numbered>();
  readonly #index = new MiniSearch<Numbered>({
    fields: ['excerpt', 'heading', 'source'],
    stringifyField: (value: string, field) => (field === 'source' ? titleOf(value) : value),
    tokenize: wordsOf,
    processTerm: (word) => word,
    searchOptions: { tokenize: (words) => words.split(' '), boost: { heading: 1.5, source: 0.7 }, prefix: isLongWord },
  });

  get isEmpty(): boolean {
    return this.#passages.size === 0;
  }

  add(passage: Passage): number {
    const numbered = { ...passage, id: this.#nextId++ };
    this.#passages.set(numbered.id, numbered);
    this.#index.add(numbered);
    this.#meaning = undefined;
    return numbered.id;
  }

  remove(id: number): void {
    this.#index.remove(this.#passages.get(id) as Numbered);
    this.#passages.delete(id);
    this.#meaning = undefined;
  }

  /** Takes stems from `queryWords`. */
  search(words: string[], count: number, options?: SearchOptions): Passage[] {
    const hits = this.#index.search(words.join(' '), options);
    const lowest = hits[count - 1]?.score ?? 0;
    const scored = hits
      .filter(({ score }) => score >= lowest)
      .map(({ id, score }) => ({ score, passage: this.#passages.get(id as number) as Numbered }));
    return best(scored, count);
  }

  /** Ranks the passages that are here at the call, even if they change while `embed` works. */
  async searchByMeaning(query: string, words: string[], count: number, embed: Embed): Promise<Passage[]> {
    const passages = [...this.#passages.values()];
    if (!this.#meaning) {
      const texts = new Set(passages.map(textOf));
      for (const text of this.#vectors.keys()) if (!texts.has(text)) this.#vectors.delete(text);
      this.#meaning = new MeaningIndex(passages.map(textOf), embed, this.#vectors);
    }
    const hits = new Map(this.#index.search(words.join(' ')).map(({ id, score }) => [id as number, score]));
    const scores = await this.#meaning.scores(
      query,
      passages.map(({ id }) => hits.get(id) ?? 0),
    );
    return best(
      passages.map((passage, index) => ({ passage, score: scores[index] ?? 0 })),
      count,
    );
  }
}
