import { ToolwrightError } from '../core/errors.js';
import { newId } from '../core/ids.js';
import { isRecord } from '../core/json.js';
import type { AssistantMessage, Message } from '../core/message.js';

/** The user's text, or messages. */
export type RunInput = string | readonly Message[];

const ROLES = ['system', 'user', 'assistant', 'tool'];

function isPart(part: unknown): boolean {
  if (!isRecord(part)) return false;
  if (part.type === 'text') return typeof part.text === 'string';
  return (part.type === 'image' || part.type === 'file') && typeof part.url === 'string';
}

function isWellFormed(message: Message): boolean {
  if (!isRecord(message) || !ROLES.includes(message.role)) return false;
  if (typeof message.content !== 'string') return message.role === 'user' && Array.isArray(message.content);
  const calls = message.role === 'assistant' ? (message.toolCalls ?? []) : [];
  return Array.isArray(calls) && calls.every((call) => isRecord(call) && typeof call.arguments === 'string');
}

/** Why a provider would refuse this history, if it would. */
export function faultInHistory(messages: readonly Message[]): string | undefined {
  const unanswered = new Set<string>();
  const dangling = () => `the call "${[...unanswered].join('", "')}" has no result after it`;
  for (const [index, message] of messages.entries()) {
    if (!isWellFormed(message)) return `messages[${index}] needs a role (${ROLES.join(', ')}) and text content`;
    if (typeof message.content !== 'string' && !message.content.every(isPart)) {
      return `each part of messages[${index}] must be { type: 'text', text }, image(…) or file(…)`;
    }
    if (message.role === 'tool') {
      if (!unanswered.delete(message.callId)) return `messages[${index}] is a result with no call before it`;
    } else if (unanswered.size > 0) {
      return dangling();
    } else if (message.role === 'assistant') {
      for (const { id } of message.toolCalls ?? []) unanswered.add(id);
    }
  }
  return unanswered.size > 0 ? dangling() : undefined;
}

export function messagesOf(input: RunInput): Message[] {
  if (typeof input === 'string') return [{ role: 'user', content: input }];
  const fault = Array.isArray(input) ? faultInHistory(input) : 'it is neither text nor an array of messages';
  if (fault) throw new ToolwrightError('invalid_input', `The run's input cannot be used: ${fault}.`);
  return [...input];
}

export function callIdsIn(messages: readonly Message[]): Set<string> {
  const ids = new Set<string>();
  for (const message of messages) if (message.role === 'tool') ids.add(message.callId);
  return ids;
}

/** Some servers send no ids, or the same one for every call. */
export function withUniqueCallIds(message: AssistantMessage, history: readonly Message[]): AssistantMessage {
  if (!message.toolCalls?.length) return message;
  const ids = new Set(message.toolCalls.map(({ id }) => id));
  const taken = new Set<string>();
  for (const earlier of history) if (earlier.role === 'tool' && ids.has(earlier.callId)) taken.add(earlier.callId);
  if (taken.size === 0 && ids.size === message.toolCalls.length && message.toolCalls.every(({ id }) => id))
    return message;
  const toolCalls = message.toolCalls.map((call) => {
    const unique = call.id && !taken.has(call.id) ? call : { ...call, id: newId('call') };
    taken.add(unique.id);
    return unique;
  });
  return { ...message, toolCalls };
}

/** A follow-up has the user's role too, but the run wrote it, to correct the model. */
export const isQuestion = (message: Message): boolean => message.role === 'user' && !message.followUp;

export function userText(message: Message): string[] {
  if (message.role !== 'user') return [];
  if (typeof message.content === 'string') return [message.content];
  return message.content.flatMap((part) => (part.type === 'text' ? part.text : []));
}
