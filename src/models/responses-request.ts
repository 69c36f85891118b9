import type { JsonObject } from '../core/json.js';
import type { AssistantMessage, ContentPart, Message, ToolCall } from '../core/message.js';
import type { ModelRequest } from '../core/model.js';
import { argumentsToReplay, shortenId } from './calls.js';
import { append, bodyJson, messageEncoder, outputFormat, toolListEncoder } from './request-json.js';
import { approvalIdOf, approvalRequest, approvalResponse, reportedIn } from './responses-approvals.js';
import { RESPONSES, joinedText, messagesOf, textOf, type Item } from './responses-items.js';
import type { Target, Vendor } from './wire-format.js';

const MAX_ID_LENGTH = 64;

/** LiteLLM packs a Gemini signature into the id, and needs it back. */
const wireId = (id: string, vendor: Vendor) =>
  vendor !== 'openai' && id.includes('__thought__') ? id : shortenId(id, MAX_ID_LENGTH);

export function wirePart(part: ContentPart): JsonObject {
  if (part.type === 'text') return { type: 'input_text', text: part.text };
  if (part.type === 'image') return { type: 'input_image', image_url: part.url, detail: 'auto' };
  return part.url.startsWith('data:')
    ? { type: 'input_file', filename: part.filename, file_data: part.url }
    : { type: 'input_file', file_url: part.url };
}

/** An item's `id` ties it to the reasoning before it, so it goes back only when that does. */
function wireCall(call: ToolCall, vendor: Vendor, withId: boolean): object {
  if (call.hosted) return approvalRequest(call);
  const extras = call.provider?.[RESPONSES] as JsonObject | undefined;
  return {
    ...extras,
    id: withId ? extras?.id : undefined,
    type: 'function_call',
    call_id: wireId(call.id, vendor),
    name: call.name,
    arguments: argumentsToReplay(call.arguments, vendor),
  };
}

/** Nothing is stored at the server, so reasoning must bring its own content; and it may not come last. */
function replayable(items: readonly Item[], vendor: Vendor): Item[] | undefined {
  const kept = items.slice(0, items.findLastIndex((item) => item.type !== 'reasoning') + 1);
  const isHollow = ({ type, encrypted_content, content }: Item) =>
    type === 'reasoning' && !encrypted_content && (vendor === 'openai' || !content?.length);
  return kept.some(isHollow) ? undefined : kept;
}

function wireAssistant({ content, toolCalls = [], provider }: AssistantMessage, vendor: Vendor): object[] {
  const stored = (provider?.[RESPONSES] ?? []) as unknown as Item[];
  const messages = messagesOf(stored);
  // The message itself has the last word: once edited, what was stored beside it is out of date.
  const current =
    stored.filter((item) => item.type === 'function_call').length === toolCalls.length &&
    (content === joinedText(messages) || content === joinedText(messages.slice(-1)));
  const items = current && replayable(stored, vendor);
  if (items) {
    let next = 0;
    return items.map((item) =>
      item.type === 'function_call' ? wireCall(toolCalls[next++] as ToolCall, vendor, true) : item,
    );
  }
  const said = current
    ? messages.map((item) => ({ role: 'assistant', content: textOf(item), phase: item.phase }))
    : [{ role: 'assistant', content, phase: messages.at(-1)?.phase }].filter(() => content);
  return [...said, ...toolCalls.map((call) => wireCall(call, vendor, false))];
}

interface Encoded {
  json: string;
  /** The approvals whose calls it reports. */
  reports?: string[];
  /** Approvals that are stored in the message itself, with no report of their calls. They are not in `json`. */
  unsettled?: string[];
}

function encodeAssistant(message: AssistantMessage, vendor: Vendor): Encoded {
  const items = wireAssistant(message, vendor) as Item[];
  const reports = reportedIn(items);
  const isUnsettled = ({ approve, approval_request_id: id }: Item) => approve && !reports.includes(id ?? '');
  const json = JSON.stringify(items.filter((item) => !isUnsettled(item))).slice(1, -1);
  return { json, reports, unsettled: items.filter(isUnsettled).map((item) => item.approval_request_id ?? '') };
}

function encodeOther(message: Exclude<Message, AssistantMessage>, vendor: Vendor): string {
  if (message.role !== 'tool') {
    const { role, content } = message;
    return JSON.stringify({ role, content: typeof content === 'string' ? content : content.map(wirePart) });
  }
  const { callId, content: text, attachments } = message;
  const output = attachments?.length ? [{ type: 'text', text } as const, ...attachments].map(wirePart) : text;
  return JSON.stringify({ type: 'function_call_output', call_id: wireId(callId, vendor), output });
}

const encodeMessage = messageEncoder((message, vendor): Encoded =>
  message.role === 'assistant' ? encodeAssistant(message, vendor) : { json: encodeOther(message, vendor) },
);

function encodeInput({ messages, approvedCalls }: ModelRequest, vendor: Vendor): string {
  const isReportedAfter = (index: number, id: string): boolean => {
    while (messages[++index] && messages[index]?.role !== 'assistant');
    const reply = messages[index];
    return !!reply && !!encodeMessage(reply, vendor).reports?.includes(id);
  };
  let input = '';
  let calls: readonly ToolCall[] | undefined;
  messages.forEach((message, index) => {
    if (message.role === 'assistant') calls = message.toolCalls?.filter(({ hosted }) => hosted);
    const hosted = message.role === 'tool' && calls?.find(({ id }) => id === message.callId);
    if (hosted) {
      const id = approvalIdOf(hosted);
      const isYes = !!approvedCalls?.includes(hosted.id) || isReportedAfter(index, id);
      input = append(input, approvalResponse(id, isYes, message));
      return;
    }
    const { json, unsettled } = encodeMessage(message, vendor);
    input = append(input, json);
    for (const id of unsettled ?? []) input = append(input, approvalResponse(id, isReportedAfter(index, id)));
  });
  return input;
}

const encodeTools = toolListEncoder('openai');

export function responsesBody(request: ModelRequest, { model, vendor }: Target): string {
  const { settings, outputSchema, hostedTools = [] } = request;
  const { toolChoice, reasoningEffort } = settings;
  let tools = encodeTools(request.tools);
  for (const { definition } of hostedTools) tools = append(tools, JSON.stringify(definition));
  const fields: Record<string, unknown> = {
    model,
    store: false,
    instructions: request.instructions || undefined,
    temperature: settings.temperature,
    top_p: settings.topP,
    max_output_tokens: settings.maxTokens,
    reasoning: reasoningEffort && { effort: reasoningEffort },
    text: outputSchema && { format: { type: 'json_schema', ...outputFormat(outputSchema) } },
    stream: request.onText && true,
  };
  if (tools) {
    fields.tool_choice = typeof toolChoice === 'object' ? { type: 'function', name: toolChoice.name } : toolChoice;
    fields.parallel_tool_calls = settings.parallelToolCalls;
  }
  return bodyJson(fields, settings.extra, 'input', encodeInput(request, vendor), tools);
}
