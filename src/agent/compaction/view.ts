// What a model is shown of a history, from the history alone: the same bytes in any process, so that the cache holds.
import type { Compaction, Message, ToolMessage } from '../../core/message.js';
import { isQuestion } from '../history.js';
import { headOf } from './head.js';
import { shortened, stubbed, withPointer } from './stand-ins.js';
import { hasWrites, withWritesListed } from './writes.js';

/** A compaction, and the place of the reply that carries it. */
export interface Checkpoint {
  compaction: Compaction;
  at: number;
}

/** One that was made to stay under a conversation's `maxMessages` holds only under that limit. */
export function checkpointIn(messages: readonly Message[], maxMessages: number | undefined): Checkpoint | undefined {
  for (let at = messages.length - 1; at >= 0; at--) {
    const message = messages[at] as Message;
    const compaction = message.role === 'assistant' && message.compaction;
    if (compaction && (compaction.maxMessages ?? maxMessages) === maxMessages) return { compaction, at };
  }
  return undefined;
}

export function withoutCompaction<M extends Message>(message: M): M {
  if (!('compaction' in message)) return message;
  const { compaction: _compaction, ...rest } = message;
  return rest as M;
}

export const uncompacted = (messages: readonly Message[]): Checkpoint => ({
  compaction: { kept: messages.length, whole: messages.length },
  at: messages.length,
});

/** A result never stands without its call, even if a changed history has moved the count. */
export function startOf(messages: readonly Message[], { compaction, at }: Checkpoint): number {
  let start = Math.max(at - compaction.kept, 0);
  while (start > 0 && messages[start]?.role === 'tool') start--;
  return start;
}

export const isCut = (message: Message): message is ToolMessage =>
  message.role === 'tool' && message.uncut !== undefined;

/** Gives `messages` itself when nothing is left out. */
export function viewOf(messages: readonly Message[], checkpoint: Checkpoint | undefined): readonly Message[] {
  if (!checkpoint) {
    const isAsItIs = !messages.some((message) => isCut(message) || hasWrites(message));
    return isAsItIs ? messages : messages.map((message) => withWritesListed(withPointer(message), message));
  }
  const view = [...headOf(checkpoint.compaction)];
  for (let index = startOf(messages, checkpoint); index < messages.length; index++) {
    const message = messages[index] as Message;
    view.push(withWritesListed(formOf(message, checkpoint.at - index, checkpoint.compaction), message));
  }
  return view;
}

/** @param age How many messages before the checkpoint it stands. */
function formOf(message: Message, age: number, { whole, maxLength, task = 0 }: Compaction): Message {
  if (age <= task && isQuestion(message)) return message;
  if (age > whole) return stubbed(message);
  const isWhole = age <= 0 || !maxLength || (age === 1 && message.role === 'user');
  return isWhole ? withPointer(message) : shortened(message, maxLength);
}
