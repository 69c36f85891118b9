import { refuse, tooLarge } from './errors.js';
import { countLineEnds, withLineFeeds } from './text.js';

const MARK = '\uFEFF';
const MAX_LINES_NAMED = 10;

const usualLineEnd = (text: string): string => {
  const pairs = text.length - text.replaceAll('\r\n', '\n').length;
  const feeds = countLineEnds(text) - pairs;
  return pairs > feeds ? '\r\n' : feeds === 0 && text.includes('\r') ? '\r' : '\n';
};

/** New content for a file, with the byte-order mark and line ends of what it replaces. */
export function rewritten(before: string | undefined, content: string): string {
  if (before === undefined) return content;
  const marked = before.startsWith(MARK) && !content.startsWith(MARK) ? MARK + content : content;
  return /[\r\n]/.test(before) ? withLineFeeds(marked).replaceAll('\n', usualLineEnd(before)) : marked;
}

export interface Edit {
  oldText: string;
  newText: string;
  replaceAll?: boolean;
}

function occurrences(text: string, part: string, step: number, most: number): number[] {
  const found = [];
  for (let at = text.indexOf(part); at >= 0 && found.length < most; at = text.indexOf(part, at + step)) found.push(at);
  return found;
}

/** Matches against the text as `read_file` shows it, and leaves every character outside the matches as it was. */
export function edited(
  before: string,
  { oldText, newText, replaceAll }: Edit,
  maxLength: number,
): { text: string; count: number } {
  if (!oldText) throw refuse('no_match', 'old_text is empty. Quote the text to replace, or use write_file.');
  const plain = withLineFeeds(before);
  const typed = withLineFeeds(oldText);
  const wanted = [typed, typed.normalize('NFC'), typed.normalize('NFD')].find((form) => plain.includes(form));
  if (wanted === undefined) {
    throw refuse(
      'no_match',
      'old_text is not in the file, so nothing changed. Copy it from read_file, with its indentation.',
    );
  }
  // Matches that overlap are ambiguous too.
  const starts = replaceAll
    ? occurrences(plain, wanted, wanted.length, Infinity)
    : occurrences(plain, wanted, 1, MAX_LINES_NAMED);
  if (starts.length > 1 && !replaceAll) {
    const lines = new Set(starts.map((start) => countLineEnds(plain.slice(0, start)) + 1));
    throw refuse(
      'many_matches',
      `old_text matches more than once (line ${[...lines].join(', ')}), so nothing changed. Quote more of the text around it, or set replace_all.`,
    );
  }
  const replacement = withLineFeeds(newText);
  if (plain.length + starts.length * (replacement.length - wanted.length) > maxLength) throw tooLarge(maxLength);

  let [index, plainIndex] = [0, 0];
  const advanceTo = (target: number) => {
    for (; plainIndex < target; plainIndex++) index += before[index] === '\r' && before[index + 1] === '\n' ? 2 : 1;
    return index;
  };
  const usual = usualLineEnd(before);
  let text = '';
  for (const start of starts) {
    text += before.slice(index, advanceTo(start));
    const lineEnd = /\r\n?|\n/.exec(before.slice(index, advanceTo(start + wanted.length)))?.[0];
    text += replacement.replaceAll('\n', lineEnd ?? usual);
  }
  return { text: text + before.slice(index), count: starts.length };
}
