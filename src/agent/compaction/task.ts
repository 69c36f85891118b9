// What the user has asked for, which outlasts everything else in a prompt.
import type { Digest, Message } from '../../core/message.js';
import { clip } from '../../core/text.js';
import { estimateMessages, estimateText } from '../estimate.js';
import { isQuestion } from '../history.js';
import { inText } from './stand-ins.js';

/** Shares of the room. A larger task would leave too little to work in, and is cut to the second. */
const LARGEST = 0.75;
export const CUT_TASK = 0.4;

export interface Task {
  /** Where it begins. The user's messages from there on stay whole. */
  start: number;
  /** In tokens. */
  size: number;
  /** It is in the earlier digest, and no question has come since. */
  isCarried?: boolean;
  /** Not even its last message fits. */
  isTooLong?: boolean;
}

export interface Asked {
  messages: readonly Message[];
  inputStart: number;
  /** Where the prompt begins so far, and what stands for all before that. */
  start: number;
  earlier: Digest | undefined;
}

/** The run's input; or if that is too much, the messages that the user sent last in a row; or the last of those. */
export function taskOf({ messages, inputStart, start, earlier }: Asked, room: number): Task {
  const last = messages.findLastIndex(isQuestion);
  const tooLong = { start: messages.length, size: room * CUT_TASK, isTooLong: true };
  if (last < start) {
    const size = estimateText(earlier?.latest.join('') ?? '');
    return { ...(size <= room * LARGEST ? { start: messages.length, size } : tooLong), isCarried: true };
  }
  const inARow = messages.findLastIndex(({ role }, index) => index < last && ['assistant', 'tool'].includes(role)) + 1;
  for (const from of [Math.min(inputStart, inARow), inARow, last]) {
    const size = estimateMessages(messages.slice(from).filter(isQuestion));
    // An input that holds earlier exchanges may be a whole history, and must not crowd out the work.
    if (size <= room * (from < inARow ? CUT_TASK : LARGEST)) return { start: from, size };
  }
  return tooLong;
}

/** The user's part of the digest, once the messages before `cut` have left. The lengths are in characters. */
export function questionsAfter(
  { messages, start, earlier }: Asked,
  task: Task,
  cut: number,
  lengths: { old: number; task: number },
): Pick<Digest, 'first' | 'latest'> {
  const leaving = messages.slice(start, cut).filter(isQuestion);
  const first = earlier?.first ?? (leaving[0] && inText(leaving[0], lengths.old));
  const ofTask = messages.slice(task.start, cut).filter(isQuestion);
  if (ofTask.length > 0) return { first, latest: ofTask.map((message) => inText(message, Infinity)) };
  const before = earlier?.latest ?? [];
  if (task.isCarried && !task.isTooLong) return { first, latest: before };
  const length = task.isTooLong && !messages.slice(cut).some(isQuestion) ? lengths.task : lengths.old;
  const last = leaving.at(-1);
  // The slack keeps the pointer of one that was cut before.
  return {
    first,
    latest: last ? [inText(last, length)] : before.slice(-1).map((text) => clip(text, Math.floor(length * 1.2))),
  };
}
