import { Spares } from '../spares.js';
import type { Connection } from './connection.js';
import { timedOut } from './errors.js';
import { Turns } from './turns.js';

/** Lends connections, and closes one whose work runs out of time or is cancelled. */
export class Pool {
  readonly #idle = new Spares<Connection>();
  readonly #turns: Turns;
  readonly #running = new Set<Promise<unknown>>();

  constructor(
    private readonly connect: () => Promise<Connection>,
    size: number,
    /** Comes before each piece of work, and outside its time. Work that `isNew` is the first that a caller asks for. */
    private readonly prepare?: (cancel?: AbortSignal, isNew?: boolean) => Promise<void>,
  ) {
    this.#turns = new Turns(size);
  }

  /** The clock starts once there is a connection. */
  use<T>(
    work: (connection: Connection) => Promise<T>,
    timeoutMs: number,
    cancel?: AbortSignal,
    isNew?: boolean,
  ): Promise<T> {
    const run = () =>
      this.#turns.take(async (signal) => {
        const connection = this.#idle.take() ?? (await this.#open());
        try {
          signal.throwIfAborted();
          return await supervise(connection, work, timeoutMs, signal);
        } finally {
          this.#idle.keep(connection);
        }
      }, cancel);
    const result = (this.prepare?.(cancel, isNew).then(run) ?? run()).finally(() => this.#running.delete(result));
    this.#running.add(result);
    return result;
  }

  /** Waits for the work in hand, then closes every connection. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#running);
    await this.#idle.close();
  }

  async #open(): Promise<Connection> {
    const connection = await this.connect();
    await connection.start().catch(async (error: unknown) => {
      await connection.close();
      throw error;
    });
    return connection;
  }
}

async function supervise<T>(
  connection: Connection,
  work: (connection: Connection) => Promise<T>,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<T> {
  let stopped: Promise<never> | undefined;
  const stop = (reason: unknown) => {
    stopped ??= connection.close().then(() => Promise.reject(reason as Error));
    stopped.catch(() => undefined);
  };
  const onAbort = () => stop(signal.reason);
  const timer = setTimeout(() => stop(timedOut(timeoutMs)), timeoutMs);
  signal.addEventListener('abort', onAbort);
  try {
    return await work(connection);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', onAbort);
    // Closing fails the work too, but the reason for closing is the better error.
    if (stopped) await stopped;
  }
}
