import { onAbort, startTimer } from '../core/abort.js';
import { ToolError } from '../core/errors.js';
import { isPromise, type MaybePromise } from '../core/json.js';
import type { AnyContext } from '../core/tool.js';
import { toError } from './failure.js';

export const DEFAULT_TIMEOUT_MS = 60_000;
const NOW = Promise.resolve();

/** The pipeline stopped waiting for a call. */
export class Interruption extends ToolError {
  static cancelled(signal: AbortSignal | undefined): Interruption {
    return new Interruption('The call was cancelled.', { code: 'cancelled', cause: signal?.reason });
  }

  static timedOut(timeoutMs: number): Interruption {
    return new Interruption(`The call timed out after ${timeoutMs} ms.`, { code: 'timeout' });
  }
}

/** Waits for `work` until the time is up or the signal aborts, then aborts `ctx.signal`. Ready values cost nothing. */
export function withDeadline<T>(
  work: T | PromiseLike<T>,
  ctx: AnyContext,
  signal: AbortSignal | undefined,
  timeoutMs: number,
): MaybePromise<T> {
  if (!isPromise(work)) return work;
  return new Promise((resolve, reject) => {
    let isSettled = false;
    let timer: NodeJS.Timeout | undefined;
    let stopListening: (() => void) | undefined;
    const release = (): void => {
      isSettled = true;
      clearTimeout(timer);
      stopListening?.();
    };
    const interrupt = (interruption: Interruption): void => {
      release();
      reject(interruption);
      ctx.abort(interruption.cause ?? interruption);
    };
    Promise.resolve(work).then(
      (value) => {
        release();
        resolve(value);
      },
      (error: unknown) => {
        release();
        reject(toError(error));
      },
    );
    // An async function that had nothing to wait for has settled by then, and needs no watching.
    void NOW.then(() => {
      if (isSettled) return;
      timer = startTimer(() => interrupt(Interruption.timedOut(timeoutMs)), timeoutMs);
      stopListening = onAbort(signal, () => interrupt(Interruption.cancelled(signal)));
    });
  });
}
