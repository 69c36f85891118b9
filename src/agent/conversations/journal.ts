import type { RunState } from '../loop/loop.js';
import { estimateMessages } from '../estimate.js';
import { runMarkOf } from './coverage.js';
import type { Entries, StoredEntry } from './entries.js';
import { closedKey, messagesEntry, ownPart } from './entry.js';

/** An entry is written whole each time, so beyond this a long run goes on in another. */
const MAX_OPEN_TOKENS = 20_000;

/** The entry that stands for a run, rewritten as the run goes on. Writes take effect in the order of asking. */
export class Journal {
  /** How many of the run's own messages are in earlier entries. */
  closed = 0;
  private isGone = false;
  private queue: Promise<unknown> = Promise.resolve();
  /** The keys of writes that failed, and so may or may not be in the store, newest first. */
  private doubtful: string[] = [];

  /** @param key Of the entry that the run already has. */
  constructor(
    private readonly entries: Entries,
    private key?: string,
  ) {}

  write(entry: StoredEntry): Promise<void> {
    return this.inTurn(() => this.revise(entry));
  }

  /** Writes what `entryOf` makes of the part of a run that no earlier entry holds. */
  record(state: RunState, entryOf: (open: RunState) => StoredEntry): Promise<void> {
    return this.inTurn(async () => {
      const { messages } = ownPart(state, this.closed);
      if (state.turn && this.key !== undefined && estimateMessages(messages) > MAX_OPEN_TOKENS) {
        await this.revise(messagesEntry(messages, closedKey(runMarkOf(state.runId))));
        if (!this.isGone) [this.key, this.closed] = [undefined, this.closed + messages.length];
      }
      await this.revise(entryOf(ownPart(state, this.closed)));
    });
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => undefined);
    return done;
  }

  private async revise(entry: StoredEntry): Promise<void> {
    try {
      await this.put(entry);
      [this.key, this.doubtful] = [entry.key, []];
    } catch (error) {
      this.doubtful.unshift(entry.key);
      throw error;
    }
  }

  private async put(entry: StoredEntry): Promise<void> {
    for (const key of this.doubtful) if (await this.entries.replace(key, entry)) return;
    // An entry that is gone was deleted with its conversation, which must stay deleted.
    if (this.key === undefined) await this.entries.append(entry);
    else this.isGone = !(await this.entries.replace(this.key, entry));
  }
}
