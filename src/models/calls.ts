// What both wire formats need to know about a tool call's arguments.
import { messageOf } from '../core/errors.js';
import type { Json } from '../core/json.js';
import type { ToolCall } from '../core/message.js';
import type { ModelResponse, ModelSettings } from '../core/model.js';

/** Some servers send arguments as an object rather than as text. */
export const argumentsText = (value: Json | undefined): string =>
  typeof value === 'string' ? value : value == null ? '' : JSON.stringify(value);

/** True when the text is the beginning of some JSON, as opposed to whole, empty or malformed. */
export function isCutOff(text: string): boolean {
  if (!/^\s*\{/.test(text)) return false;
  try {
    JSON.parse(text);
    return false;
  } catch (error) {
    const message = messageOf(error);
    return message.startsWith('Unexpected end') || Number(/JSON at position (\d+)/.exec(message)?.[1]) >= text.length;
  }
}

/** Why a reply ended, when the server says it ended normally: servers mislabel both calls and truncation. */
export function observedFinish(
  calls: readonly ToolCall[] | undefined,
  outputTokens: number | undefined,
  { maxTokens = Infinity }: ModelSettings,
): ModelResponse['finishReason'] {
  const last = calls?.at(-1);
  if (!last) return 'stop';
  return (outputTokens ?? 0) >= maxTokens || isCutOff(last.arguments) ? 'length' : 'tool_calls';
}
