// What a thinking Claude refuses: a forced call, and going on with a turn that began without its thinking.
import { isRecord, type JsonObject } from '../../core/json.js';
import type { Message } from '../../core/message.js';
import { generationOf } from './reasoning.js';
import { partsOf } from './replay.js';

const FIELDS = ['thinking', 'reasoningConfig'];

const kindIn = (options: JsonObject): unknown => FIELDS.map((field): unknown => options[field]).find(isRecord)?.type;

/** From version 5 on, Claude thinks unless it is told not to. */
export function isThinking(options: JsonObject, modelId: string): boolean {
  const kind = kindIn(options);
  return kind === undefined ? modelId.includes('claude') && generationOf(modelId) >= 5 : kind !== 'disabled';
}

/** With a budget, thinking holds for a whole turn, and another model may have made the turn's first calls. */
export function withLegalThinking(options: JsonObject, messages: readonly Message[], key: string): JsonObject {
  if (kindIn(options) !== 'enabled') return options;
  const start = messages.findLastIndex(
    (message, index) => message.role === 'user' && messages[index - 1]?.role !== 'tool',
  );
  const first = messages.slice(start + 1).find((message) => message.role === 'assistant');
  if (!first?.toolCalls?.length || partsOf(first, key).some(({ type }) => type === 'reasoning')) return options;
  return Object.fromEntries(Object.entries(options).filter(([field]) => !FIELDS.includes(field)));
}
