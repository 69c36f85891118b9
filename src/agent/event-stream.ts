import { AsyncResource } from 'node:async_hooks';
import { onAbort } from '../core/abort.js';
import type { Run } from './plugin.js';
import type { RunEvent, RunResult } from './result.js';

type Link = Pick<Run, 'signal' | 'emit' | 'demand'>;

/**
 * A run as an async iterable. It starts at the first read, takes a further step only while someone reads, and is
 * cancelled by `return()`. A generator would not do: its `return()` waits behind a pending `next()`.
 */
export class EventStream<Output> implements AsyncIterableIterator<RunEvent<Output>> {
  readonly #controller = new AbortController();
  readonly #start: () => Promise<void>;
  #running?: Promise<void>;
  #ended = false;
  #failure?: { error: unknown };
  #events: RunEvent<Output>[] = [];
  #read = 0;
  #readers: (() => void)[] = [];
  #waitingSteps: (() => void)[] = [];

  constructor(run: (link: Link) => Promise<RunResult<Output>>, signal: AbortSignal | undefined) {
    // Bound now, so that the run belongs to the request and the trace that asked for it, whoever reads it.
    this.#start = AsyncResource.bind(async () => {
      if (signal?.aborted) this.#cancel(signal.reason);
      const stopListening = onAbort(signal, () => this.#cancel(signal?.reason));
      try {
        const link: Link = {
          signal: this.#controller.signal,
          emit: (event) => this.#push(event),
          demand: () => this.#demand(),
        };
        this.#push({ type: 'done', result: await run(link) });
      } catch (error) {
        this.#failure = { error };
      }
      stopListening();
      this.#ended = true;
      release(this.#readers);
    });
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  async next(): Promise<IteratorResult<RunEvent<Output>>> {
    while (this.#read === this.#events.length && !this.#ended) {
      [this.#events, this.#read] = [[], 0];
      await new Promise<void>((resolve) => {
        this.#readers.push(resolve);
        release(this.#waitingSteps);
        this.#running ??= this.#start();
      });
    }
    if (this.#read < this.#events.length) return { value: this.#events[this.#read++] as RunEvent<Output> };
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure.error;
    return { done: true, value: undefined };
  }

  /** Resolves once the run has stopped and saved what it has to. */
  async return(): Promise<IteratorResult<RunEvent<Output>>> {
    if (!this.#ended) this.#cancel(undefined);
    await this.#running;
    [this.#ended, this.#failure, this.#read] = [true, undefined, this.#events.length];
    return { done: true, value: undefined };
  }

  #push(event: RunEvent<Output>): void {
    if (this.#ended) return;
    this.#events.push(event);
    release(this.#readers);
  }

  #demand(): Promise<void> | undefined {
    if (this.#readers.length > 0 || this.#controller.signal.aborted) return undefined;
    return new Promise((resolve) => this.#waitingSteps.push(resolve));
  }

  #cancel(reason: unknown): void {
    this.#controller.abort(reason);
    release(this.#waitingSteps);
  }
}

function release(waiting: (() => void)[]): void {
  if (waiting.length > 0) for (const resolve of waiting.splice(0)) resolve();
}
