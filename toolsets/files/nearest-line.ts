import { distance } from 'fastest-levenshtein';
import { clip } from '../../src/core/text.js';
import type { Job } from './job.js';
import { withLineFeeds } from './text.js';

/** It is only a hint, so it is not worth long work. */
const MAX_BYTES = 2 * 2 ** 20;
const COMPARED_LENGTH = 300;

/** Names the line that is most like the first line of `oldText` that the file lacks. Empty if none is close. */
export async function nearestLine(file: Buffer, oldText: string, job: Job): Promise<string> {
  if (file.length > MAX_BYTES) return '';
  const lines = withLineFeeds(new TextDecoder().decode(file)).split('\n');
  const whole = new Set(lines);
  const quoted = withLineFeeds(oldText).split('\n');
  // A quotation may start and end inside a line.
  const isPresent = (text: string, index: number) => {
    if (index === 0) return lines.some((line) => line.endsWith(text));
    return index === quoted.length - 1 ? lines.some((line) => line.startsWith(text)) : whole.has(text);
  };
  const stray = quoted.find((text, index) => text.trim() && !isPresent(text, index)) ?? oldText.trim().split('\n')[0];
  const wanted = (stray ?? '').trim().slice(0, COMPARED_LENGTH);

  let [best, fewest] = [-1, wanted.length / 2];
  for (const [index, line] of lines.entries()) {
    const text = line.trim().slice(0, COMPARED_LENGTH);
    // What a longer line has besides counts for little.
    const changes = distance(wanted, text) - 0.9 * Math.max(text.length - wanted.length, 0);
    if (changes < fewest) [best, fewest] = [index, changes];
    if (job.due) await job.pause();
  }
  return best < 0
    ? ''
    : ` The nearest is line ${best + 1}: ${JSON.stringify(clip(lines[best] ?? '', COMPARED_LENGTH))}.`;
}
