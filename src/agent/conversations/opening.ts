import { untilAborted } from '../../core/abort.js';
import { OUTCOME_UNKNOWN, ToolwrightError } from '../../core/errors.js';
import type { Message } from '../../core/message.js';
import { denial } from '../../registry/pipeline.js';
import { agentNamed } from '../features/handoffs.js';
import { callIdsIn } from '../history.js';
import { closeTurn, type Decisions, type RunState, type Slot } from '../loop/loop.js';
import type { RunStep } from '../run.js';
import { unseal } from '../stored-state.js';
import type { Conversation } from './conversation.js';
import { contentOf, messagesEntry } from './entry.js';
import type { StoredEntry } from './store.js';
import { historyOf, recentEntries } from './stored-history.js';

/** A run that has its history and may start. */
export interface Opening {
  state: RunState;
  /** The key of the entry that stands in for a resumed run until it ends. */
  standIn?: string;
  /** The resumable entries that a new question closed, by the keys that took their places. */
  closed?: Map<string, StoredEntry>;
}

/** Puts a new question after the stored history. The model will read that paused calls did not run, so they never may. */
export async function openQuestion(conversation: Conversation, { run, state }: RunStep): Promise<Opening> {
  const { store, id } = conversation;
  const input = state.messages.slice(state.inputStart);
  const closed = new Map<string, StoredEntry>();
  for (;;) {
    const entries = await untilAborted(recentEntries(conversation), run.signal);
    checkIsNew(input, entries.at(-1), id);
    const history = historyOf(conversation, entries, callIdsIn(input));
    let outdated = false;
    for (const entry of entries.filter(({ resumable }) => resumable)) {
      const plain = messagesEntry(contentOf(entry, id).messages);
      if (await store.replace(id, entry.key, plain)) closed.set(plain.key, entry);
      // Someone has just resumed it, so what was read is no longer true.
      else outdated = true;
    }
    if (!outdated) return { state: after(history, { ...state, messages: input }), closed };
  }
}

/** Takes a stopped run out of the store, so that nobody else can resume it. The given state only names it. */
export async function openResumption(conversation: Conversation, { run, state }: RunStep): Promise<Opening> {
  const { store, id } = conversation;
  const key = state.conversation?.entry;
  const reading = Promise.all([store.read(id, { resumable: true }), recentEntries(conversation)]);
  const [resumable, recent] = await untilAborted(reading, run.signal);
  const entry = resumable.find((candidate) => candidate.key === key);
  if (!entry) throw alreadyResumed(id);

  // Whatever can be refused is refused first, while the pause is still there.
  const stored = { ...unseal(contentOf(entry, id).state, undefined), traceId: state.traceId };
  agentNamed(run.root, stored.agentName);
  const messages = ifInterrupted(stored, run.decisions);
  const others = recent.filter((other) => other.key !== key);
  const history = historyOf(conversation, others, callIdsIn(messages));

  const standIn = messagesEntry(messages);
  if (!(await store.replace(id, entry.key, standIn))) throw alreadyResumed(id);
  return { state: after(history, stored), standIn: standIn.key };
}

function after(history: Message[], state: RunState): RunState {
  return { ...state, messages: [...history, ...state.messages], inputStart: history.length };
}

function alreadyResumed(id: string): ToolwrightError {
  return new ToolwrightError(
    'already_resumed',
    `This run no longer waits in conversation "${id}": it was resumed before, a later question closed it, or the ` +
      'conversation was deleted. conversation.paused() gives the one that waits now, if any.',
  );
}

const UNREPORTED = { content: `Error: This call has not reported back. ${OUTCOME_UNKNOWN}`, isError: true };

/** What is true of a resumed run while it runs, and stays true if its process dies. */
function ifInterrupted(state: RunState, decisions: Decisions = {}): Message[] {
  if (!state.turn) return state.messages;
  const isApproved = ({ id }: { id: string }) => !denial(decisions[id] ?? false);
  const mayRun = ({ result, pause }: Slot) => !result && (!pause || !!pause.state || pause.pending.some(isApproved));
  const slots = state.turn.slots.map((slot) => (mayRun(slot) ? { ...slot, result: UNREPORTED } : slot));
  return closeTurn({ ...state, turn: { ...state.turn, slots } }).messages;
}

/** `run(result.messages)` is how a history goes on without a conversation. With one, it would be stored twice. */
function checkIsNew(input: Message[], newest: StoredEntry | undefined, id: string): void {
  if (input.length < 2 || !newest) return;
  const { messages } = contentOf(newest, id);
  if (messages.length < 2 || !JSON.stringify(input).includes(JSON.stringify(messages).slice(1, -1))) return;
  throw new ToolwrightError(
    'invalid_input',
    `The run's input repeats what conversation "${id}" already holds. Pass only the new messages, or [] to go on.`,
  );
}
