// A stored history, as people are shown it.
import { isQuestion, isStandIn, userText } from '../agent/index.js';
import type { PendingCall } from '../core/decision.js';
import { digestOf } from '../core/ids.js';
import type { Json } from '../core/json.js';
import type { AssistantMessage, Message, NestedResult, ToolMessage, UserMessage } from '../core/message.js';
import { inputOf, outcomeOf, withoutEdits, type Result } from './outcome.js';
import type { ChatCall, ChatMessage, ChatReply, ChatStep, Question } from './protocol.js';
import { fileOf, replyIdOf } from './question.js';

/** A question and all that follows it. A history may begin with a reply to none, such as a greeting. */
export interface Exchange {
  question: Question | undefined;
  reply: ChatReply;
}

function questionOf(message: UserMessage, position: number): Question {
  const parts = typeof message.content === 'string' ? [] : message.content;
  const files = parts.flatMap((part) => (part.type === 'text' ? [] : fileOf(part)));
  return { id: message.id ?? `message_${position}`, text: userText(message).join('\n'), files };
}

export const unanswered = (question: Question | undefined): Exchange => ({
  question,
  reply: { role: 'assistant', id: replyIdOf(question ?? { id: '' }), steps: [], status: 'interrupted' },
});

export const messagesIn = (exchanges: readonly Exchange[]): ChatMessage[] =>
  exchanges.flatMap(({ question, reply }): ChatMessage[] =>
    question ? [{ role: 'user', ...question }, reply] : [reply],
  );

function stepOf({ content, reasoning = '', citations = [], toolCalls = [] }: AssistantMessage): ChatStep {
  const calls = toolCalls.map((call) => ({ callId: call.id, name: call.name, input: inputOf(call.arguments) }));
  return { reasoning, text: content, citations, calls };
}

const nestedIdOf = (id: string): string => `nested_${digestOf(id)}`;

/** Agents inside different calls may have been given the same call id. */
export const shownIdOf = ({ id, callId }: PendingCall): string => (id.includes('/') ? nestedIdOf(id) : callId);

/** @param isOpen Its step waits, so a stand-in for a result tells nothing yet. */
export function nestedCall(result: NestedResult, parentId: string, isOpen = false): ChatCall {
  const call = { callId: nestedIdOf(result.id), name: result.name, input: result.arguments, parentId };
  return isOpen && isStandIn(result) ? call : { ...call, ...endOf(result, call.input), waitedAs: result.id };
}

const endOf = (result: Result, input: Json) => ({
  input: withoutEdits(result).edit ?? input,
  outcome: outcomeOf(result),
});

function settle(step: ChatStep | undefined, result: ToolMessage, isOpen: boolean): void {
  const call = step?.calls.find(({ callId }) => callId === result.callId);
  if (!step || !call) return;
  if (!isOpen || !isStandIn(result)) Object.assign(call, endOf(result, call.input), { waitedAs: result.waited?.id });
  step.calls.push(...(result.nested ?? []).map((nested) => nestedCall(nested, call.callId, isOpen)));
}

function addWaiting({ calls }: ChatStep, pending: readonly PendingCall[]): void {
  const open = calls.filter((call) => !call.outcome && !pending.some((it) => shownIdOf(it) === call.callId));
  for (const call of pending) {
    const { id, kind, name, problem } = call;
    const callId = shownIdOf(call);
    const shown: ChatCall = { callId, name, input: call.arguments, waiting: { id, kind, ...(problem && { problem }) } };
    const own = calls.find((it) => it.callId === callId);
    const parentId = (open.find((it) => id.startsWith(`${it.callId}/`)) ?? open[0])?.callId;
    if (own) Object.assign(own, shown);
    else calls.push({ ...shown, parentId });
  }
}

const isSlip = (next: Message | undefined): boolean => next?.role === 'user' && !!next.followUp;

/** @param pending The calls that wait in the last reply. */
export function exchangesOf(messages: readonly Message[], pending: readonly PendingCall[]): Exchange[] {
  const exchanges: Exchange[] = [];
  const openFrom =
    pending.length > 0 ? messages.findLastIndex((it) => it.role === 'assistant' && !!it.toolCalls?.length) : Infinity;
  let openReply: { reply: ChatReply; step: ChatStep } | undefined;
  messages.forEach((message, index) => {
    if (message.role === 'user') {
      if (isQuestion(message)) exchanges.push(unanswered(questionOf(message, index)));
    } else if (message.role === 'tool') {
      settle(exchanges.at(-1)?.reply.steps.at(-1), message, index > openFrom);
    } else if (message.role === 'assistant' && !isSlip(messages[index + 1])) {
      if (exchanges.length === 0) exchanges.push(unanswered(undefined));
      const { reply } = exchanges.at(-1) as Exchange;
      const step = stepOf(message);
      reply.steps.push(step);
      reply.status = step.calls.length > 0 ? 'interrupted' : 'completed';
      if (index === openFrom) openReply = { reply, step };
    }
  });
  if (openReply) {
    addWaiting(openReply.step, pending);
    openReply.reply.status = 'waiting';
  }
  return exchanges;
}
