import { setImmediate } from 'node:timers/promises';
import { startTimer, untilAborted } from '../../src/core/abort.js';
import { refuse } from './errors.js';

const SLICE_MS = 10;
const MAX_NAMED = 5;

export const TIMEOUT = 'files_timeout';

/** What is never part of a listing or search, which is therefore whole without it. */
export const BY_RULE = {
  binary: 'Binary, so not searched',
  format: 'Not searched, because of their format',
  other: 'Not documents, so not searched',
  skipped: 'Folders not entered',
  unmatched: 'No path matches the glob',
};

/**
 * One listing, read or search. The disk is read synchronously, which is several times faster for small files, so a job
 * hands the event loop back between slices of work. That is also when it notices its deadline and its signal.
 */
export class Job {
  /** Why the result lacks something that was asked for. */
  missing?: string;
  /** Code will read the result, so it must hold nothing but data. */
  isForCode = false;
  readonly #deadline: number;
  #sliceEnd = performance.now() + SLICE_MS;
  readonly #omitted = new Map<string, { paths: string[]; count: number }>();

  constructor(
    readonly timeoutMs: number,
    readonly signal?: AbortSignal,
    readonly advice = 'Ask for less: a narrower path, or a simpler pattern.',
  ) {
    this.#deadline = performance.now() + timeoutMs;
  }

  get remainingMs(): number {
    return this.#deadline - performance.now();
  }

  /** Whether to `pause()` now. Asking is far cheaper than awaiting. */
  get due(): boolean {
    return performance.now() > this.#sliceEnd;
  }

  async pause(): Promise<void> {
    await setImmediate();
    this.signal?.throwIfAborted();
    if (this.remainingMs <= 0) throw this.timeout();
    this.#sliceEnd = performance.now() + SLICE_MS;
  }

  /** Waits for work that cannot be stopped, until the signal aborts or `ms` have passed. */
  async within<T>(work: Promise<T>, ms: number, whenLate: () => T): Promise<T> {
    let timer;
    const late = new Promise((resolve) => (timer = startTimer(() => resolve(undefined), Math.max(ms, 0))));
    try {
      return await untilAborted(Promise.race([work, late.then(whenLate)]), this.signal);
    } finally {
      clearTimeout(timer);
    }
  }

  timeout(): Error {
    return refuse('timeout', `Stopped after ${this.timeoutMs} ms. ${this.advice}`);
  }

  /** Remembers what was passed over, so that "no matches" is never taken for more than it is. */
  omit(reason: string, path: string): void {
    if (!Object.values(BY_RULE).includes(reason)) this.missing ??= `${reason}: ${path.slice(0, 200)}.`;
    const omitted = this.#omitted.get(reason) ?? { paths: [], count: 0 };
    this.#omitted.set(reason, omitted);
    if (omitted.count++ < MAX_NAMED) omitted.paths.push(path.slice(0, 200));
  }

  /** For work that starts again. */
  forget(): void {
    this.#omitted.clear();
    this.missing = undefined;
  }

  get notes(): string[] {
    return [...this.#omitted].map(
      ([reason, { paths, count }]) =>
        `${reason}: ${paths.join(', ')}${count > MAX_NAMED ? ` and ${count - MAX_NAMED} more` : ''}.`,
    );
  }
}
