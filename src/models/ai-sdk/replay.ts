// A reply's reasoning, signatures and hosted calls are kept with its message, and go back in their places.
import type { Json } from '../../core/json.js';
import type { AssistantMessage, ToolCall } from '../../core/message.js';
import { PLAIN_RULES } from '../history/index.js';
import { legalArguments } from '../history/tool-calls.js';
import type { Part } from './specification.js';

const REPLAYED = ['text', 'reasoning', 'custom', 'tool-call', 'tool-result'];

export const isOurCall = (part: Part): boolean => part.type === 'tool-call' && !part.providerExecuted;

export const textOf = (parts: readonly Part[], of = 'text'): string =>
  parts.reduce((all, { type, text = '' }) => (type === of ? all + text : all), '');

function keptOf(part: Part): Part {
  const { type, text, kind, providerMetadata, toolCallId, toolName, providerExecuted, result, isError } = part;
  if (isOurCall(part)) return { type, providerMetadata };
  // A hosted call may have been cut off.
  const input = part.input === undefined ? undefined : legalArguments(part.input, PLAIN_RULES);
  return { type, text, kind, providerMetadata, toolCallId, toolName, input, providerExecuted, result, isError };
}

export const replayedParts = (content: readonly Part[]): Part[] =>
  content.filter((part) => REPLAYED.includes(part.type) && (part.text !== '' || part.providerMetadata));

/** What has to be kept of a reply beyond its text and calls, if anything. */
export function partsToKeep(content: readonly Part[]): Json | undefined {
  const parts = replayedParts(content);
  if (parts.every((part) => (part.type === 'text' || isOurCall(part)) && !part.providerMetadata)) return undefined;
  // Providers leave `undefined` in their metadata, and a history is plain JSON.
  return JSON.parse(JSON.stringify(parts.map(keptOf))) as Json;
}

/** A message's parts as the provider gave them, unless the message has been edited since. */
export function partsOf({ content, toolCalls = [], provider }: AssistantMessage, key: string): Part[] {
  const calls = toolCalls.map(callPart);
  const kept = provider?.[key] as Part[] | undefined;
  if (kept?.filter(isOurCall).length !== calls.length || textOf(kept) !== content)
    return content ? [{ type: 'text', text: content }, ...calls] : calls;
  return kept.map((part) => (isOurCall(part) ? { ...part, ...calls.shift() } : part));
}

const callPart = ({ id, name, arguments: input }: ToolCall): Part => ({
  type: 'tool-call',
  toolCallId: id,
  toolName: name,
  input,
});

export const isHostedPart = (part: Part): boolean => part.type === 'tool-result' || part.providerExecuted === true;

/**
 * Providers refuse a hosted call without its result, and a result without its call. The result may be in a later
 * message, since Claude puts off a hosted call until the application's calls beside it are answered.
 */
export function unpairedIds(replies: readonly (readonly Part[])[]): Set<string | undefined> {
  const unpaired = new Set<string | undefined>();
  for (const parts of replies) {
    for (const part of parts) {
      if (isHostedPart(part) && !(part.type === 'tool-result' && unpaired.delete(part.toolCallId)))
        unpaired.add(part.toolCallId);
    }
  }
  return unpaired;
}

/** Providers refuse reasoning that led to nothing, as in a reply that was cut off, and a reply with nothing in it. */
export function withoutLooseReasoning(parts: readonly Part[]): Part[] {
  const last = parts.findLastIndex(({ type, text }) => type !== 'reasoning' && type !== 'custom' && text !== '');
  return last < 0 ? [] : parts.filter(({ type }, index) => index < last || type !== 'reasoning');
}

/** A part of a reply as a part of a prompt. */
export function promptPartOf(part: Part): object {
  const { type, toolCallId, toolName, providerExecuted, providerMetadata: providerOptions } = part;
  if (type === 'tool-call') {
    const input: unknown = JSON.parse(part.input ?? '{}');
    return { type, toolCallId, toolName, input, providerExecuted, providerOptions };
  }
  if (type !== 'tool-result') return { type, text: part.text, kind: part.kind, providerOptions };
  const output = { type: part.isError ? 'error-json' : 'json', value: part.result };
  return { type, toolCallId, toolName, output, providerOptions };
}
