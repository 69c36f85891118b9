import { setTimeout as sleep } from 'node:timers/promises';
import { untilAborted } from '../core/abort.js';
import type { ModelRequest, ModelResponse } from '../core/model.js';
import { wordsOf } from './script.js';

/** Delivers a prepared response as a model would: in pieces to the listeners, and not at all once aborted. */
export async function play(
  { signal, onText, onToolCall }: ModelRequest,
  prepare: () => Promise<ModelResponse>,
  paceMs = 0,
): Promise<ModelResponse> {
  signal?.throwIfAborted();
  const pause = async () => {
    if (paceMs > 0) await untilAborted(sleep(paceMs), signal);
    signal?.throwIfAborted();
  };
  const response = await untilAborted(prepare(), signal);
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
