// Node's `fetch` gives up after five silent minutes, whatever its signal says. Only a dispatcher can lift that limit.
import { Failure } from './model-errors.js';

export const FETCH_LIMIT_MS = 300_000;

/** The part of undici's `Dispatcher` that `fetch` uses. */
export interface Dispatcher {
  dispatch(options: object, handler: object): boolean;
  readonly isMockActive?: boolean | undefined;
}

/** Where undici's `setGlobalDispatcher` keeps it, for every copy of undici to find. */
const globalDispatcher = (version: 1 | 2) =>
  Reflect.get(globalThis, Symbol.for(`undici.globalDispatcher.${version}`)) as Dispatcher | undefined;

/**
 * For a wait beyond the limit: a dispatcher that takes the way the request would have taken, through the user's proxy
 * or agent, but leaves the timing to the caller.
 */
export function patientDispatcher(timeoutMs: number, own?: Dispatcher): Dispatcher | undefined {
  if (timeoutMs <= FETCH_LIMIT_MS) return undefined;
  const usual = own ?? globalDispatcher(1) ?? globalDispatcher(2);
  if (!usual) return undefined;
  return {
    isMockActive: usual.isMockActive,
    dispatch(options, handler) {
      // The `fetch` of undici 8 has handlers of another shape, and a global dispatcher for those.
      const inner = own ?? ('onRequestStart' in handler ? globalDispatcher(2) : undefined) ?? usual;
      return inner.dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler);
    },
  };
}

/** Node's timers for the limit are coarse. */
const SLACK_MS = 2000;

/** A connection lost this late was dropped by a clock other than ours, which would drop a second attempt too. */
export function droppedWhileWaiting(cause: unknown, silentMs: number, timeoutMs: number): Failure | undefined {
  if (timeoutMs <= FETCH_LIMIT_MS || silentMs < FETCH_LIMIT_MS - SLACK_MS) return undefined;
  const message =
    `was dropped after ${Math.round(silentMs)} ms of silence, by a proxy or by a fetch of your own, ` +
    'which needs a dispatcher with longer headersTimeout and bodyTimeout';
  return new Failure('model_timeout', message, { cause, accepted: true });
}
