import { queryTerms } from './query-terms.js';
import type { WordIndex } from './word-index.js';

const SENTENCE_END = /[.?!;]\s|[\n。？！；]/;
/** More sentences than this are a pasted text rather than a list of requests. */
const MAX_REQUESTS = 16;

const highest = (scores: number[]): number => scores.reduce((best, score) => Math.max(best, score), 0);

/**
 * A tool's score for the whole query plus that for the sentence it fits best, so that when a query asks for several
 * things, the tools for its wordiest request do not take every place.
 */
export function scoresByRequest(index: WordIndex, query: string): number[] {
  const whole = index.scores(queryTerms(query));
  const sentences = query.split(SENTENCE_END).filter((sentence) => sentence.trim());
  if (sentences.length < 2 || sentences.length > MAX_REQUESTS) return whole;
  const top = highest(whole);
  const best = whole.map(() => 0);
  for (const sentence of sentences) {
    const scores = index.scores(queryTerms(sentence));
    // Only part of the way up to the top score, as a sentence with weak matches may be no request at all.
    const lift = Math.sqrt(top / (highest(scores) || 1));
    scores.forEach((score, tool) => (best[tool] = Math.max(best[tool] as number, score * lift)));
  }
  return whole.map((score, tool) => score + (best[tool] as number));
}
