import type { Entry, Folder } from './folder.js';
import { BY_RULE, type Job } from './job.js';

const BATCH_SIZE = 256;

/** Everything visible below `start`, in batches, shallowest first: a listing that is cut still gives an overview. */
export async function* walk(folder: Folder, start: Entry, job: Job): AsyncGenerator<Entry[]> {
  const isFolder = start.kind === 'folder';
  let batch = isFolder ? [] : [start];
  for (let level = isFolder ? [start] : [], next: Entry[] = []; level.length > 0; level = next, next = []) {
    for (const parent of level) {
      if (job.due) await job.pause();
      let children;
      try {
        children = folder.children(parent);
      } catch (error) {
        if (parent === start) throw error;
        job.omit('Could not be read', parent.path);
        continue;
      }
      for (const child of children) {
        if (child.kind === 'folder') {
          // Links to folders can form a cycle.
          if (child.linked || folder.isSkipped(child.path)) job.omit(BY_RULE.skipped, child.path);
          else next.push(child);
        }
        if (batch.push(child) < BATCH_SIZE) continue;
        yield batch;
        batch = [];
      }
    }
  }
  yield batch;
}
