import { ToolwrightError } from '../../core/errors.js';
import type { Message } from '../../core/message.js';
import { estimateMessages } from '../estimate.js';
import { isQuestion } from '../history.js';

export function checkMaxMessages(maxMessages: number): void {
  if (maxMessages === Infinity || (Number.isInteger(maxMessages) && maxMessages >= 1)) return;
  throw new ToolwrightError('invalid_option', `maxMessages is ${maxMessages}, and must be a whole number from 1 up.`);
}

/** Providers cache no prompt shorter than this. */
const MIN_CACHED_TOKENS = 1024;

export const isWorthCaching = (messages: readonly Message[]): boolean =>
  estimateMessages(messages) >= MIN_CACHED_TOKENS;

/**
 * The newest part of a history, in at most `maxMessages`. A call and its results stay or go together. The cut falls
 * before a question, since some providers refuse any other start; an exchange too long to fit loses its oldest steps.
 * A history that is long enough for a provider to cache loses up to half of the limit at a time, so that its start holds.
 *
 * @example
 * trimMessages([question, call, result, answer], 2); // [question, answer]
 */
export function trimMessages(messages: readonly Message[], maxMessages: number): Message[] {
  checkMaxMessages(maxMessages);
  const most = newestOf(messages, maxMessages);
  if (messages.length <= maxMessages || !isWorthCaching(most)) return most;
  const step = Math.ceil(maxMessages / 2);
  const stepped = startingAt(messages.slice(Math.ceil((messages.length - maxMessages) / step) * step), isQuestion);
  return stepped.length > 1 ? stepped : most;
}

/** As many of the newest messages as the limit and a legal start allow. */
export function newestOf(messages: readonly Message[], maxMessages: number): Message[] {
  if (messages.length <= maxMessages) return [...messages];
  const newest = messages.slice(-maxMessages);
  const fromQuestion = startingAt(newest, isQuestion);
  if (fromQuestion.length > 0) return fromQuestion;

  const question = messages.findLast(isQuestion);
  const steps = startingAt(newest.slice(1), isStep);
  // Alone, the question would look as if nothing had been done about it.
  return question && steps.length > 0 ? [question, ...steps] : startingAt(newest, isStep);
}

const isStep = ({ role }: Message): boolean => role !== 'tool';

function startingAt(messages: Message[], isStart: (message: Message) => boolean): Message[] {
  const start = messages.findIndex(isStart);
  return start < 0 ? [] : messages.slice(start);
}
