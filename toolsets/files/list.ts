import type { Entry, Folder } from './folder.js';
import { untrustedGlobToRegExp } from './globs.js';
import { BY_RULE, type Job } from './job.js';
import { findHitsInThread } from './matcher.js';
import { shown } from './page.js';
import { walk } from './walk.js';

/** What is below `start` and matches a model's glob, which may be written from `start` or from the root. */
export async function* matching(
  folder: Folder,
  start: Entry,
  glob: string | undefined,
  job: Job,
): AsyncGenerator<Entry[]> {
  if (!glob) {
    yield* walk(folder, start, job);
    return;
  }
  const negated = glob.startsWith('!');
  const pattern = untrustedGlobToRegExp(glob.slice(Number(negated)));
  const spellings = (path: string) => (start.path ? `${path}\n${path.slice(start.path.length + 1)}` : path);
  let count = 0;
  for await (const batch of walk(folder, start, job)) {
    const pieces = batch.map(({ path }) => ({ text: spellings(path.replaceAll('\n', ' ')).normalize() }));
    const matched = new Set((await findHitsInThread(pattern, pieces, job)).map(([index]) => index));
    const kept = batch.filter((_, index) => matched.has(index) !== negated);
    count += kept.length;
    yield kept;
  }
  if (count === 0) job.omit(BY_RULE.unmatched, glob);
}

export async function* listLines(entries: AsyncIterable<Entry[]>): AsyncGenerator<string[]> {
  for await (const batch of entries) yield batch.map(({ path, kind }) => shown(kind === 'folder' ? `${path}/` : path));
}
