import { setTimeout as sleep } from 'node:timers/promises';
import type { MaybePromise } from '../core/json.js';
import type { ModelRequest, ModelResponse } from '../core/model.js';
import { wordsOf } from './script.js';

/** Delivers a prepared response as a model would: in pieces to the listeners, and not at all once aborted. */
export async function play(
  { signal, onText, onToolCall }: ModelRequest,
  prepare: () => MaybePromise<ModelResponse>,
  paceMs = 0,
): Promise<ModelResponse> {
  signal?.throwIfAborted();
  const pause = async () => {
    if (paceMs > 0) await sleep(paceMs, undefined, { signal }).catch(() => undefined);
    signal?.throwIfAborted();
  };
  const response = await unlessAborted(prepare, signal);
  if (onText) {
    const { content, toolCalls = [] } = response.message;
    for (const word of wordsOf(content)) {
      await pause();
      onText(word);
    }
    for (const call of response.finishReason === 'length' ? toolCalls.slice(0, -1) : toolCalls) {
      await pause();
      onToolCall?.(call);
    }
  }
  await pause();
  return response;
}

async function unlessAborted<T>(work: () => MaybePromise<T>, signal?: AbortSignal): Promise<T> {
  if (!signal) return work();
  let stop = (): void => undefined;
  try {
    return await new Promise<T>((resolve, reject) => {
      stop = () => reject(signal.reason as Error);
      signal.addEventListener('abort', stop);
      Promise.resolve(work()).then(resolve, reject);
    });
  } finally {
    signal.removeEventListener('abort', stop);
  }
}
