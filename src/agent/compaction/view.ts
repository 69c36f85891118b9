// What a model is shown of a history, from the history alone: the same bytes in any process, so that the cache holds.
import type { Compaction, Message, ToolMessage } from '../../core/message.js';
import { headOf } from './head.js';
import { shortened, stubbed, withPointer } from './stand-ins.js';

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

export const uncompacted = (messages: readonly Message[]): Checkpoint => ({
  compaction: { kept: messages.length, whole: messages.length },
  at: messages.length,
});

/** A result never stands without its call, even if an overlapping run has moved the count. */
export function startOf(messages: readonly Message[], { compaction, at }: Checkpoint): number {
  let start = Math.max(at - compaction.kept, 0);
  while (start > 0 && messages[start]?.role === 'tool') start--;
  return start;
}

const isCut = (message: Message): message is ToolMessage => message.role === 'tool' && message.uncut !== undefined;

/** Gives `messages` itself when nothing is left out. */
export function viewOf(messages: readonly Message[], checkpoint: Checkpoint | undefined): readonly Message[] {
  if (!checkpoint) return messages.some(isCut) ? messages.map(withPointer) : messages;
  const { compaction, at } = checkpoint;
  const { whole, maxLength } = compaction;
  const view = [...headOf(compaction)];
  for (let index = startOf(messages, checkpoint); index < messages.length; index++) {
    const message = messages[index] as Message;
    if (index < at - whole) view.push(stubbed(message));
    else if (index < at && maxLength && !(index === at - 1 && message.role === 'user'))
      view.push(shortened(message, maxLength));
    else view.push(withPointer(message));
  }
  return view;
}
