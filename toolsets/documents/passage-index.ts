import MiniSearch, { type SearchOptions } from 'minisearch';
import type { Passage } from './passages.js';
import { wordsOf } from './words.js';

type Numbered = Passage & { id: number };

/** A file's name says what it is about, but its extension does not. */
export const titleOf = (source: string): string => source.replace(/\.\w+$/, '');

const byPlace = (a: Passage, b: Passage) => (a.source === b.source ? a.line - b.line : a.source < b.source ? -1 : 1);

const isLongWord = (word: string) => word.length > 3 && !/\d/.test(word);

export const NEAR_SPELLINGS: SearchOptions = { fuzzy: (word) => isLongWord(word) && 0.2, maxFuzzy: 2 };

/** Ranks passages by BM25 over their text, headings and file name. */
export class PassageIndex {
  #nextId = 0;
  readonly #passages = new Map<number, Numbered>();
  readonly #index = new MiniSearch<Numbered>({
    fields: ['excerpt', 'heading', 'source'],
    stringifyField: (value: string, field) => (field === 'source' ? titleOf(value) : value),
    tokenize: wordsOf,
    processTerm: (word) => word,
    searchOptions: { tokenize: (words) => words.split(' '), boost: { heading: 1.5, source: 0.7 }, prefix: isLongWord },
  });

  add(passage: Passage): number {
    const numbered = { ...passage, id: this.#nextId++ };
    this.#passages.set(numbered.id, numbered);
    this.#index.add(numbered);
    return numbered.id;
  }

  remove(id: number): void {
    this.#index.remove(this.#passages.get(id) as Numbered);
    this.#passages.delete(id);
  }

  /** Takes stems from `queryWords`. */
  search(words: string[], count: number, options?: SearchOptions): Passage[] {
    const hits = this.#index.search(words.join(' '), options);
    const lowest = hits[count - 1]?.score ?? 0;
    return hits
      .filter(({ score }) => score >= lowest)
      .map(({ id, score }) => ({ score, passage: this.#passages.get(id as number) as Numbered }))
      .sort((a, b) => b.score - a.score || byPlace(a.passage, b.passage))
      .slice(0, count)
      .map(({ passage: { id, ...passage } }) => passage);
  }
}
