import type { ModelSettings } from '../core/model.js';

/** What Qwen3's makers ask for while it thinks. Greedy decoding sends it, and others that think, round in circles. */
const WHILE_REASONING = { temperature: 0.6, topP: 0.95, topK: 20 };

/** Greedy unless the settings say otherwise, but never while the model reasons. */
export function samplingOf({ temperature, topP }: ModelSettings, reasons: boolean) {
  if (!reasons) return { temperature, topP };
  return {
    ...WHILE_REASONING,
    temperature: temperature || WHILE_REASONING.temperature,
    topP: topP ?? WHILE_REASONING.topP,
  };
}
