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
