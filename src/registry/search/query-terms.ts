import { isFiller, relatedTo } from './english.js';
import { piecesOf, rootOf, wordsOf } from './terms.js';

/** Filler is not dropped: it may be all that tells `check_in` from `check_on`. */
const WEIGHT = { said: 1, related: 0.3, filler: 0.2 };

/** The terms to look for, and how much each counts. */
export function queryTerms(query: string): Map<string, number> {
  const terms = new Map<string, number>();
  const raise = (term: string, weight: number) => terms.set(term, Math.max(terms.get(term) ?? 0, weight));
  const add = (word: string, weight: number) => {
    raise(rootOf(word), weight);
    // A long word has many pieces, and would otherwise outvote several short words.
    const pieces = piecesOf(word);
    for (const piece of pieces) raise(piece, weight / Math.sqrt(pieces.length));
  };
  for (const word of new Set(wordsOf(query))) {
    add(word, isFiller(word) ? WEIGHT.filler : WEIGHT.said);
    for (const other of relatedTo(word)) add(other, WEIGHT.related);
  }
  return terms;
}
