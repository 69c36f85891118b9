import { ToolwrightError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { AssistantMessage, ContentPart, Message, ToolCall } from '../core/message.js';
import type { ModelRequest } from '../core/model.js';
import { argumentsToReplay, attachmentLabel, shortenId } from './calls.js';
import { append, bodyJson, historyEncoder, outputFormat, toolListEncoder } from './request-json.js';
import type { Target, Vendor } from './wire-format.js';

/** The key of this format's provider data: the fields of a message or call that the API itself does not define. */
export const CHAT = 'openai.chat';

const MAX_ID_LENGTH = 40;
const TEXT_FILE = /^data:(?:text\/[^;,]+|application\/json)(?:;charset=utf-8)?;base64,/i;
/** Gemini refuses an unsigned call, and documents this stand-in for calls that another model made. */
const FOREIGN_SIGNATURE = { extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } };

/** Gateways pack signatures into long ids, so only OpenAI's own limit is applied. */
const wireId = (id: string, vendor: Vendor) => (vendor === 'openai' ? shortenId(id, MAX_ID_LENGTH) : id);

const isLinkedFile = (part: ContentPart) => part.type === 'file' && !part.url.startsWith('data:');

function wirePart(part: ContentPart): JsonObject {
  if (part.type === 'text') return { type: 'text', text: part.text };
  if (part.type === 'image') return { type: 'image_url', image_url: { url: part.url } };
  if (isLinkedFile(part)) {
    throw new ToolwrightError(
      'unsupported_attachment',
      `Chat Completions cannot fetch the file "${part.filename}" from a URL. Pass its bytes, or use api: 'responses'.`,
    );
  }
  // This API takes no file but a PDF.
  const header = TEXT_FILE.exec(part.url)?.[0];
  if (!header) return { type: 'file', file: { filename: part.filename, file_data: part.url } };
  return {
    type: 'text',
    text: `${part.filename}:\n${Buffer.from(part.url.slice(header.length), 'base64').toString()}`,
  };
}

export function chatAttachments(toolName: string, callId: string, attachments: readonly ContentPart[]): JsonObject[] {
  const parts = attachments.map((part) =>
    part.type === 'file' && isLinkedFile(part)
      ? { type: 'text', text: `${part.filename}: ${part.url}` }
      : wirePart(part),
  );
  return [{ type: 'text', text: attachmentLabel(toolName, callId) }, ...parts];
}

function wireCall(call: ToolCall, vendor: Vendor): JsonObject {
  const extras = call.provider?.[CHAT] as { function?: JsonObject } | undefined;
  const called = { name: call.name, arguments: argumentsToReplay(call.arguments, vendor) };
  const plain = { id: wireId(call.id, vendor), type: 'function', function: called };
  return extras ? { ...extras, ...plain, function: { ...extras.function, ...called } } : plain;
}

function wireAssistant({ content, toolCalls, provider }: AssistantMessage, vendor: Vendor): JsonObject {
  const extras = provider?.[CHAT] as JsonObject | undefined;
  if (!toolCalls?.length) return { ...extras, role: 'assistant', content };
  const calls = toolCalls.map((call) => wireCall(call, vendor));
  if (vendor === 'gemini' && !extras && !toolCalls[0]?.provider?.[CHAT])
    calls[0] = { ...calls[0], ...FOREIGN_SIGNATURE };
  const message: JsonObject = { ...extras, role: 'assistant', content: content || null, tool_calls: calls };
  if (vendor === 'deepseek') message.reasoning_content ??= '';
  return message;
}

/** A tool message holds only text, so its attachments are returned apart, for a user message to carry. */
function encodeMessage(message: Message, vendor: Vendor): { json: string; attachments?: string } {
  if (message.role === 'assistant') return { json: JSON.stringify(wireAssistant(message, vendor)) };
  if (message.role !== 'tool') {
    const { role, content } = message;
    return { json: JSON.stringify({ role, content: typeof content === 'string' ? content : content.map(wirePart) }) };
  }
  const id = wireId(message.callId, vendor);
  const json = JSON.stringify({ role: 'tool', tool_call_id: id, content: message.content });
  if (!message.attachments?.length) return { json };
  return { json, attachments: JSON.stringify(chatAttachments(message.name, id, message.attachments)).slice(1, -1) };
}

const encodeHistory = historyEncoder((messages, vendor) => {
  let list = '';
  let waiting = '';
  messages.forEach((message, index) => {
    const { json, attachments = '' } = encodeMessage(message, vendor);
    list = append(list, json);
    waiting = append(waiting, attachments);
    // Nothing may come between the results of one turn.
    if (waiting && messages[index + 1]?.role !== 'tool') {
      list = append(list, `{"role":"user","content":[${waiting}]}`);
      waiting = '';
    }
  });
  return list;
});

const encodeTools = toolListEncoder('openai-chat');

export function chatBody(request: ModelRequest, { model, vendor }: Target): string {
  const { settings, outputSchema, onText } = request;
  const { toolChoice } = settings;
  const tools = encodeTools(request.tools);
  const fields: Record<string, unknown> = {
    model,
    temperature: settings.temperature,
    top_p: settings.topP,
    reasoning_effort: settings.reasoningEffort,
  };
  const servedByOpenAI = vendor === 'openai' || /^(openai\/)?(gpt-\d|o\d)/.test(model);
  // OpenAI's reasoning models refuse the older name, and many other servers ignore the newer.
  fields[servedByOpenAI ? 'max_completion_tokens' : 'max_tokens'] = settings.maxTokens;
  if (tools) {
    fields.tool_choice =
      typeof toolChoice === 'object' ? { type: 'function', function: { name: toolChoice.name } } : toolChoice;
    fields.parallel_tool_calls = settings.parallelToolCalls;
  }
  if (onText) Object.assign(fields, { stream: true, stream_options: { include_usage: true } });

  let { instructions } = request;
  // Other servers hold every reply to a response format, so that no tool could be called. DeepSeek has none.
  if (outputSchema && (servedByOpenAI || (!tools && vendor !== 'deepseek'))) {
    fields.response_format = { type: 'json_schema', json_schema: outputFormat(outputSchema) };
  } else if (outputSchema) {
    const rule = `Your final answer must be only a JSON object of this schema: ${JSON.stringify(outputSchema)}`;
    instructions = instructions ? `${instructions}\n\n${rule}` : rule;
  }
  const system = instructions ? `{"role":"system","content":${JSON.stringify(instructions)}}` : '';
  return bodyJson(fields, settings.extra, 'messages', append(system, encodeHistory(request.messages, vendor)), tools);
}
