// What an AG-UI client holds of a chat. The stream, its snapshots and the history are all made from these messages.
import type { Citation } from '../../core/message.js';
import type { CallOutcome, ChatCall, ChatFile, ChatMessage, ChatStep } from '../protocol.js';
import { askedOf, isBlank, sourcesOf } from './live-reply.js';

const APPROVAL_SCHEMA = {
  type: 'object',
  properties: { approved: { type: 'boolean' }, editedArgs: { type: 'object' }, reason: { type: 'string' } },
  required: ['approved'],
  additionalProperties: false,
};

export const stepId = (replyId: string, index: number): string => `${replyId}-${index}`;
export const reasoningId = (id: string): string => `${id}-reasoning`;

function filePart({ url, mediaType, filename }: ChatFile): object {
  const head = /^data:[^,]*;base64,/.exec(url)?.[0];
  return {
    type: mediaType.startsWith('image/') ? 'image' : 'document',
    source: { type: head ? 'data' : 'url', value: url.slice(head?.length), mimeType: mediaType },
    metadata: filename === undefined ? undefined : { filename },
  };
}

function contentOf(text: string, files: ChatFile[] = []): string | object[] {
  return files.length === 0 ? text : [...(text ? [{ type: 'text', text }] : []), ...files.map(filePart)];
}

function outcomeContent(outcome: CallOutcome): string | object[] {
  if (outcome.status === 'denied') return 'This call was not approved, so it did not run.';
  if (outcome.status === 'error') return outcome.error;
  return contentOf(typeof outcome.value === 'string' ? outcome.value : JSON.stringify(outcome.value), outcome.files);
}

export const resultMessage = (id: string, callId: string, outcome: CallOutcome) => ({
  id: `${id}-${callId}`,
  role: 'tool',
  toolCallId: callId,
  content: outcomeContent(outcome),
  metadata: { status: outcome.status },
});

export const callMetadata = ({ parentId }: Pick<ChatCall, 'parentId'>): object | undefined =>
  parentId === undefined ? undefined : { parentId };

const toolCall = (call: ChatCall): object => ({
  id: call.callId,
  type: 'function',
  function: { name: call.name, arguments: JSON.stringify(call.input) },
  metadata: callMetadata(call),
});

export const sourcesMessage = (replyId: string, citations: Citation[]) => ({
  id: `${replyId}-sources`,
  role: 'activity',
  activityType: 'sources',
  content: { citations },
});

function stepMessages(id: string, step: ChatStep): object[] {
  const { reasoning, text, calls } = step;
  const toolCalls = calls.length > 0 ? calls.map(toolCall) : undefined;
  return [
    reasoning && { id: reasoningId(id), role: 'reasoning', content: reasoning },
    (text || toolCalls) && { id, role: 'assistant', content: text || undefined, toolCalls },
    ...calls.map(({ callId, outcome }) => outcome && resultMessage(id, callId, outcome)),
  ].flatMap((message) => (message ? [message] : []));
}

export const replyMessages = ({ id, steps }: { id: string; steps: ChatStep[] }): object[] =>
  steps.filter((step) => !isBlank(step)).flatMap((step, index) => stepMessages(stepId(id, index), step));

export const threadMessages = (messages: ChatMessage[]): object[] =>
  messages.flatMap((message) => {
    const { id, role } = message;
    if (role === 'user') return { id, role, content: contentOf(message.text, message.files) };
    const sources = sourcesOf(message.steps, message.status);
    return [...replyMessages(message), ...(sources.length > 0 ? [sourcesMessage(id, sources)] : [])];
  });

const interruptOf = ({ callId, name, waiting }: ChatCall): object => ({
  id: waiting?.id,
  reason: 'tool_call',
  toolCallId: callId,
  message: waiting?.problem ?? `Approve ${name}?`,
  responseSchema: APPROVAL_SCHEMA,
  metadata: waiting?.problem === undefined ? undefined : { problem: waiting.problem },
});

/** What the page is to do next. An outcome has room for its calls or for interrupts, and its calls come first. */
export function outcomeOf(calls: ChatCall[]): object {
  const asked = askedOf(calls);
  const pendingToolCallIds = asked.filter(({ waiting }) => waiting?.kind === 'external').map(({ callId }) => callId);
  return asked.length > 0 && pendingToolCallIds.length === 0
    ? { type: 'interrupt', interrupts: asked.map(interruptOf) }
    : { type: 'success', pendingToolCallIds };
}
