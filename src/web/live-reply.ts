import { onAbort } from '../core/abort.js';
import { started, type Opening } from './narrator.js';
import type { ChatEvent } from './protocol.js';
import type { Feed } from './runner.js';

/** The events of a run in this process, for any number of connections, each from the start. */
export class LiveReply {
  /** Aborted when the run is to end. */
  readonly stopper = new AbortController();
  readonly ended: Promise<void>;
  private markEnded!: () => void;
  private readonly events: ChatEvent[] = [];
  private waiting: (() => void)[] = [];
  private readers = 0;

  constructor(
    private readonly opening: Opening,
    private readonly keepsRunning: boolean,
  ) {
    this.ended = new Promise((resolve) => (this.markEnded = resolve));
  }

  add(events: readonly ChatEvent[]): void {
    for (const event of events) this.events.push(event);
    if (events.at(-1)?.type === 'end') this.markEnded();
    this.wake();
  }

  /** A connection counts from now, and not from its first read. */
  feed(connection: AbortSignal, isOnPage: boolean): Feed {
    const leave = () => {
      if (--this.readers === 0 && !this.keepsRunning) this.stopper.abort();
      this.wake();
    };
    this.readers++;
    if (connection.aborted) leave();
    else onAbort(connection, leave);
    return this.read(connection, isOnPage);
  }

  private async *read(connection: AbortSignal, isOnPage: boolean): AsyncGenerator<ChatEvent[]> {
    yield started(this.opening, isOnPage);
    for (let sent = 0; !connection.aborted && this.events[sent - 1]?.type !== 'end';) {
      if (sent < this.events.length) yield this.events.slice(sent, (sent = this.events.length));
      // What a model sends in one burst goes out as one write.
      else await new Promise<void>((resolve) => this.waiting.push(() => setImmediate(resolve)));
    }
  }

  private wake(): void {
    if (this.waiting.length > 0) for (const resolve of this.waiting.splice(0)) resolve();
  }
}
