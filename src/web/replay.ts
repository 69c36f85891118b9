import { masked } from './errors.js';
import { Narrator, started, type End, type Opening } from './narrator.js';
import type { ChatEvent, ChatReply, ChatStep } from './protocol.js';
import { messagesBefore, type Standing } from './runner.js';

export function openingOf({ id, steps }: ChatReply, standing: Standing): Opening {
  return { replyId: id, before: messagesBefore(standing, id), steps };
}

/**
 * Tells a stored reply as a run would have.
 *
 * @param onPage The steps that the page has.
 */
export function replayOf(reply: ChatReply, standing: Standing, onPage: ChatStep[] = []): ChatEvent[] {
  const { steps, status } = reply;
  const opening = openingOf(reply, standing);
  const end: End = status === 'failed' ? { type: 'end', status, ...masked(undefined) } : { type: 'end', status };
  return [...started(opening, onPage), ...new Narrator(opening).end(steps, end)];
}
