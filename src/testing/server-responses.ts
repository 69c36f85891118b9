import { newId } from '../core/ids.js';
import type { JsonObject } from '../core/json.js';
import type { Citation } from '../core/message.js';
import type { ModelResponse } from '../core/model.js';
import { tokensOf } from '../core/usage.js';
import { piecesOf, wordsOf } from './script.js';
import { gatewayUsage, now, resultText, type HistoryEntry, type ServerWire } from './server-wire.js';

type Part =
  { type: 'refusal'; refusal: string } | { type: 'output_text'; text: string; annotations: object[]; logprobs: [] };
type MessageItem = { type: 'message'; id: string; role: 'assistant'; status: string; content: [Part] };
type CallItem = { type: 'function_call'; id: string; status: string; call_id: string; name: string; arguments: string };
type Summary = { type: 'summary_text'; text: string };
type ReasoningItem = { type: 'reasoning'; id: string; summary: [Summary]; encrypted_content: string };
type Item = MessageItem | CallItem | ReasoningItem;

const annotationOf = ({ url, title = '', fileId, start = 0, end = 0 }: Citation) =>
  url
    ? { type: 'url_citation', url, title, start_index: start, end_index: end }
    : { type: 'file_citation', file_id: fileId, filename: title, index: start };

function outputOf({ message, finishReason }: ModelResponse): Item[] {
  const { reasoning, content: text, toolCalls = [], citations = [] } = message;
  const part: Part =
    finishReason === 'refusal'
      ? { type: 'refusal', refusal: text }
      : { type: 'output_text', text, annotations: citations.map(annotationOf), logprobs: [] };
  const status = 'completed';
  const output: (MessageItem | CallItem)[] = toolCalls.map(({ id, ...call }) => ({
    type: 'function_call',
    id: newId('fc'),
    status,
    call_id: id,
    ...call,
  }));
  if (text || output.length === 0)
    output.unshift({ type: 'message', id: newId('msg'), role: 'assistant', status, content: [part] });
  const last = output.at(-1);
  if (last && finishReason === 'length') last.status = 'incomplete';
  if (!reasoning) return output;
  const summary: [Summary] = [{ type: 'summary_text', text: reasoning }];
  return [{ type: 'reasoning', id: newId('rs'), summary, encrypted_content: newId('sealed') }, ...output];
}

function reply(response: ModelResponse, { model }: JsonObject) {
  const counts = tokensOf(response.usage);
  const cut = response.finishReason === 'length';
  const failed = response.finishReason === 'malformed_call';
  return {
    id: response.id,
    object: 'response',
    created_at: now(),
    model,
    status: failed ? 'failed' : cut ? 'incomplete' : 'completed',
    error: failed ? { code: 'tool_use_failed', message: 'Failed to call a function.' } : null,
    incomplete_details: cut ? { reason: 'max_output_tokens' } : null,
    instructions: null,
    metadata: {},
    temperature: 1,
    top_p: 1,
    tools: [],
    tool_choice: 'auto',
    parallel_tool_calls: true,
    output: outputOf(response),
    usage: {
      input_tokens: counts.inputTokens,
      input_tokens_details: { cached_tokens: counts.cachedTokens, cache_write_tokens: counts.cacheWriteTokens },
      output_tokens: counts.outputTokens,
      output_tokens_details: { reasoning_tokens: counts.reasoningTokens },
      total_tokens: counts.totalTokens,
      ...gatewayUsage(response),
    },
  };
}

function partEvents(part: Part): object[] {
  const isText = part.type === 'output_text';
  const [field, text] = isText ? ['text', part.text] : ['refusal', part.refusal];
  const logprobs = isText ? [] : undefined;
  const annotations = isText ? part.annotations : [];
  return [
    { type: 'response.content_part.added', part: { ...part, [field]: '', ...(isText && { annotations: [] }) } },
    ...wordsOf(text).map((delta) => ({ type: `response.${part.type}.delta`, delta, logprobs })),
    ...annotations.map((annotation, annotation_index) => ({
      type: 'response.output_text.annotation.added',
      annotation,
      annotation_index,
    })),
    { type: `response.${part.type}.done`, [field]: text, logprobs },
    { type: 'response.content_part.done', part },
  ].map((event) => ({ ...event, content_index: 0 }));
}

const callEvents = ({ name, arguments: args }: CallItem): object[] => [
  ...piecesOf(args).map((delta) => ({ type: 'response.function_call_arguments.delta', delta })),
  { type: 'response.function_call_arguments.done', name, arguments: args },
];

const summaryEvents = (part: Summary): object[] =>
  [
    { type: 'response.reasoning_summary_part.added', part: { ...part, text: '' } },
    ...wordsOf(part.text).map((delta) => ({ type: 'response.reasoning_summary_text.delta', delta })),
    { type: 'response.reasoning_summary_text.done', text: part.text },
    { type: 'response.reasoning_summary_part.done', part },
  ].map((event) => ({ ...event, summary_index: 0 }));

/** An item's fields as it begins, and the events that fill them. */
function growthOf(item: Item): [blank: object, events: object[]] {
  if (item.type === 'reasoning') return [{ summary: [] }, summaryEvents(item.summary[0])];
  return item.type === 'message'
    ? [{ content: [] }, partEvents(item.content[0])]
    : [{ arguments: '' }, callEvents(item)];
}

function itemEvents(item: Item, output_index: number): object[] {
  const [blank, inner] = growthOf(item);
  return [
    { type: 'response.output_item.added', output_index, item: { ...item, ...blank, status: 'in_progress' } },
    ...inner.map((event) => ({ ...event, item_id: item.id, output_index })),
    { type: 'response.output_item.done', output_index, item },
  ];
}

export const responsesWire: ServerWire = {
  history: ({ input = [] }) =>
    (typeof input === 'string' ? [] : (input as { type?: string; call_id: string; output?: unknown }[])).flatMap(
      ({ type, call_id: id, output }): HistoryEntry[] => {
        if (type === 'function_call') return [{ kind: 'call', id }];
        return type === 'function_call_output' ? [{ kind: 'result', id, text: resultText(output) }] : [];
      },
    ),

  reply,

  events(response, body) {
    const whole = reply(response, body);
    const started = {
      ...whole,
      status: 'in_progress',
      error: null,
      incomplete_details: null,
      output: [],
      usage: undefined,
    };
    return [
      { type: 'response.created', response: started },
      ...whole.output.flatMap(itemEvents),
      { type: `response.${whole.status}`, response: whole },
    ].map((event, sequence_number) => ({ ...event, sequence_number }));
  },

  trailer: () => [],

  errorEvent: (message) => ({ type: 'error', code: 'server_error', message, param: null, sequence_number: 0 }),
};
