import { distance } from 'fastest-levenshtein';

const LONGEST_NAME = 128;

const letters = (name: string): string => name.toLowerCase().replace(/[\s_.-]/g, '');

/** The candidate that `name` is most likely a slip for, if any is close. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  if (name.length > LONGEST_NAME) return undefined;
  const wanted = letters(name);
  let best: string | undefined;
  let bestShareChanged = 0.51;
  for (const candidate of candidates) {
    const known = letters(candidate);
    const share = distance(wanted, known) / Math.max(wanted.length, known.length, 1);
    const contains = Math.min(wanted.length, known.length) > 2 && (known.includes(wanted) || wanted.includes(known));
    const shareChanged = contains ? share / 2 : share;
    if (shareChanged < bestShareChanged) [best, bestShareChanged] = [candidate, shareChanged];
  }
  return best;
}

/** Words that say nothing of what a tool does. */
const FILLERS = new Set(['get', 'functions', 'tool', 'tools']);

const wordsOf = (name: string): string[] =>
  (
    name
      .replace(/([a-z\d])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? []
  ).filter((word) => !FILLERS.has(word));

const sorted = (word: string) => Array.from(word).sort().join('');

/** A letter dropped, added or out of place. One that is changed often makes another word: `lock` and `look`. */
function isSlip(a: string, b: string): boolean {
  if (a[0] !== b[0]) return false;
  const changes = distance(a, b);
  if (changes <= 1) return changes === 0 || a.length !== b.length || a.length > 5;
  return changes === 2 && sorted(a) === sorted(b);
}

/** As `nearest`, among the tools that `name` is a spelling of. `delete_file` is near `write_file`, but means something else. */
export function nearestTool(name: string, tools: readonly string[]): string | undefined {
  if (name.length > LONGEST_NAME) return undefined;
  const asked = wordsOf(name);
  if (asked.length === 0) return undefined;
  const isIn = (words: string[]) => asked.every((word) => words.some((other) => isSlip(word, other)));
  const fits = tools.filter((tool) => {
    const words = wordsOf(tool);
    if (isSlip(asked.join(''), words.join('')) && asked.length !== words.length) return true;
    // The start of a name holds its verb, unless that is a toolset's prefix.
    return isIn(words.slice(0, asked.length)) || (asked.length > 1 && isIn(words.slice(-asked.length)));
  });
  return fits.length === 1 ? fits[0] : nearest(name, fits);
}
