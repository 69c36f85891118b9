import { onAbort } from '../core/abort.js';
import { started, type Opening } from './narrator.js';
import type { ChatEvent, ChatStep } from './protocol.js';
import type { Feed } from './runner.js';

/** A reader that is this many events behind gains nothing from getting them one by one. */
const FAR_BEHIND = 32;

function joined(last: ChatEvent, next: ChatEvent): ChatEvent | undefined {
  if (last.type !== next.type || ('callId' in last && 'callId' in next && last.callId !== next.callId))
    return undefined;
  if ('text' in last && 'text' in next) return { ...last, text: last.text + next.text };
  return next.type === 'progress' ? next : undefined;
}

function enqueue(queue: ChatEvent[], event: ChatEvent): void {
  const both = queue.length >= FAR_BEHIND && joined(queue.at(-1) as ChatEvent, event);
  if (both) queue[queue.length - 1] = both;
  else queue.push(event);
}

interface Reader {
  queue: ChatEvent[];
  wake?: (() => void) | undefined;
}

/** The events of a run in this process, for any number of connections, each from the start. */
export class LiveReply {
  /** Aborted when the run is to end. */
  readonly stopper = new AbortController();
  readonly ended: Promise<void>;
  private markEnded!: () => void;
  /** For a connection that comes later. */
  private readonly soFar: ChatEvent[] = [];
  private readonly readers = new Set<Reader>();

  constructor(
    private readonly opening: Opening,
    private readonly keepsRunning: boolean,
  ) {
    this.ended = new Promise((resolve) => (this.markEnded = resolve));
  }

  add(events: readonly ChatEvent[]): void {
    for (const event of events) {
      if (event.type !== 'progress') enqueue(this.soFar, event);
      if (event.type === 'end') this.markEnded();
      for (const reader of this.readers) {
        enqueue(reader.queue, event);
        // What a model sends in one burst goes out as one write.
        if (reader.wake) setImmediate(reader.wake);
        reader.wake = undefined;
      }
    }
  }

  /** A connection counts from now, and not from its first read. */
  feed(connection: AbortSignal, onPage: ChatStep[]): Feed {
    const reader: Reader = { queue: [...this.soFar] };
    const leave = () => {
      this.readers.delete(reader);
      if (this.readers.size === 0 && !this.keepsRunning) this.stopper.abort();
      reader.wake?.();
    };
    this.readers.add(reader);
    if (connection.aborted) leave();
    else onAbort(connection, leave);
    return this.read(reader, onPage);
  }

  private async *read(reader: Reader, onPage: ChatStep[]): AsyncGenerator<ChatEvent[]> {
    yield started(this.opening, onPage);
    while (this.readers.has(reader)) {
      if (reader.queue.length === 0) await new Promise<void>((resolve) => (reader.wake = resolve));
      const events = reader.queue.splice(0);
      yield events;
      if (events.at(-1)?.type === 'end') return;
    }
  }
}
