import type { JsonObject } from '../core/json.js';
import type { AssistantMessage, Attachment, ContentPart, Message, ToolCall } from '../core/message.js';
import type { ModelRequest } from '../core/model.js';
import { attachmentLabel, legalPart } from './history/attachments.js';
import { historyJson } from './history/encoder.js';
import { fitRequest } from './profiles/fit-request.js';
import type { Profile, Target } from './profiles/profile.js';
import { PROFILES } from './profiles/servers.js';
import { append, bodyJson, outputFormat, toolsEncoder } from './request-json.js';

/** The key of this format's provider data: the fields of a message or call that the API itself does not define. */
export const CHAT = 'openai.chat';

function wirePart(part: ContentPart): JsonObject {
  if (part.type === 'text') return { type: 'text', text: part.text };
  if (part.type === 'image') return { type: 'image_url', image_url: { url: part.url } };
  return { type: 'file', file: { filename: part.filename, file_data: part.url } };
}

/** The content of the user message that carries a result's attachments, for a server that is not known. */
export const chatAttachments = (toolName: string, callId: string, attachments: readonly Attachment[]): JsonObject[] => [
  { type: 'text', text: attachmentLabel(toolName, callId) },
  ...attachments.map((part) => wirePart(legalPart(part, PROFILES.plain, 'tool'))),
];

function returned({ provider }: AssistantMessage | ToolCall, profile: Profile): JsonObject | undefined {
  const extras = provider?.[CHAT] as JsonObject | undefined;
  if (!extras) return undefined;
  const { returnedFields, refusedFields } = profile;
  const wanted = Object.entries(extras).filter(([field]) =>
    returnedFields === 'all' ? !refusedFields.includes(field) : returnedFields.includes(field),
  );
  return wanted.length > 0 ? Object.fromEntries(wanted) : undefined;
}

function wireCall(call: ToolCall, extras: { function?: JsonObject } | undefined): JsonObject {
  const called = { name: call.name, arguments: call.arguments };
  const plain = { id: call.id, type: 'function', function: called };
  return extras ? { ...extras, ...plain, function: { ...extras.function, ...called } } : plain;
}

function wireAssistant(message: AssistantMessage, profile: Profile): JsonObject {
  const { content, toolCalls } = message;
  const extras = returned(message, profile);
  // A gateway may keep the signature among the message's fields.
  const standIns = extras && profile.returnedFields === 'all' ? undefined : profile.callStandIns;
  const calls = toolCalls?.map((call, index) =>
    wireCall(call, returned(call, profile) ?? (index ? undefined : standIns)),
  );
  const said: JsonObject = calls
    ? { role: 'assistant', content: content || null, tool_calls: calls }
    : { role: 'assistant', content };
  return (extras ?? profile.messageStandIns) ? { ...profile.messageStandIns, ...extras, ...said } : said;
}

function wireMessage(message: Message, profile: Profile): JsonObject {
  if (message.role === 'assistant') return wireAssistant(message, profile);
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.callId, content: message.content };
  const { role, content } = message;
  if (typeof content === 'string') return { role, content };
  // A model without vision may take no list of parts at all.
  if (profile.mediaTypes.length === 0 && content.every((part) => part.type === 'text'))
    return { role, content: content.map(({ text }) => text).join('\n\n') };
  return { role, content: content.map(wirePart) };
}

const encodeTools = toolsEncoder('openai-chat');

export function chatBody(request: ModelRequest, { model, profile, rules }: Target): string {
  const { settings } = request;
  const { instructions, messages, toolChoice, outputSchema, tools: shown } = fitRequest(request, profile);
  const tools = encodeTools(shown, profile);
  const fields: Record<string, unknown> = {
    model,
    temperature: settings.temperature,
    top_p: settings.topP,
    reasoning_effort: settings.reasoningEffort,
    prompt_cache_key: profile.cacheKey ? request.cacheKey : undefined,
    cache_control: profile.cacheControl ? { type: 'ephemeral' } : undefined,
  };
  fields[profile.maxTokensField] = settings.maxTokens;
  if (tools) {
    fields.tool_choice =
      typeof toolChoice === 'object' ? { type: 'function', function: { name: toolChoice.name } } : toolChoice;
    if (profile.parallelToolCalls) fields.parallel_tool_calls = settings.parallelToolCalls;
  }
  if (request.onText) fields.stream = true;
  if (request.onText && profile.streamOptions) fields.stream_options = { include_usage: true };
  if (outputSchema) fields.response_format = { type: 'json_schema', json_schema: outputFormat(outputSchema, profile) };

  const system = instructions ? `{"role":"system","content":${JSON.stringify(instructions.toWellFormed())}}` : '';
  const history = historyJson(messages, rules, (added) => ({
    json: JSON.stringify(added.map((message) => wireMessage(message, profile))).slice(1, -1),
  }));
  return bodyJson(fields, settings.extra, 'messages', append(system, history), tools);
}
