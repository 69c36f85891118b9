import type { AssistantMessage, ToolCall } from '../../core/message.js';
import { citationsOf } from './citations.js';
import { isOurCall, partsToKeep, textOf } from './replay.js';
import type { Generated, Part } from './specification.js';

const callOf = ({ toolCallId = '', toolName = '', input = '' }: Part): ToolCall => ({
  id: toolCallId,
  name: toolName,
  arguments: input,
});

export function assistantMessageOf(generated: Generated, key: string): AssistantMessage {
  const { content } = generated;
  const message: AssistantMessage = { role: 'assistant', content: textOf(content) };
  const reasoning = textOf(content, 'reasoning');
  if (reasoning) message.reasoning = reasoning;
  const toolCalls = content.filter(isOurCall).map(callOf);
  if (toolCalls.length > 0) message.toolCalls = toolCalls;
  const citations = citationsOf(generated, message.content);
  if (citations.length > 0) message.citations = citations;
  const kept = partsToKeep(content);
  if (kept) message.provider = { [key]: kept };
  return message;
}
