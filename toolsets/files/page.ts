import { systemCode } from './errors.js';
import { type Job, TIMEOUT } from './job.js';

/** Code would take a note for one more line of data. */
export const withNotes = (text: string, notes: string[], { isForCode }: Job): string =>
  notes.length > 0 && !isForCode ? `${text}\n[${notes.join(' ')}]` : text;

/** A name may hold a line break, which would pass for a second result. */
export const shown = (path: string): string => (/\p{Cc}/u.test(path) ? JSON.stringify(path) : path);

export interface PageLimits {
  offset: number;
  maxLines: number;
  maxChars: number;
}

/** Takes one page of lines and stops the work that makes them. Its notes say how to get the rest. */
export async function page(
  batches: AsyncIterable<string[]>,
  limits: PageLimits,
  whenEmpty: string,
  job: Job,
): Promise<string> {
  const { offset, maxLines, maxChars } = limits;
  const lines: string[] = [];
  let [seen, chars] = [0, 0];
  const result = (...missing: string[]) => {
    job.missing = missing[0] ?? job.missing;
    return withNotes(lines.join('\n'), [...missing, ...job.notes], job);
  };
  try {
    for await (const batch of batches) {
      for (const line of batch) {
        if (seen++ < offset) continue;
        chars += line.length + 1;
        if (lines.length >= maxLines || (lines.length > 0 && chars > maxChars)) {
          return result(`There are more. Narrow the request, or continue with offset=${offset + lines.length}.`);
        }
        lines.push(line);
      }
    }
  } catch (error) {
    if (lines.length === 0 || systemCode(error) !== TIMEOUT) throw error;
    return result(`There may be more. ${(error as Error).message}`);
  }
  if (lines.length === 0 && !job.isForCode)
    lines.push(seen > 0 ? `There are only ${seen}. Give a smaller offset.` : whenEmpty);
  return result();
}
