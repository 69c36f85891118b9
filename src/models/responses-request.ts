import type { JsonObject } from '../core/json.js';
import type { AssistantMessage, ContentPart, Message, ToolCall } from '../core/message.js';
import type { ModelRequest } from '../core/model.js';
import { historyJson, type Encode } from './history/encoder.js';
import { ToolsMessage } from './history/tools-message.js';
import { fitRequest } from './profiles/fit-request.js';
import type { Profile, Target } from './profiles/profile.js';
import { append, bodyJson, outputFormat, toolsEncoder } from './request-json.js';
import { approvalIdOf, approvalRequest, approvalResponse, reportedIn } from './responses-approvals.js';
import { RESPONSES, joinedText, messagesOf, textOf, type Item } from './responses-items.js';

export function wirePart(part: ContentPart): JsonObject {
  if (part.type === 'text') return { type: 'input_text', text: part.text };
  if (part.type === 'image') return { type: 'input_image', image_url: part.url, detail: 'auto' };
  return part.url.startsWith('data:')
    ? { type: 'input_file', filename: part.filename, file_data: part.url }
    : { type: 'input_file', file_url: part.url };
}

/** An item's `id` ties it to the reasoning before it, so it goes back only when that does. */
function wireCall(call: ToolCall, withId: boolean): object {
  if (call.hosted) return approvalRequest(call);
  const extras = call.provider?.[RESPONSES] as JsonObject | undefined;
  return {
    ...extras,
    id: withId ? extras?.id : undefined,
    type: 'function_call',
    call_id: call.id,
    name: call.name,
    arguments: call.arguments,
  };
}

/** Nothing is stored at the server, so reasoning must bring its own content; and it may not come last. */
function replayable(items: readonly Item[], profile: Profile): Item[] | undefined {
  const kept = items.slice(0, items.findLastIndex((item) => item.type !== 'reasoning') + 1);
  const isHollow = ({ type, encrypted_content, content }: Item) =>
    type === 'reasoning' && !encrypted_content && !(profile.plainReasoning && content?.length);
  return kept.some(isHollow) ? undefined : kept;
}

function wireAssistant({ content, toolCalls = [], provider }: AssistantMessage, profile: Profile): object[] {
  const stored = (provider?.[RESPONSES] ?? []) as unknown as Item[];
  const messages = messagesOf(stored);
  // The message itself has the last word: once edited, what was stored beside it is out of date.
  const current =
    stored.filter((item) => item.type === 'function_call').length === toolCalls.length &&
    (content === joinedText(messages) || content === joinedText(messages.slice(-1)));
  const items = current && replayable(stored, profile);
  if (items) {
    let next = 0;
    return items.map((item) => (item.type === 'function_call' ? wireCall(toolCalls[next++] as ToolCall, true) : item));
  }
  const said = current
    ? messages.map((item) => ({ role: 'assistant', content: textOf(item), phase: item.phase }))
    : [{ role: 'assistant', content, phase: messages.at(-1)?.phase }].filter(() => content);
  return [...said, ...toolCalls.map((call) => wireCall(call, false))];
}

function wireOther(message: Exclude<Message, AssistantMessage>): object {
  if (message.role !== 'tool') {
    const { role, content } = message;
    return { role, content: typeof content === 'string' ? content : content.map(wirePart) };
  }
  const { callId, content: text, attachments } = message;
  const output = attachments ? [{ type: 'text', text } as const, ...attachments].map(wirePart) : text;
  return { type: 'function_call_output', call_id: callId, output };
}

const encodeTools = toolsEncoder('openai');

function wireTools({ tools, content }: ToolsMessage, profile: Profile): object[] {
  const definitions: unknown = JSON.parse(`[${encodeTools(tools, profile)}]`);
  const item = { type: 'additional_tools', role: 'developer', tools: definitions };
  return content ? [item, { role: 'developer', content }] : [item];
}

/** What stands for an approval depends on whether the next reply reports its call. */
function encodeInput(
  messages: readonly Message[],
  profile: Profile,
  approvedCalls?: readonly string[],
): ReturnType<Encode> {
  const input: object[] = [];
  let provisional = false;
  let calls: readonly ToolCall[] | undefined;
  const isReportedAfter = (index: number, id: string): boolean => {
    while (messages[++index] && messages[index]?.role !== 'assistant');
    const reply = messages[index] as AssistantMessage | undefined;
    provisional ||= !reply;
    return !!reply && reportedIn(wireAssistant(reply, profile) as Item[]).includes(id);
  };
  messages.forEach((message, index) => {
    if (message.role === 'assistant') {
      calls = message.toolCalls;
      const items = wireAssistant(message, profile) as Item[];
      // A yes that is stored in the message itself, with no report of its call.
      const unsettled = items.filter(
        (item) => item.approve && !reportedIn(items).includes(item.approval_request_id ?? ''),
      );
      input.push(...items.filter((item) => !unsettled.includes(item)));
      for (const { approval_request_id: id } of unsettled)
        input.push(approvalResponse(id ?? '', isReportedAfter(index, id ?? '')));
      return;
    }
    const hosted = message.role === 'tool' && calls?.find((call) => call.hosted && call.id === message.callId);
    if (hosted) {
      const id = approvalIdOf(hosted);
      const isYes = isReportedAfter(index, id) || !!approvedCalls?.includes(hosted.id);
      input.push(approvalResponse(id, isYes, message));
    } else if (message instanceof ToolsMessage) input.push(...wireTools(message, profile));
    else input.push(wireOther(message));
  });
  return { json: JSON.stringify(input).slice(1, -1), provisional };
}

export function responsesBody(request: ModelRequest, { model, profile, rules }: Target): string {
  const { settings, hostedTools = [] } = request;
  const { reasoningEffort } = settings;
  const fitted = fitRequest(request, profile);
  const { instructions, toolChoice, outputSchema } = fitted;
  let tools = encodeTools(fitted.tools, profile);
  for (const { definition } of hostedTools) tools = append(tools, JSON.stringify(definition));
  const fields: Record<string, unknown> = {
    model,
    store: false,
    instructions: instructions || undefined,
    temperature: settings.temperature,
    top_p: settings.topP,
    max_output_tokens: settings.maxTokens,
    reasoning: reasoningEffort && { effort: reasoningEffort },
    text: outputSchema && { format: { type: 'json_schema', ...outputFormat(outputSchema, profile) } },
    stream: request.onText && true,
    prompt_cache_key: profile.cacheKey ? request.cacheKey : undefined,
  };
  if (tools) {
    fields.tool_choice = typeof toolChoice === 'object' ? { type: 'function', name: toolChoice.name } : toolChoice;
    if (profile.parallelToolCalls) fields.parallel_tool_calls = settings.parallelToolCalls;
  }
  const input = historyJson(fitted.messages, rules, (added) => encodeInput(added, profile, request.approvedCalls));
  return bodyJson(fields, settings.extra, 'input', input, tools);
}
