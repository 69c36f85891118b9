// The seam between a chat and the place where its runs take place.
import type { Claims, Lease } from '../agent/index.js';
import type { AnyAgent, Decisions, Message, PendingCall, RunOptions } from '../index.js';
import { codeOf, masked } from './errors.js';
import type { End, Opening } from './narrator.js';
import type { ChatCaller } from './options.js';
import type { ChatEvent, ChatMessage, ChatStep } from './protocol.js';
import type { StoredChat, Turn } from './stored-chat.js';
import { exchangesOf, messagesIn, unanswered, type Exchange } from './view.js';

/** The events of one response, in batches that are sent together. */
export type Feed = AsyncIterable<readonly ChatEvent[], void> | Iterable<readonly ChatEvent[], void>;

/** One request to one chat. */
export interface Visit {
  agent: AnyAgent;
  chat: StoredChat;
  caller: ChatCaller;
  /** The framework's own, for guards. */
  request: object;
  /** Aborted when the connection drops. */
  signal: AbortSignal;
  /** Never throws. */
  report: (error: unknown) => void;
}

/** What an edit or a regenerate has taken back. */
interface Replaced {
  claims: Claims;
  turn: Turn | undefined;
}

/** A run to start, or the one that waits and the decisions that it goes on with. */
export type Work = { purpose: string; opening: Opening; onPage: ChatStep[] } & (
  | ({ input: Message[]; replaced?: Replaced | undefined } & Pick<RunOptions, 'startWith' | 'chat'>)
  | { decisions: Decisions }
);

export interface Runner {
  /** The purpose of a run that goes on without holding the chat's lock. */
  busyWith(turn: Turn | undefined): Promise<string | undefined>;
  pending(turn: Turn | undefined): Promise<PendingCall[]>;
  /** Makes sure that no waiting call can still run once a new run has started. */
  abandon(turn: Turn | undefined): Promise<void>;
  /** Unless it throws, it is the runner's to release the lease. */
  run(work: Work, lease: Lease<Turn>): Promise<Feed>;
  /** The whole of the reply that is under way, if that can be had from here. */
  follow(turn: Turn | undefined): Promise<Feed | undefined>;
  stop(turn: Turn | undefined): Promise<void>;
}

export interface Standing {
  messages: Message[];
  pending: PendingCall[];
  exchanges: Exchange[];
  /** The last question, if no run has stored it. */
  unstored?: Exchange;
}

export async function standingOf(chat: StoredChat, turn: Turn | undefined, pending: PendingCall[]): Promise<Standing> {
  const messages = await chat.messages();
  const exchanges = exchangesOf(messages, pending);
  const isStored = !turn?.question || exchanges.some(({ question }) => question?.id === turn.question?.id);
  const unstored = isStored ? undefined : unanswered(turn.question);
  const last = (unstored ?? exchanges.at(-1))?.reply;
  if (last?.status === 'interrupted' && turn?.hasFailed) last.status = 'failed';
  return { messages, pending, exchanges, unstored };
}

export const shownIn = ({ exchanges, unstored }: Standing): ChatMessage[] =>
  messagesIn(unstored ? [...exchanges, unstored] : exchanges);

export function messagesBefore(standing: Standing, replyId: string): ChatMessage[] {
  const shown = shownIn(standing);
  return shown.slice(
    0,
    shown.findLastIndex(({ id }) => id === replyId),
  );
}

export const stepsOf = ({ exchanges }: Standing, { replyId }: Opening) =>
  exchanges.findLast(({ reply }) => reply.id === replyId)?.reply.steps ?? [];

export const endAfter = (error: unknown): End =>
  codeOf(error) === 'aborted'
    ? { type: 'end', status: 'interrupted' }
    : { type: 'end', status: 'failed', ...masked(error) };

/** A question that was blocked is not kept, even to be shown. */
export const turnAfter = (turn: Turn | undefined, end: End): Turn =>
  end.status === 'failed' && end.code === 'input_blocked' ? {} : { ...turn, hasFailed: end.status === 'failed' };
