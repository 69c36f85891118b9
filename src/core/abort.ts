const listenersBySignal = new WeakMap<AbortSignal, Set<() => void>>();

function notify(event: Event): void {
  for (const listener of listenersBySignal.get(event.target as AbortSignal) ?? []) listener();
}

const nothing = (): void => undefined;

/**
 * Calls `listener` when `signal` aborts, soon if it already has, and returns the way to stop listening. All callers
 * share one real listener, so thousands of runs on one signal neither slow it down nor raise Node's leak warning.
 */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (!signal) return nothing;
  const listeners = listenersBySignal.get(signal) ?? new Set();
  if (listeners.size === 0) {
    listenersBySignal.set(signal, listeners);
    signal.addEventListener('abort', notify);
  }
  listeners.add(listener);
  if (signal.aborted) {
    queueMicrotask(() => {
      if (listeners.has(listener)) listener();
    });
  }
  return () => {
    if (listeners.delete(listener) && listeners.size === 0) signal.removeEventListener('abort', notify);
  };
}

/** Rejects with the signal's reason as soon as it aborts, even if `work` pays it no attention. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const stopListening = onAbort(signal, () => {
      stopListening();
      reject(signal.reason as Error);
    });
    work.finally(stopListening).then(resolve, reject);
  });
}

/** The longest delay `setTimeout` honours: beyond it, the timer fires at once. */
export const MAX_DELAY_MS = 2 ** 31 - 1;

/** Like `setTimeout`, but a delay such as `Infinity` means never. */
export function startTimer(callback: () => void, delayMs: number): NodeJS.Timeout | undefined {
  return delayMs <= MAX_DELAY_MS ? setTimeout(callback, delayMs) : undefined;
}

/** A signal that aborts with `parent` or on its own. Unlike `AbortSignal.any`, it can let go of a long-lived parent. */
export function followSignal(parent: AbortSignal | undefined) {
  const controller = new AbortController();
  if (parent?.aborted) controller.abort(parent.reason);
  const release = onAbort(parent, () => controller.abort(parent?.reason));
  return {
    signal: controller.signal,
    release,
    abort(reason?: unknown): void {
      release();
      controller.abort(reason);
    },
  };
}
