// Imports nothing, because the inspector's page, which has no Node types, reads it too.

/** Where two texts differ, between a little of what they share. */
export interface ChangedWords {
  before: string;
  removed: string;
  added: string;
  after: string;
}

const CONTEXT = 40;
const LONGEST_CHANGE = 160;

/** Short runs, so that text with no spaces is still compared in pieces. */
const wordsOf = (text: string): string[] => text.match(/\s+|[^\s"]{1,40}|"/gu) ?? [];

const startOf = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…` : text;

const endOf = (text: string, length: number): string =>
  text.length > length ? `…${text.slice(-length).replace(/^[\udc00-\udfff]/, '')}` : text;

/** The whole words from the first difference to the last. */
export function changedWords(earlier: string, later: string): ChangedWords | undefined {
  if (earlier === later) return undefined;
  const [old, now] = [wordsOf(earlier), wordsOf(later)];
  const most = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === now[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const middleOf = (words: string[]) => startOf(words.slice(head, words.length - tail).join(''), LONGEST_CHANGE);
  return {
    before: endOf(old.slice(0, head).join(''), CONTEXT),
    removed: middleOf(old),
    added: middleOf(now),
    after: startOf(old.slice(old.length - tail).join(''), CONTEXT),
  };
}
