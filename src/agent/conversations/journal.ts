import type { Entries, StoredEntry } from './entries.js';

/** The one entry that stands for a run, rewritten as the run goes on. Writes take effect in the order of asking. */
export class Journal {
  private queue: Promise<unknown> = Promise.resolve();
  /** The keys of writes that failed, and so may or may not be in the store, newest first. */
  private doubtful: string[] = [];

  /** @param key Of the entry that the run already has. */
  constructor(
    private readonly entries: Entries,
    private key?: string,
  ) {}

  write(entry: StoredEntry): Promise<void> {
    const written = this.queue.then(async () => {
      try {
        await this.put(entry);
        [this.key, this.doubtful] = [entry.key, []];
      } catch (error) {
        this.doubtful.unshift(entry.key);
        throw error;
      }
    });
    this.queue = written.catch(() => undefined);
    return written;
  }

  private async put(entry: StoredEntry): Promise<void> {
    for (const key of this.doubtful) if (await this.entries.replace(key, entry)) return;
    // An entry that is gone was deleted with its conversation, which must stay deleted.
    await (this.key === undefined ? this.entries.append(entry) : this.entries.replace(this.key, entry));
  }
}
