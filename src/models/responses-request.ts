import type { JsonObject } from '../core/json.js';
import type { AssistantMessage, ContentPart, ToolCall } from '../core/message.js';
import type { ModelRequest } from '../core/model.js';
import { argumentsToReplay, shortenId } from './calls.js';
import { append, bodyJson, messageEncoder, outputFormat, toolListEncoder } from './request-json.js';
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

const encodeMessage = messageEncoder((message, vendor): string => {
  if (message.role === 'assistant') return JSON.stringify(wireAssistant(message, vendor)).slice(1, -1);
  if (message.role !== 'tool') {
    const { role, content } = message;
    return JSON.stringify({ role, content: typeof content === 'string' ? content : content.map(wirePart) });
  }
  const { callId, content: text, attachments } = message;
  const output = attachments?.length ? [{ type: 'text', text } as const, ...attachments].map(wirePart) : text;
  return JSON.stringify({ type: 'function_call_output', call_id: wireId(callId, vendor), output });
});

const encodeTools = toolListEncoder('openai');

/** `earlier` holds the items of this same turn, when an approval has split it over several requests. */
export function responsesBody(request: ModelRequest, { model, vendor }: Target, earlier: readonly Item[]): string {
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
    const choice = typeof toolChoice === 'object' ? { type: 'function', name: toolChoice.name } : toolChoice;
    if (earlier.length === 0) fields.tool_choice = choice;
    fields.parallel_tool_calls = settings.parallelToolCalls;
  }
  let input = '';
  for (const message of request.messages) input = append(input, encodeMessage(message, vendor));
  for (const item of earlier) input = append(input, JSON.stringify(item));
  return bodyJson(fields, settings.extra, 'input', input, tools);
}
