import { stem } from 'porter2';
import { HYPHENATED } from '../files/text.js';

/** Scripts that are written without spaces. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}ー`;
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');
const RUN = new RegExp(`[${UNSPACED}]+|[^${UNSPACED}]+`, 'gu');
const MAX_WORD_LENGTH = 64;
const MAX_QUERY_WORDS = 32;

const COMMON = new Set(
  `a about an and are as at be by can do does for from how i if in is it me my of on or our s
   that the there this to was we what when where which who why will with you your`.split(/\s+/),
);

/** Lower case, without accents. */
export function folded(text: string): string {
  if (!/[^\s!-~]/.test(text)) return text.toLowerCase();
  const bare = text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  return bare.normalize().toLowerCase();
}

/** Adds each word that a line's end has split. The halves stay, since only a dictionary tells `reim-` from `third-`. */
export const withWholeWords = (text: string): string =>
  text + Array.from(text.matchAll(HYPHENATED), ([, end, start]) => ` ${start}${end}`).join('');

/** Each character and each pair, which finds a word without knowing where words end. */
const grams = (run: string): string[] =>
  Array.from(run).flatMap((char, index, all) => (index > 0 ? [`${all[index - 1] ?? ''}${char}`, char] : [char]));

export function wordsOf(text: string): string[] {
  const words = folded(withWholeWords(text)).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  const split = HAS_UNSPACED.test(text)
    ? words.flatMap((word) => word.match(RUN) ?? []).flatMap((run) => (HAS_UNSPACED.test(run) ? grams(run) : run))
    : words;
  return split.map((word) => stem(word.slice(0, MAX_WORD_LENGTH)));
}

/** The stems that say what a query is about: all of them, if it has only common words. */
export function queryWords(query: string): string[] {
  const telling = wordsOf(folded(query).replace(/[\p{L}\p{N}]+/gu, (word) => (COMMON.has(word) ? '' : word)));
  return [...new Set(telling.length > 0 ? telling : wordsOf(query))].slice(0, MAX_QUERY_WORDS);
}
