import { setTimeout as sleep } from 'node:timers/promises';
import { untilAborted } from '../core/abort.js';
import type { ModelRequest, ModelResponse } from '../core/model.js';
import { piecesOf, wordsOf } from './script.js';

/** Delivers a prepared response as a model would: in pieces to the listeners, and not at all once aborted. */
export async function play(
  { signal, onText, onReasoning, onArguments, onToolCall }: ModelRequest,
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
    const { reasoning = '', content, toolCalls = [] } = response.message;
    for (const word of wordsOf(reasoning)) {
      await pause();
      onReasoning?.(word);
    }
    for (const word of wordsOf(content)) {
      await pause();
      onText(word);
    }
    for (const call of toolCalls) {
      await pause();
      for (const text of piecesOf(call.arguments)) onArguments?.({ callId: call.id, name: call.name, text });
      if (response.finishReason === 'malformed_call') continue;
      if (response.finishReason !== 'length' || call !== toolCalls.at(-1)) onToolCall?.(call);
    }
  }
  await pause();
  return response;
}
