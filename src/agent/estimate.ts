// Sizes in tokens, without a tokenizer: each provider has its own, and few publish it.
import type { ContentPart, Message } from '../core/message.js';
import type { AddedTools, ModelRequest } from '../core/model.js';
import type { ToolSpec } from '../core/tool.js';
import { memoise } from '../schema/memoise.js';

export const BYTES_PER_TOKEN = 3.5;
/** Roles, ids and separators. */
const MESSAGE_TOKENS = 8;
/** About an image at a provider's full size, or a page of a document. */
const ATTACHMENT_TOKENS = 1500;

export const estimateText = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);

const estimatePart = (part: ContentPart): number =>
  part.type === 'text' ? estimateText(part.text) : ATTACHMENT_TOKENS;

const sum = <T>(items: readonly T[], sizeOf: (item: T) => number): number =>
  items.reduce((total, item) => total + sizeOf(item), 0);

export const estimateMessage = memoise((message: Message): number => {
  const { content } = message;
  const size = MESSAGE_TOKENS + (typeof content === 'string' ? estimateText(content) : sum(content, estimatePart));
  if (message.role === 'tool') return size + sum(message.attachments ?? [], estimatePart);
  if (message.role !== 'assistant') return size;
  return size + sum(message.toolCalls ?? [], (call) => MESSAGE_TOKENS + estimateText(call.name + call.arguments));
});

export const estimateMessages = (messages: readonly Message[]): number => sum(messages, estimateMessage);

const estimateTool = memoise(({ name, description, inputSchema }: ToolSpec) =>
  estimateText(name + description + JSON.stringify(inputSchema)),
);

const estimateAdded = ({ tools, guidance }: AddedTools): number => sum(tools, estimateTool) + estimateText(guidance);

export const estimateRequest = ({ instructions = '', tools, addedTools = [], messages }: ModelRequest): number =>
  estimateText(instructions) + sum(tools, estimateTool) + sum(addedTools, estimateAdded) + estimateMessages(messages);
