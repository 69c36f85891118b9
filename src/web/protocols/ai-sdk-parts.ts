// What the page holds of a chat. The stream and the history are both made from these parts.
import type { Json } from '../../core/json.js';
import type { Citation } from '../../core/message.js';
import type { ChatCall, ChatFile, ChatMessage, ChatStep } from '../protocol.js';
import { askedOf, isBlank, sourcesOf } from './live-reply.js';

export interface ToolPart {
  type: `tool-${string}`;
  toolCallId: string;
  state: 'input-available' | 'approval-requested' | 'output-available' | 'output-error' | 'output-denied';
  input: Json;
  /** Without it, the page runs the call, and sends again by itself when it has an output. */
  providerExecuted: boolean;
  toolMetadata: { parentId?: string; problem?: string; queued?: true };
  output?: Json;
  errorText?: string;
  approval?: { id: string; approved?: false };
}

const QUEUED = 'This call is on hold until another is decided.';

/** @param asked The calls of its step that the page is asked about. */
export function toolPart(call: ChatCall, asked: ChatCall[] = []): ToolPart {
  const { callId, name, input, parentId, outcome, waiting } = call;
  const toolMetadata = parentId === undefined ? {} : { parentId };
  const part = { type: `tool-${name}`, toolCallId: callId, input, providerExecuted: true, toolMetadata } as const;
  if (outcome?.status === 'ok') return { ...part, state: 'output-available', output: outcome.value };
  if (outcome?.status === 'error') return { ...part, state: 'output-error', errorText: outcome.error };
  if (outcome) return { ...part, state: 'output-denied', approval: { id: callId, approved: false } };
  if (waiting && asked.includes(call)) {
    const { id, kind, problem } = waiting;
    const open = { ...part, toolMetadata: { ...toolMetadata, ...(problem && { problem }) } };
    return kind === 'approval'
      ? { ...open, state: 'approval-requested', approval: { id } }
      : { ...open, state: 'input-available', providerExecuted: false };
  }
  // The SDK sends an approval only when every other call of the step has ended, and has no state for one on hold.
  return asked.some((other) => other.waiting?.kind === 'approval')
    ? { ...part, state: 'output-error', errorText: QUEUED, toolMetadata: { ...toolMetadata, queued: true } }
    : { ...part, state: 'input-available' };
}

const filePart = ({ url, mediaType }: ChatFile) => ({ type: 'file', url, mediaType });

export function sourcePart({ url, title, fileId }: Citation, index: number): object {
  const sourceId = `source-${index}`;
  if (url !== undefined) return { type: 'source-url', sourceId, url, title };
  return { type: 'source-document', sourceId, mediaType: 'application/octet-stream', title: title ?? fileId ?? '' };
}

/** Files follow a step's calls once all have ended, so their place does not depend on which ended first. */
export function fileParts({ calls }: ChatStep): object[] {
  if (calls.some((call) => !call.outcome)) return [];
  return calls.flatMap(({ outcome }) => (outcome?.status === 'ok' && outcome.files) || []).map(filePart);
}

export const proseId = (type: 'text' | 'reasoning', index: number): string => `${type}-${index}`;

function stepParts(step: ChatStep, index: number): object[] {
  const { reasoning, text, calls } = step;
  const asked = askedOf(calls);
  return [
    { type: 'step-start' },
    ...(reasoning ? [{ type: 'reasoning', id: proseId('reasoning', index), text: reasoning, state: 'done' }] : []),
    ...(text ? [{ type: 'text', text, state: 'done' }] : []),
    ...calls.map((call) => toolPart(call, asked)),
    ...fileParts(step),
  ];
}

export function uiMessage(message: ChatMessage): object {
  const { id, role } = message;
  if (role === 'assistant') {
    const parts = message.steps.filter((step) => !isBlank(step)).flatMap(stepParts);
    return { id, role, parts: [...parts, ...sourcesOf(message.steps, message.status).map(sourcePart)] };
  }
  const files = message.files.map((file) => ({ ...filePart(file), filename: file.filename }));
  return { id, role, parts: message.text ? [...files, { type: 'text', text: message.text }] : files };
}
