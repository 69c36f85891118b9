import { isRecord, type Json, type JsonObject } from '../core/json.js';
import type { AssistantMessage, Citation, ToolCall } from '../core/message.js';
import type { ModelResponse, ModelSettings } from '../core/model.js';
import type { TokenCounts } from '../core/usage.js';
import { argumentsText } from './calls.js';
import { CHAT } from './chat-request.js';
import { finishOf, isNormalFinish, type StatedFinish } from './finish-reason.js';
import { checkList, invalidReply, reportedFailure } from './model-errors.js';

// Looser than the API's own description: these are the shapes that compatible servers really send.
export interface WireCall {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: Json } | null;
}

export interface WireMessage {
  content?: string | { text?: string; thinking?: { text?: string }[] | string }[] | null;
  reasoning_content?: unknown;
  reasoning?: unknown;
  refusal?: string | null;
  tool_calls?: WireCall[] | null;
  annotations?: { url_citation?: { url: string; title?: string; start_index?: number; end_index?: number } }[] | null;
}

export interface Choice {
  index?: number;
  message?: WireMessage | null;
  delta?: WireMessage | null;
  finish_reason?: string | null;
  native_finish_reason?: string | null;
  error?: Json;
}

export interface Completion {
  id?: string;
  model?: string;
  choices?: Choice[] | null;
}

const MESSAGE_FIELDS = new Set(['role', 'content', 'refusal', 'tool_calls', 'annotations', 'audio', 'function_call']);
const CALL_FIELDS = new Set(['index', 'id', 'type', 'function']);
const FUNCTION_FIELDS = new Set(['name', 'arguments']);

/** The fields beyond `known` that hold a value. */
function extrasOf(wire: object, known: Set<string>): JsonObject | undefined {
  let extras: JsonObject | undefined;
  for (const key in wire) {
    const value = (wire as JsonObject)[key];
    if (value != null && !known.has(key)) extras = { ...extras, [key]: value };
  }
  return extras;
}

export const messageExtras = (message: WireMessage): JsonObject | undefined => extrasOf(message, MESSAGE_FIELDS);

export function callExtras(call: WireCall): JsonObject | undefined {
  const extras = extrasOf(call, CALL_FIELDS);
  const inner = call.function && extrasOf(call.function, FUNCTION_FIELDS);
  return inner ? { ...extras, function: inner } : extras;
}

export const textOf = ({ content }: WireMessage): string =>
  Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '');

/** A server that uses both field names repeats itself. Mistral uses neither, but parts of the content. */
export function reasoningOf({ reasoning_content, reasoning, content }: WireMessage): string {
  const field = reasoning_content || reasoning;
  if (typeof field === 'string') return field;
  if (!Array.isArray(content)) return '';
  return content.map(({ thinking }) => textOf({ content: thinking })).join('');
}

export function readCall(wire: WireCall): ToolCall {
  const call: ToolCall = {
    id: typeof wire.id === 'string' ? wire.id : '',
    name: wire.function?.name ?? '',
    arguments: argumentsText(wire.function?.arguments),
  };
  const extras = callExtras(wire);
  if (extras) call.provider = { [CHAT]: extras };
  return call;
}

export const statedFinish = (choice: Choice): StatedFinish => ({
  reason: choice.finish_reason,
  native: choice.native_finish_reason,
});

export function checkChoice({ error, message, delta }: Choice): void {
  checkList((delta ?? message)?.tool_calls);
  if (error) throw reportedFailure(error);
}

export function checkCompletion(body: JsonObject): Completion {
  const choice = (body as Completion).choices?.[0];
  if (choice) checkChoice(choice);
  // Gemini leaves the message out of a reply that it blocked or could not read.
  const explained = choice && !isNormalFinish(statedFinish(choice));
  if (!isRecord(choice?.message) && !explained) throw invalidReply(JSON.stringify(body));
  return body;
}

function citationsOf({ annotations }: WireMessage): Citation[] | undefined {
  return annotations?.flatMap(({ url_citation: cited }) =>
    cited ? [{ url: cited.url, title: cited.title, start: cited.start_index, end: cited.end_index }] : [],
  );
}

export function readCompletion(
  { id, model, choices }: Completion,
  usage: TokenCounts | undefined,
  settings: ModelSettings,
): ModelResponse {
  const choice = choices?.[0] ?? {};
  const wire = choice.message ?? {};
  const message: AssistantMessage = { role: 'assistant', content: textOf(wire) + (wire.refusal ?? '') };
  const reasoning = reasoningOf(wire);
  if (reasoning) message.reasoning = reasoning;
  if (wire.tool_calls?.length) message.toolCalls = wire.tool_calls.map(readCall);
  const citations = citationsOf(wire);
  if (citations?.length) message.citations = citations;
  const extras = messageExtras(wire);
  if (extras) message.provider = { [CHAT]: extras };

  const stated = wire.refusal ? { reason: 'refusal' } : statedFinish(choice);
  const { finishReason, fault } = finishOf(stated, message, usage, settings);
  return { message, finishReason, fault, usage, id, model };
}
