import { ToolwrightError } from '../../core/errors.js';
import type { Message } from '../../core/message.js';
import { isQuestion } from '../history.js';

export function checkMaxMessages(maxMessages: number): void {
  if (maxMessages === Infinity || (Number.isInteger(maxMessages) && maxMessages >= 1)) return;
  throw new ToolwrightError('invalid_option', `maxMessages is ${maxMessages}, and must be a whole number from 1 up.`);
}

/**
 * The newest part of a history, in at most `maxMessages`. A call and its results stay or go together. The cut falls
 * before a question, since some providers refuse any other start; an exchange too long to fit loses its oldest steps.
 *
 * @example
 * trimMessages([question, call, result, answer], 2); // [question, answer]
 */
export function trimMessages(messages: readonly Message[], maxMessages: number): Message[] {
  checkMaxMessages(maxMessages);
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
