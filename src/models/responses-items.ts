import type { Json, JsonObject } from '../core/json.js';
import type { AssistantMessage, Citation, ToolCall } from '../core/message.js';
import { argumentsText } from './calls.js';
import { hostedCallName } from './hosted-approval.js';

/**
 * Names this format for hosted tools and provider data. A message's data is its reply's items in order, with
 * `{ type: 'function_call' }` marking the place of each call; a call's data is the rest of its item.
 */
export const RESPONSES = 'openai.responses';

/** Stands between the texts of a reply that holds several messages. */
export const PARAGRAPH_BREAK = '\n\n';

interface Annotation {
  title?: string;
  filename?: string;
  url?: string;
  file_id?: string;
  index?: number;
  start_index?: number;
  end_index?: number;
}

export interface Item {
  type: string;
  id?: string;
  status?: string;
  phase?: string | null;
  content?: { text?: string; refusal?: string; annotations?: Annotation[] | null }[] | null;
  summary?: { text?: string }[] | null;
  encrypted_content?: string | null;
  call_id?: string | null;
  name?: string;
  arguments?: Json;
  server_label?: string;
  approval_request_id?: string | null;
  approve?: boolean;
}

export const textOf = ({ content }: Item): string =>
  content?.map((part) => part.text ?? part.refusal ?? '').join('') ?? '';

export const messagesOf = (items: readonly Item[]): Item[] =>
  items.filter((item) => item.type === 'message' && textOf(item));

export const joinedText = (messages: readonly Item[]): string => messages.map(textOf).join(PARAGRAPH_BREAK);

/** OpenAI gives summaries of reasoning, and open models its content. */
export const reasoningOf = (items: readonly Item[]): string =>
  items
    .filter((item) => item.type === 'reasoning')
    .flatMap(({ content, summary }) => [...(content ?? []), ...(summary ?? [])])
    .flatMap(({ text }) => text || [])
    .join(PARAGRAPH_BREAK);

export function readCall({ type: _type, call_id, name = '', arguments: args, ...rest }: Item): ToolCall {
  return { id: call_id ?? '', name, arguments: argumentsText(args), provider: { [RESPONSES]: rest as JsonObject } };
}

const isCall = ({ type }: Item): boolean => type === 'function_call' || type === 'mcp_approval_request';

/** A request for approval is a call like any other, so that it can wait, and is on record. */
function readHostedCall({ id = '', name = '', server_label: serverLabel = '', arguments: args }: Item): ToolCall {
  const hosted = { serverLabel, name };
  return {
    id,
    name: hostedCallName(hosted),
    arguments: argumentsText(args),
    hosted,
    provider: { [RESPONSES]: { id } },
  };
}

function citation(annotation: Annotation, offset: number): Citation {
  const { url, file_id, filename, title = filename, index, start_index = index, end_index = index } = annotation;
  return {
    ...(title !== undefined && { title }),
    ...(url !== undefined && { url }),
    ...(file_id !== undefined && { fileId: file_id }),
    ...(start_index !== undefined &&
      end_index !== undefined && { start: offset + start_index, end: offset + end_index }),
  };
}

function citationsOf(messages: readonly Item[]): Citation[] {
  const citations: Citation[] = [];
  let offset = 0;
  for (const { content } of messages) {
    for (const { text, refusal, annotations } of content ?? []) {
      for (const annotation of annotations ?? []) citations.push(citation(annotation, offset));
      offset += (text ?? refusal ?? '').length;
    }
    offset += PARAGRAPH_BREAK.length;
  }
  return citations;
}

/** A `structured` answer is the last message alone, since commentary before it would spoil the JSON. */
export function readItems(items: readonly Item[], structured: boolean): AssistantMessage {
  const messages = messagesOf(items).slice(structured ? -1 : 0);
  const message: AssistantMessage = { role: 'assistant', content: joinedText(messages) };
  const reasoning = reasoningOf(items);
  if (reasoning) message.reasoning = reasoning;
  const calls = items
    .filter(isCall)
    .map((item) => (item.type === 'function_call' ? readCall(item) : readHostedCall(item)));
  if (calls.length > 0) message.toolCalls = calls;
  const citations = citationsOf(messages);
  if (citations.length > 0) message.citations = citations;
  const kept = items.map((item) => (isCall(item) ? { type: 'function_call' } : item));
  message.provider = { [RESPONSES]: kept as unknown as Json[] };
  return message;
}
