import { isRecord, type Json, type JsonObject } from '../core/json.js';
import type { AssistantMessage, Citation, ToolCall } from '../core/message.js';
import type { ModelResponse, ModelSettings } from '../core/model.js';
import { argumentsText, observedFinish } from './calls.js';
import { CHAT } from './chat-request.js';
import { checkList, cutReply, invalidReply, reportedFailure } from './model-errors.js';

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
  error?: Json;
}

export interface Completion {
  id?: string;
  model?: string;
  choices?: Choice[] | null;
  usage?: {
    prompt_tokens?: number | null;
    completion_tokens?: number | null;
    prompt_tokens_details?: { cached_tokens?: number | null } | null;
    completion_tokens_details?: { reasoning_tokens?: number | null } | null;
  } | null;
}

const MESSAGE_FIELDS = new Set(['role', 'content', 'refusal', 'tool_calls', 'annotations', 'audio', 'function_call']);
const CALL_FIELDS = new Set(['index', 'id', 'type', 'function']);
const FUNCTION_FIELDS = new Set(['name', 'arguments']);
const CUT_OFF = new Set(['length', 'max_tokens', 'model_length']);
const INTERRUPTED = new Set(['error', 'abort', 'insufficient_system_resource']);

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

export function checkChoice({ error, finish_reason, message, delta }: Choice): void {
  checkList((delta ?? message)?.tool_calls);
  if (error) throw reportedFailure(error);
  if (finish_reason && INTERRUPTED.has(finish_reason)) throw cutReply(new Error(`finish_reason "${finish_reason}"`));
}

export function checkCompletion(body: JsonObject): Completion {
  const choice = (body as Completion).choices?.[0];
  if (choice) checkChoice(choice);
  if (!isRecord(choice?.message)) throw invalidReply(JSON.stringify(body));
  return body;
}

function citationsOf({ annotations }: WireMessage): Citation[] | undefined {
  return annotations?.flatMap(({ url_citation: cited }) =>
    cited ? [{ url: cited.url, title: cited.title, start: cited.start_index, end: cited.end_index }] : [],
  );
}

export function readCompletion({ id, model, choices, usage }: Completion, settings: ModelSettings): ModelResponse {
  const wire = choices?.[0]?.message ?? {};
  const reason = choices?.[0]?.finish_reason ?? '';
  const message: AssistantMessage = { role: 'assistant', content: textOf(wire) + (wire.refusal ?? '') };
  const reasoning = reasoningOf(wire);
  if (reasoning) message.reasoning = reasoning;
  if (wire.tool_calls?.length) message.toolCalls = wire.tool_calls.map(readCall);
  const citations = citationsOf(wire);
  if (citations?.length) message.citations = citations;
  const extras = messageExtras(wire);
  if (extras) message.provider = { [CHAT]: extras };

  const counts = usage && {
    inputTokens: usage.prompt_tokens ?? 0,
    outputTokens: usage.completion_tokens ?? 0,
    cachedTokens: usage.prompt_tokens_details?.cached_tokens ?? 0,
    reasoningTokens: usage.completion_tokens_details?.reasoning_tokens ?? 0,
  };
  let finishReason: ModelResponse['finishReason'];
  if (wire.refusal || reason === 'content_filter') finishReason = 'refusal';
  else if (CUT_OFF.has(reason)) finishReason = 'length';
  else finishReason = observedFinish(message.toolCalls, counts?.outputTokens, settings);
  return { message, finishReason, usage: counts ?? undefined, id, model };
}
