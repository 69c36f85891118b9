import { ToolwrightError, messageOf } from '../../core/errors.js';
import type { Conversation } from '../conversations/conversation.js';
import { inTime, type StoredEntry } from '../conversations/entries.js';
import { messagesEntry, newKey, placeOf, stateEntry, type Place } from '../conversations/entry.js';
import { Journal } from '../conversations/journal.js';
import { Claims, openQuestion, openResumption, type Opening } from '../conversations/opening.js';
import { markUnsaved } from '../conversations/unsaved.js';
import { aborted } from '../errors.js';
import { closeTurn, type RunEnd, type RunState } from '../loop/loop.js';
import { withPlugin, type Next, type Plugin, type RunStep } from '../plugin.js';
import { seal } from '../stored-state.js';
import { recordWrites } from './record-writes.js';

const NAME = 'conversation';

const isUnstarted = ({ iteration, turn }: RunState): boolean => iteration === 0 && !turn;

function entryOf(own: RunState, { status }: RunEnd, key: string, stateSecret: string | undefined): StoredEntry {
  return status === 'completed' ? messagesEntry(own.messages, key) : stateEntry(seal(own, stateSecret), key);
}

async function inConversation(conversation: Conversation, step: RunStep, next: Next<RunStep, RunEnd>): Promise<RunEnd> {
  const { run, state } = step;
  const claims = new Claims(conversation);
  const comeToNothing = (end: RunEnd) =>
    inTime(claims.release(), run.signal).then(
      () => end,
      () => end,
    );
  let opening: Opening;
  try {
    run.signal?.throwIfAborted();
    opening = await (isUnstarted(state) ? openQuestion : openResumption)(conversation, step, claims);
  } catch (error) {
    return await comeToNothing({ status: 'failed', error: run.signal?.aborted ? aborted(run.signal) : error, state });
  }

  const place: Place = { ...placeOf(opening.state), id: conversation.id, entry: newKey() };
  const journal = new Journal(conversation.entries, opening.standIn);
  const start = { ...opening.state, plugins: { ...opening.state.plugins, [NAME]: place } };
  const end = await next(withPlugin({ run, state: start }, recordWrites(journal)));
  // Without a reply nothing has happened, and the input may not have passed its guardrails.
  if (isUnstarted(end.state)) return await comeToNothing(end);
  const save = () => journal.record(end.state, (own) => entryOf(own, end, place.entry, run.root.config.stateSecret));
  try {
    await inTime(save(), run.signal);
    return end;
  } catch (cause) {
    const message =
      `The run has ${end.status}, but conversation "${conversation.id}" could not store it: ${messageOf(cause)} ` +
      'To store it once, call conversation.append(error.messages.slice(error.state.inputStart)).';
    const error = new ToolwrightError('conversation_not_saved', message, { cause });
    const unsaved = { ...closeTurn(end.state), inputStart: end.state.inputStart + journal.closed };
    return { status: 'failed', error, state: markUnsaved(unsaved, conversation, save) };
  }
}

function checked(conversation: Conversation | undefined, state: RunState): Conversation {
  if (conversation !== undefined && !('store' in Object(conversation))) {
    throw new ToolwrightError(
      'invalid_option',
      "The option conversation takes the result of store.conversation('id').",
    );
  }
  const ownerId = placeOf(state)?.id ?? (isUnstarted(state) ? conversation?.id : undefined);
  if (conversation && conversation.id === ownerId) return conversation;
  throw new ToolwrightError(
    'conversation_mismatch',
    ownerId === undefined
      ? 'This state is from a run without a conversation, so resume it without one.'
      : `This state belongs to conversation "${ownerId}". Pass that to resume, as { conversation }.`,
  );
}

/** Starts a run from its conversation's history, and stores what it adds, however it ends. */
export const conversations: Plugin<Place> = {
  name: NAME,
  run(step, next, own) {
    const { conversation } = step.run;
    if (conversation === undefined && own.id === undefined) return next(step);
    return inConversation(checked(conversation, step.state), step, next);
  },
};
