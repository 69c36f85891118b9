import type { Compaction, Message } from '../../core/message.js';
import { BYTES_PER_TOKEN, estimateMessage, estimateMessages } from '../estimate.js';
import { isQuestion } from '../history.js';
import { QUESTION_SHARE, SUMMARY_SHARE, digestAfter } from './head.js';
import { wholeText, withPointer } from './stand-ins.js';
import type { Material } from './summary.js';
import { CUT_TASK, questionsAfter, taskOf } from './task.js';
import { startOf, viewOf, type Checkpoint } from './view.js';

// Shares of the room beside the task. Each step frees at least two fifths of it, so that the cache is broken rarely.
const RECENT = 0.25;
const LAST_TURN = 0.6;
const AFTER_STUBS = 0.6;
const DIGEST = 0.3;
const MIN_LENGTH = 100;

export interface Means {
  /** The tokens that the messages may take before the next compaction. */
  room: number;
  /** Where the run's own messages begin. */
  inputStart: number;
  isWrite: (name: string) => boolean;
  summarise: (material: Material) => Promise<string>;
}

/** Without the task's messages, which have room of their own. */
function sizeOf(messages: readonly Message[], compaction: Compaction): number {
  const { kept, task = 0 } = compaction;
  const asked = messages.slice(messages.length - Math.min(kept, task)).filter(isQuestion);
  return estimateMessages(viewOf(messages, { compaction, at: messages.length })) - estimateMessages(asked);
}

/** Where the messages that stay whole begin: the last turn or question, and as many before it as fit. */
function recentStart(messages: readonly Message[], from: number, room: number): number {
  let [start, size] = [messages.length, 0];
  for (let index = messages.length - 1; index >= from; index--) {
    const message = messages[index] as Message;
    size += estimateMessage(withPointer(message));
    if (size > room && start < messages.length) break;
    if (message.role !== 'tool') start = index;
  }
  return start;
}

/** The last turn, with its texts cut until it fits. One with very many calls does not fit even so. */
function fitted(messages: readonly Message[], whole: Compaction, room: number): Compaction | undefined {
  if (sizeOf(messages, whole) <= room) return whole;
  for (
    let maxLength = Math.floor(room * BYTES_PER_TOKEN);
    maxLength >= MIN_LENGTH;
    maxLength = Math.floor(maxLength * 0.8)
  ) {
    if (sizeOf(messages, { ...whole, maxLength }) <= room) return { ...whole, maxLength };
  }
  // A question is never cut before it has been answered.
  return messages.at(-1)?.role === 'user' ? whole : undefined;
}

/** Makes stubs of old results and, where that is not enough, a digest of old turns. */
export async function shrink(messages: readonly Message[], last: Checkpoint, means: Means): Promise<Compaction> {
  const { inputStart, isWrite, summarise } = means;
  const at = messages.length;
  const start = startOf(messages, last);
  const { digest } = last.compaction;
  const asked = { messages, inputStart, start, earlier: digest };
  const task = taskOf(asked, means.room);
  const room = means.room - task.size;
  const keeping = (kept: number) => ({ kept, whole: kept, task: at - task.start });
  const lately = recentStart(messages, Math.max(start, last.at - last.compaction.whole), room * RECENT);
  const ofRecent = fitted(messages, keeping(at - lately), room * LAST_TURN) ?? keeping(0);
  const recent = at - ofRecent.kept;
  const withStubs = { ...ofRecent, kept: at - start, ...(digest && { digest }) };
  const older = sizeOf(messages, withStubs) - sizeOf(messages, ofRecent) - (task.isCarried ? task.size : 0);
  // A stub would keep less of an overlong task than the digest does.
  if (older <= room * (AFTER_STUBS - RECENT) && (task.isCarried ?? !task.isTooLong)) return withStubs;

  // A cut just before a question leaves no answer without it.
  const question = messages.findIndex((message, index) => index >= recent && isQuestion(message));
  const cut = question < 0 ? recent : question;
  const leaving = messages.slice(start, cut);
  const perToken = BYTES_PER_TOKEN * densityOf(leaving);
  const length = room * DIGEST * perToken;
  const material = { earlier: digest?.summary ?? '', messages: leaving, room: means.room * perToken * 0.7 };
  const summary = await summarise({ ...material, maxLength: Math.floor(length * SUMMARY_SHARE) });
  const lengths = { old: Math.floor(length * QUESTION_SHARE), task: Math.floor(means.room * CUT_TASK * perToken) };
  const questions = questionsAfter(asked, task, cut, lengths);
  const next = digestAfter(digest, { messages: leaving, questions, summary, isWrite, maxLength: length });
  return { ...withStubs, kept: at - cut, whole: at - cut, digest: next };
}

/** Characters to a byte. */
function densityOf(messages: readonly Message[]): number {
  const sample = messages.map((message) => wholeText(message).slice(0, 500)).join(' ');
  return sample ? sample.length / Buffer.byteLength(sample) : 1;
}
