import { setTimeout as sleep } from 'node:timers/promises';
import { onAbort, startTimer, untilAborted } from '../../core/abort.js';
import { ToolwrightError } from '../../core/errors.js';

/** What one run added to a conversation. A store keeps the fields as they are and never looks inside `data`. */
export interface StoredEntry {
  /** Random, and new with every write, so it names one revision of one entry. */
  key: string;
  /** JSON text, with no NUL and no lone surrogate. */
  data: string;
  /** Its run paused or failed, and may still go on. */
  resumable: boolean;
}

/** Which of a conversation's entries to read. */
export interface EntryFilter {
  /** Only this many of the newest entries. */
  last?: number;
  /** Only the resumable entries. */
  resumable?: true;
}

export interface Storage {
  readonly timeoutMs: number;
  read(conversationId: string, filter: EntryFilter): Promise<StoredEntry[]>;
  append(conversationId: string, entry: StoredEntry): Promise<void>;
  replace(conversationId: string, key: string, entry: StoredEntry): Promise<boolean>;
  delete(conversationId: string): Promise<void>;
}

const RETRY_DELAYS_MS = [25, 100, 250, 500, 1000];

const mayPass = (error: unknown): boolean => !(error instanceof ToolwrightError) || error.code === 'store_failed';

/** How long a cancelled run still waits for its store. */
const GRACE_MS = 750;

/** Waits for a write until shortly after the run is cancelled. The write itself goes on. */
export async function inTime<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return await work;
  const grace = new AbortController();
  const giveUp = () =>
    grace.abort(new ToolwrightError('store_failed', 'The store had not answered when the run was cancelled.'));
  let timer: NodeJS.Timeout | undefined;
  const stopListening = onAbort(signal, () => (timer = setTimeout(giveUp, GRACE_MS)));
  try {
    return await untilAborted(work, grace.signal);
  } finally {
    stopListening();
    clearTimeout(timer);
  }
}

/** One conversation's entries, read and written within a time limit and through a short outage. */
export class Entries {
  constructor(
    private readonly store: Storage,
    readonly id: string,
  ) {}

  read(filter: EntryFilter): Promise<StoredEntry[]> {
    return this.attempt(() => this.store.read(this.id, filter));
  }

  append(entry: StoredEntry): Promise<void> {
    return this.attempt(async (isRetry) => {
      if (!isRetry || !(await this.holds(entry))) await this.store.append(this.id, entry);
    });
  }

  replace(key: string, entry: StoredEntry): Promise<boolean> {
    return this.attempt(
      async (isRetry) => (await this.store.replace(this.id, key, entry)) || (isRetry && (await this.holds(entry))),
    );
  }

  delete(): Promise<void> {
    return this.attempt(() => this.store.delete(this.id));
  }

  /** A write whose answer was lost may have been made all the same. */
  private async holds({ key }: StoredEntry): Promise<boolean> {
    return (await this.store.read(this.id, {})).some((entry) => entry.key === key);
  }

  /** A store that is silent is not asked again, since what it was sent may yet arrive. */
  private async attempt<T>(work: (isRetry: boolean) => Promise<T>): Promise<T> {
    const { timeoutMs } = this.store;
    const limit = new AbortController();
    const giveUp = () =>
      limit.abort(new ToolwrightError('store_failed', `The store did not answer in ${timeoutMs} ms.`));
    const timer = startTimer(giveUp, timeoutMs);
    try {
      for (let failures = 0; ; failures++) {
        try {
          return await untilAborted(work(failures > 0), limit.signal);
        } catch (error) {
          const delay = RETRY_DELAYS_MS[failures];
          if (limit.signal.aborted || delay === undefined || !mayPass(error)) throw error;
          await sleep(delay);
          limit.signal.throwIfAborted();
        }
      }
    } finally {
      clearTimeout(timer);
    }
  }
}
