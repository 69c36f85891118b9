import { inlineData } from '../../core/attachment.js';
import type { AssistantMessage, Attachment, ContentPart, ToolCall, ToolMessage } from '../../core/message.js';
import type { ModelRequest } from '../../core/model.js';
import { argumentsToReplay, attachmentLabel } from '../calls.js';
import { type AiSdkLanguageModel, type Part, providerKey } from './specification.js';

export function filePart(part: Attachment, version: AiSdkLanguageModel['specificationVersion']): object {
  const inline = inlineData(part);
  const filename = part.type === 'file' ? part.filename : undefined;
  // A link does not say what it leads to, and the only documents that providers fetch are PDFs.
  const mediaType = inline?.mediaType ?? (part.type === 'image' ? 'image/*' : 'application/pdf');
  const data = inline?.base64 ?? new URL(part.url);
  const tagged = inline ? { type: 'data', data } : { type: 'url', url: data };
  return { type: 'file', filename, mediaType, data: version === 'v4' ? tagged : data };
}

const userPart = (part: ContentPart, model: AiSdkLanguageModel): object =>
  part.type === 'text' ? part : filePart(part, model.specificationVersion);

function callPart({ id, name, arguments: args }: ToolCall): object {
  const input: unknown = JSON.parse(argumentsToReplay(args, 'other'));
  return { type: 'tool-call', toolCallId: id, toolName: name, input };
}

/** Replays reasoning and signatures in their places, unless the message has been edited since. */
function assistantParts({ content, toolCalls = [], provider }: AssistantMessage, model: AiSdkLanguageModel): object[] {
  const stored = provider?.[providerKey(model)] as Part[] | undefined;
  const textOf = (parts: Part[]) => parts.map(({ type, text }) => (type === 'text' ? text : '')).join('');
  const calls = toolCalls.map(callPart);
  if (stored?.filter(({ type }) => type === 'tool-call').length !== calls.length || textOf(stored) !== content) {
    return content ? [{ type: 'text', text: content }, ...calls] : calls;
  }
  return stored.map(({ providerMetadata, ...part }) => ({
    ...(part.type === 'tool-call' ? calls.shift() : part),
    providerOptions: providerMetadata,
  }));
}

const resultPart = ({ callId, name, content, isError }: ToolMessage) => ({
  type: 'tool-result',
  toolCallId: callId,
  toolName: name,
  output: { type: isError ? 'error-text' : 'text', value: content },
});

/** Attachments follow in a user message: inside a result, several providers would send their bytes as text. */
function resultMessages(results: ToolMessage[], model: AiSdkLanguageModel): object[] {
  const attached = results.flatMap(({ name, callId, attachments = [] }): ContentPart[] =>
    attachments.length > 0 ? [{ type: 'text', text: attachmentLabel(name, callId) }, ...attachments] : [],
  );
  const message = { role: 'tool', content: results.map(resultPart) };
  if (attached.length === 0) return [message];
  return [message, { role: 'user', content: attached.map((part) => userPart(part, model)) }];
}

export function promptOf({ instructions, messages }: ModelRequest, model: AiSdkLanguageModel): object[] {
  const prompt: object[] = instructions ? [{ role: 'system', content: instructions }] : [];
  const results: ToolMessage[] = [];
  messages.forEach((message, index) => {
    const { role, content } = message;
    if (role === 'system') {
      prompt.push({ role, content });
    } else if (role === 'user') {
      const parts: ContentPart[] = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
      prompt.push({ role, content: parts.map((part) => userPart(part, model)) });
    } else if (role === 'assistant') {
      const parts = assistantParts(message, model);
      if (parts.length > 0) prompt.push({ role, content: parts });
    } else {
      results.push(message);
      if (messages[index + 1]?.role !== 'tool') prompt.push(...resultMessages(results.splice(0), model));
    }
  });
  return prompt;
}
