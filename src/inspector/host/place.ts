import { AsyncLocalStorage } from 'node:async_hooks';
import type { Span } from '../protocol.js';
import type { RunCalls } from './run-calls.js';

/** Where running code stands among the spans. */
export interface Place {
  runId: string;
  /** The tools' own code that has started and not yet ended, by the id of its span. */
  working: Map<string, Promise<unknown>>;
  conversation?: string;
  span?: Span;
  /** Changes that span while it is open. */
  amend?: (changes: Partial<Span>) => void;
  /** Milliseconds that the span waited for the inspector, which are not its own time. */
  held?: number;
  /** Of the agent's run that the span is, or is a request of. */
  calls?: RunCalls;
}

export const places = new AsyncLocalStorage<Place>();

/** Gives the spans of `work` this run id. A span outside any run starts a run of its own. */
export const inRun = <T>(runId: string, work: () => T): T => places.run({ runId, working: new Map() }, work);

/** A cancelled call is answered at once, whether or not its code has stopped. This waits until all of it has. */
export async function untilToolsEnd(): Promise<void> {
  const working = places.getStore()?.working;
  while (working?.size) await Promise.allSettled(working.values());
}
