import type { Entry } from './folder.js';
import type { Job } from './job.js';
import type { ParseLimits } from './options.js';
import { type Query, searchLines } from './search.js';

const MOST_WORDS = 8;
const MOST_READ = 500;
const MOST_SHOWN = 8;

/** Models ask in keywords, and take "no matches" for the answer. These are the lines with the most of those words. */
export async function nearLines(
  entries: AsyncIterable<Entry[]>,
  { query, asText }: Query,
  limits: ParseLimits,
  job: Job,
): Promise<string[]> {
  const words = [...new Set(query.toLowerCase().match(/[\p{L}\d]{3,40}/gu))].slice(0, MOST_WORDS);
  if (words.length < 2 || !query.trim().includes(' ')) return [];
  const lines: string[] = [];
  for await (const batch of searchLines(entries, { query: words.join('|'), regex: true, asText }, limits, job)) {
    if (lines.push(...batch.slice(0, MOST_READ)) >= MOST_READ) break;
  }
  const countOf = (line: string) => words.filter((word) => line.toLowerCase().includes(word)).length;
  return lines.sort((a, b) => countOf(b) - countOf(a)).slice(0, MOST_SHOWN);
}
