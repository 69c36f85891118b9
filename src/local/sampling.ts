import type { ModelSettings } from '../core/model.js';

/** From Qwen3's model card. Greedy decoding sends it, and others that think, round in circles. */
const WHILE_REASONING = { temperature: 0.6, topP: 0.95, topK: 20 };
const QWEN3_DIRECT = { temperature: 0.7, topP: 0.8, topK: 20 };

/** Models that have no way to answer without thinking first. */
const ALWAYS_REASONS = /thinking|qwq|\br1\b/i;

/** What a GGUF file says of its model. */
interface Identity {
  architecture: string;
  name?: string | undefined;
}

/** The maker's sampling where that is known, and otherwise greedy. Settings win, but reasoning is never greedy. */
export function samplingOf({ temperature, topP }: ModelSettings, reasons: boolean, { architecture, name }: Identity) {
  if (reasons || ALWAYS_REASONS.test(name ?? '')) {
    const advised = WHILE_REASONING;
    return { ...advised, temperature: temperature || advised.temperature, topP: topP ?? advised.topP };
  }
  if (!/^qwen3(moe)?$/.test(architecture)) return { temperature, topP };
  return { ...QWEN3_DIRECT, temperature: temperature ?? QWEN3_DIRECT.temperature, topP: topP ?? QWEN3_DIRECT.topP };
}
