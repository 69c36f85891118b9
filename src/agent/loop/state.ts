import type { AssistantMessage, Message, ToolCall, ToolMessage } from '../../core/message.js';
import type { Decision, PendingCall } from '../../core/decision.js';
import type { Usage } from '../../core/usage.js';

export const STATE_VERSION = 1;

/** A call that waits for approval: its own, or, with `state`, that of calls inside an agent it runs. */
export interface Pause {
  pending: PendingCall[];
  state?: RunState;
}

/** By the id of each pending call. */
export type Decisions = Readonly<Record<string, Decision | undefined>>;

export type CallResult = Pick<ToolMessage, 'content' | 'attachments' | 'isError'>;

/** How far one call of the open turn has come. */
export interface Slot {
  /** It may run beside its neighbours. */
  concurrent: boolean;
  result?: CallResult;
  pause?: Pause;
  /** The agent that takes over when the turn closes. */
  transfer?: string;
}

/** A model's calls and their progress. They join the history together, once every call has a result. */
export interface Turn {
  message: AssistantMessage & { toolCalls: ToolCall[] };
  slots: Slot[];
}

/** All there is to a run, as plain JSON. It holds no application context, no secret and no decision. */
export interface RunState {
  version: typeof STATE_VERSION;
  runId: string;
  traceId: string;
  /** The agent in control. */
  agentName: string;
  /** Model turns so far. */
  iteration: number;
  /** Turns in a row that had to be asked again. */
  retries: number;
  usage: Usage;
  /** Every call in here has exactly one result. */
  messages: Message[];
  /** Where this run's own messages begin; those before it came from a stored conversation. */
  inputStart: number;
  /** Where the run is stored. It can be resumed only there, and only while that entry stands. */
  conversation?: { id: string; entry: string };
  turn?: Turn;
  /** Present when the agent has a `stateSecret`. */
  signature?: string;
}

/** What asking the model came to. */
export interface Reply {
  /** Absent when it is withheld. Its calls have ids that are unique in the history. */
  message?: AssistantMessage;
  usage: Usage;
  /** One for each call. */
  slots?: Slot[];
  /** The final answer's value. */
  output?: unknown;
  /** Sent as the user's next message, when the answer will not do. */
  followUp?: string;
  /** This turn was wasted, and counts towards the retry limit. */
  retry?: boolean;
  /** Ends the run. */
  error?: Error;
}

/** What dispatching a call came to: a result, a pause, or neither after a dry run. */
export interface Outcome extends Omit<Slot, 'concurrent'> {
  /** Spent by an agent that the call ran. */
  usage?: Usage;
  /** Ends the run. */
  error?: Error;
}

export type RunEnd = { state: RunState } & (
  { status: 'completed'; output: unknown } | { status: 'paused' } | { status: 'failed'; error: unknown }
);
