import { ToolwrightError, messageOf } from '../../core/errors.js';
import { aborted } from '../errors.js';
import { closeTurn, type RunEnd, type RunState } from '../loop/loop.js';
import type { RunStep, RunWrapper } from '../run.js';
import { seal } from '../stored-state.js';
import type { Conversation } from './conversation.js';
import { messagesEntry, newKey, stateEntry } from './entry.js';
import { openQuestion, openResumption, type Opening } from './opening.js';
import type { StoredEntry } from './store.js';

/** Starts a run from its conversation's history, and stores what it adds in one write, however it ends. */
export const remember: RunWrapper = (step, next) =>
  step.run.conversation === undefined && !step.state.conversation ? next(step) : inConversation(step, next);

const inConversation: RunWrapper = async (step, next) => {
  const { run, state } = step;
  const conversation = conversationOf(step);
  let opening: Opening;
  try {
    run.signal?.throwIfAborted();
    opening = await (isUnstarted(state) ? openQuestion : openResumption)(conversation, step);
  } catch (error) {
    return { status: 'failed', error: run.signal?.aborted ? aborted(run.signal) : error, state };
  }

  const key = newKey();
  const end = await next({ run, state: { ...opening.state, conversation: { id: conversation.id, entry: key } } });
  if (isUnstarted(end.state)) {
    // Without a reply nothing has happened, and the input may not have passed its guardrails.
    await reopen(conversation, opening);
    return end;
  }
  try {
    await save(conversation, opening, entryOf(end, key, run.root.config.stateSecret));
    return end;
  } catch (cause) {
    const message =
      `The run has ${end.status}, but conversation "${conversation.id}" could not store it: ${messageOf(cause)} ` +
      'Its messages are error.messages.slice(error.state.inputStart).';
    const error = new ToolwrightError('conversation_not_saved', message, { cause });
    return { status: 'failed', error, state: closeTurn(end.state) };
  }
};

const isUnstarted = ({ iteration, turn }: RunState): boolean => iteration === 0 && !turn;

function conversationOf({ run: { conversation }, state }: RunStep): Conversation {
  if (conversation !== undefined && !('store' in Object(conversation))) {
    throw new ToolwrightError(
      'invalid_option',
      "The option conversation takes the result of store.conversation('id').",
    );
  }
  const ownerId = state.conversation?.id ?? (isUnstarted(state) ? conversation?.id : undefined);
  if (conversation && conversation.id === ownerId) return conversation;
  throw new ToolwrightError(
    'conversation_mismatch',
    ownerId === undefined
      ? 'This state is from a run without a conversation, so resume it without one.'
      : `This state belongs to conversation "${ownerId}". Pass that to resume, as { conversation }.`,
  );
}

function entryOf({ status, state }: RunEnd, key: string, stateSecret: string | undefined): StoredEntry {
  const own: RunState = { ...state, messages: state.messages.slice(state.inputStart), inputStart: 0 };
  return status === 'completed' ? messagesEntry(own.messages, key) : stateEntry(seal(own, stateSecret), key);
}

/** A stand-in that is gone was deleted with its conversation, which must stay deleted. */
function save({ store, id }: Conversation, { standIn }: Opening, entry: StoredEntry): Promise<unknown> {
  return standIn ? store.replace(id, standIn, entry) : store.append(id, entry);
}

/** If this fails the history is still whole, and the run's own error is the one to report. */
async function reopen(
  { store, id }: Conversation,
  { closed = new Map<string, StoredEntry>() }: Opening,
): Promise<void> {
  await Promise.allSettled(Array.from(closed, ([key, entry]) => store.replace(id, key, entry)));
}
