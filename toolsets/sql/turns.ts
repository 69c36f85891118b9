import { followSignal, onAbort } from '../../src/core/abort.js';

/** How long a query waits before it takes the express place from an older one. */
const PATIENCE_MS = 200;
const OVERTAKEN = new Error('A newer query took this place.');

interface Turn {
  /** Counts up by arrival. */
  readonly ticket: number;
  start(): void;
  overtake(): void;
}

/**
 * Shares a few places among queries. All but one go to whoever has waited longest. The last, the express place, goes
 * to the newest, and is given up when a newer one waits, so a quick query never sits out a backlog of slow ones. A
 * query that gives way starts again later, which is safe because it only reads.
 */
export class Turns {
  #tickets = 0;
  #waiting: Turn[] = [];
  readonly #steady = new Set<Turn>();
  #express?: Turn;

  constructor(private readonly places: number) {}

  async take<T>(work: (signal: AbortSignal) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const ticket = this.#tickets++;
    for (;;) {
      try {
        return await this.#attempt(ticket, work, signal);
      } catch (error) {
        if (error !== OVERTAKEN) throw error;
      }
    }
  }

  async #attempt<T>(ticket: number, work: (signal: AbortSignal) => Promise<T>, outer?: AbortSignal): Promise<T> {
    const own = followSignal(outer);
    const turn: Turn = { ticket, start: () => undefined, overtake: () => own.abort(OVERTAKEN) };
    const impatience = setTimeout(() => {
      if (this.#express && this.#express.ticket < ticket) this.#express.overtake();
    }, PATIENCE_MS);
    try {
      await new Promise<void>((resolve) => {
        turn.start = resolve;
        onAbort(own.signal, resolve);
        this.#waiting.splice(this.#waiting.findLastIndex((other) => other.ticket < ticket) + 1, 0, turn);
        this.#admit();
      });
      clearTimeout(impatience);
      own.signal.throwIfAborted();
      return await work(own.signal);
    } finally {
      own.release();
      if (this.#express === turn) this.#express = undefined;
      else if (!this.#steady.delete(turn)) this.#waiting = this.#waiting.filter((other) => other !== turn);
      this.#admit();
    }
  }

  #admit(): void {
    for (const turn of this.#waiting.splice(0, Math.max(this.places - 1, 1) - this.#steady.size)) {
      this.#steady.add(turn);
      turn.start();
    }
    if (this.#express || this.places === 1) return;
    this.#express = this.#waiting.pop();
    this.#express?.start();
  }
}
