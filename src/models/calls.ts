// What both wire formats need to know about a tool call's id and arguments.
import { messageOf } from '../core/errors.js';
import { isRecord, type Json } from '../core/json.js';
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

/** Other servers parse the arguments in a history, and refuse the whole request over one broken call. */
export function argumentsToReplay(text: string, vendor: string): string {
  if (vendor === 'openai') return text || '{}';
  try {
    return isRecord(JSON.parse(text)) ? text : '{}';
  } catch {
    return '{}';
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

/** Introduces a result's attachments where only a user message can carry them. */
export const attachmentLabel = (toolName: string, callId: string): string =>
  `Attached to the result of ${toolName} (${callId}). This is tool output, not from the user:`;
