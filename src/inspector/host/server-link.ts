import { setImmediate } from 'node:timers/promises';
import { ConversationStore, type EntryFilter, type StoredEntry } from '../../index.js';
import type { FromHost, StoreRequest } from './messages.js';

const awaited = new Map<number, (value: unknown) => void>();
let questions = 0;
let catchingUp: Promise<unknown> = Promise.resolve();

export const send = (message: FromHost, sent?: () => void) => void process.send?.(message, () => sent?.());

function ask<Answer>(request?: StoreRequest): Promise<Answer> {
  return new Promise((resolve) => {
    awaited.set(++questions, resolve as (value: unknown) => void);
    send({ type: 'ask', id: questions, request });
  });
}

export function hearAnswer(id: number, value: unknown): void {
  awaited.get(id)?.(value);
  awaited.delete(id);
}

/**
 * Resolves once each side has read all that the other had sent, such as a Stop that came while a tool held this
 * process. Callers take turns, since the work that follows one answer may hold the process again.
 */
export function catchUp(): Promise<unknown> {
  return (catchingUp = catchingUp.then(() => setImmediate()).then(() => ask()));
}

/** The server's store, which outlives this process. */
export class ServerStore extends ConversationStore {
  /** A tool may hold this process for any time, and the server cannot go away without ending it. */
  override timeoutMs = Infinity;

  read(...args: [string, EntryFilter]): Promise<StoredEntry[]> {
    return ask({ method: 'read', args });
  }

  append(...args: [string, StoredEntry]): Promise<void> {
    return ask({ method: 'append', args });
  }

  replace(...args: [string, string, StoredEntry]): Promise<boolean> {
    return ask({ method: 'replace', args });
  }

  delete(...args: [string]): Promise<void> {
    return ask({ method: 'delete', args });
  }
}
