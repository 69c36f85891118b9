// What a thinking Claude refuses: a forced call, and going on with a turn that began without its thinking.
import { isRecord, type JsonObject } from '../../core/json.js';
import type { Message } from '../../core/message.js';
import type { Part } from './specification.js';

const FIELDS = ['thinking', 'reasoningConfig'];

/** The kind of thinking that these options turn on, such as `'enabled'` or `'adaptive'`. */
export function thinkingIn(options: JsonObject): unknown {
  const type = FIELDS.map((field): unknown => options[field]).find(isRecord)?.type;
  return type === 'disabled' ? undefined : type;
}

/** With a budget, thinking holds for a whole turn, and another model may have made the turn's first calls. */
export function withLegalThinking(options: JsonObject, messages: readonly Message[], key: string): JsonObject {
  if (thinkingIn(options) !== 'enabled') return options;
  const start = messages.findLastIndex(
    (message, index) => message.role === 'user' && messages[index - 1]?.role !== 'tool',
  );
  const first = messages.slice(start + 1).find((message) => message.role === 'assistant');
  const parts = first?.provider?.[key] as Part[] | undefined;
  if (!first?.toolCalls?.length || parts?.some(({ type }) => type === 'reasoning')) return options;
  return Object.fromEntries(Object.entries(options).filter(([field]) => !FIELDS.includes(field)));
}
