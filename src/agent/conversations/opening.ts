import { untilAborted } from '../../core/abort.js';
import { ToolwrightError } from '../../core/errors.js';
import type { Message } from '../../core/message.js';
import { withoutCompaction } from '../compaction/view.js';
import { callIdsIn } from '../history.js';
import { closeTurn, decided, type RunState } from '../loop/loop.js';
import type { RunStep } from '../plugin.js';
import { agentNamed } from '../team.js';
import type { Conversation } from './conversation.js';
import { coverageOf, type Loaded } from './coverage.js';
import type { StoredEntry } from './entries.js';
import { closedKey, contentOf, messagesEntry, placeOf } from './entry.js';
import { historyOf, load } from './stored-history.js';

/** Takes resumable entries out of reach of other runs, and puts them back if this one comes to nothing. */
export class Claims {
  private readonly made: { entry: StoredEntry; standIn: StoredEntry; isTaken: Promise<boolean> }[] = [];

  constructor(private readonly conversation: Conversation) {}

  take(entry: StoredEntry, standIn: StoredEntry, signal: AbortSignal | undefined): Promise<boolean> {
    const isTaken = this.conversation.entries.replace(entry.key, standIn);
    this.made.push({ entry, standIn, isTaken });
    return untilAborted(isTaken, signal);
  }

  /** If this fails the history is still whole, and the run's own error is the one to report. */
  async release(): Promise<void> {
    const restoring = this.made.map(async ({ entry, standIn, isTaken }) => {
      if (await isTaken.catch(() => true)) await this.conversation.entries.replace(standIn.key, entry);
    });
    await Promise.allSettled(restoring);
  }
}

/** A run that has its history and may start. */
export interface Opening {
  state: RunState;
  /** The key of the entry that stands in for a resumed run until it ends. */
  standIn?: string;
}

/** Puts a new question after the stored history. The model will read that paused calls did not run, so they never may. */
export async function openQuestion(
  conversation: Conversation,
  { run, state }: RunStep,
  claims: Claims,
): Promise<Opening> {
  const { id } = conversation;
  const input = state.messages.slice(state.inputStart);
  for (;;) {
    const loaded = await untilAborted(load(conversation), run.signal);
    checkIsNew(input, loaded.parts.at(-1)?.entry, id);
    const history = historyOf(conversation, loaded.parts, callIdsIn(input));
    let outdated = false;
    for (const part of [...loaded.summarised, ...loaded.parts].filter(({ entry }) => entry.resumable)) {
      const { entry } = part;
      part.entry = messagesEntry(contentOf(entry, id).messages, closedKey());
      // Someone has just resumed it, so what was read is no longer true.
      if (!(await claims.take(entry, part.entry, run.signal))) outdated = true;
    }
    if (!outdated) return { state: after(loaded, history, { ...state, messages: input.map(withoutCompaction) }) };
  }
}

/** Takes a stopped run out of the store, so that nobody else can resume it. The given state only names it. */
export async function openResumption(
  conversation: Conversation,
  { run, state }: RunStep,
  claims: Claims,
): Promise<Opening> {
  const { entries, id } = conversation;
  const key = placeOf(state)?.entry;
  const reading = Promise.all([entries.read({ resumable: true }), load(conversation)]);
  const [resumable, recent] = await untilAborted(reading, run.signal);
  const entry = resumable.find((candidate) => candidate.key === key);
  const stopped = entry && contentOf(entry, id).state;
  if (!stopped) throw alreadyResumed(id);

  // Whatever can be refused is refused first, while the pause is still there.
  agentNamed(run.root, stopped.agentName);
  // The run goes on at the end of the history. If that has grown, its compactions would count what they never saw.
  const last = recent.parts.at(-1);
  const isLast = last?.entry.key === entry.key;
  const loaded = isLast
    ? { ...recent, parts: recent.parts.slice(0, -1) }
    : await untilAborted(load(conversation, key), run.signal);
  const holds = isLast && last.messages.some((message) => 'compaction' in message);
  const stored = { ...(holds ? stopped : uncompacted(stopped)), traceId: state.traceId };
  const { messages } = closeTurn(decided(stored, run.decisions));
  const history = historyOf(conversation, loaded.parts, callIdsIn(messages));

  const standIn = messagesEntry(messages);
  if (!(await claims.take(entry, standIn, run.signal))) throw alreadyResumed(id);
  return { state: after(loaded, history, stored), standIn: standIn.key };
}

function uncompacted({ turn, ...state }: RunState): RunState {
  const open = turn && { turn: { ...turn, message: withoutCompaction(turn.message) } };
  return { ...state, ...open, messages: state.messages.map(withoutCompaction) };
}

function after(loaded: Loaded, { messages, isTrimmed }: ReturnType<typeof historyOf>, state: RunState): RunState {
  const place = { ...placeOf(state), covers: coverageOf(loaded, state.runId), ...(isTrimmed && { isTrimmed }) };
  const plugins = { ...state.plugins, conversation: place };
  return { ...state, plugins, messages: [...messages, ...state.messages], inputStart: messages.length };
}

function alreadyResumed(id: string): ToolwrightError {
  return new ToolwrightError(
    'already_resumed',
    `This run no longer waits in conversation "${id}": it was resumed before, a later question closed it, or the ` +
      'conversation was deleted. conversation.paused() gives the one that waits now, if any.',
  );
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
