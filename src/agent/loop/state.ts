import type { Decision, PendingCall } from '../../core/decision.js';
import type { Json, JsonObject } from '../../core/json.js';
import type {
  AssistantMessage,
  Attachment,
  Message,
  NestedWrite,
  ToolCall,
  ToolMessage,
  Waited,
} from '../../core/message.js';
import type { ModelResponse } from '../../core/model.js';
import type { Usage } from '../../core/usage.js';

export const STATE_VERSION = 2;

/** All that is kept of an error. */
export interface StoredError {
  code: string;
  message: string;
}

/** A call that waits: for a decision on itself or, with `under`, on work that is nested in it. */
export interface Pause {
  pending: PendingCall[];
  /** What the ids of nested pending calls start with, before a slash. */
  under?: string;
  /** The arguments that an approver gave the call, before it started. */
  edit?: JsonObject;
  /** What it has done so far, to be given back when it starts again. */
  calls?: Record<string, NestedCall>;
  runs?: NestedRun[];
  /** In the order in which they started. */
  writes?: [id: string, NestedWrite][];
}

export interface NestedCall {
  name: string;
  pause?: Pause;
  /** What the model is to be told of the arguments that approvers changed, in it and below it. */
  edits?: string[];
  /** The JSON of its own edited arguments, for a script to report. */
  edit?: string;
  waited?: Waited;
  /** In a chat: its result as a page may be shown it, if it has waited or a call inside it has. */
  shown?: CallResult;
  /** Without `text`, the call threw. */
  result?: { text?: string; value?: Json; attachments?: Attachment[]; error?: StoredError };
}

export interface NestedRun {
  /** A digest of its input. Without one, it stands for whichever run comes next. */
  input?: string;
  status: RunEnd['status'];
  state: RunState;
  error?: StoredError;
}

/** By the `id` of each pending call. */
export type Decisions = Readonly<Record<string, Decision | undefined>>;

export type CallResult = Omit<ToolMessage, 'role' | 'callId' | 'name'>;

/** How far one call of the open turn has come. */
export interface Slot {
  /** It may run beside its neighbours. */
  concurrent: boolean;
  result?: CallResult;
  pause?: Pause;
  /** The agent that is in control once the turn closes. */
  transfer?: string;
  waited?: Waited;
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
  /** Of the whole run, through all its pauses. */
  usage: Usage;
  /** Every call in here has exactly one result. */
  messages: Message[];
  /** Where this run's own messages begin. */
  inputStart: number;
  turn?: Turn;
  /** People outside the application are shown its calls, whoever resumes it. */
  isShown?: true;
  /** It runs inside a call of such a run, so they are shown those of its calls that wait. */
  showsWaits?: true;
  /** Each plugin's own state, under its name. It is the one part that is changed in place while a run goes on. */
  plugins: Record<string, object>;
  /** Present when the agent has a `stateSecret`. */
  signature?: string;
}

/** What asking the model came to. */
export interface Reply {
  /** Absent when it is withheld. */
  message?: AssistantMessage;
  usage: Usage;
  finishReason: ModelResponse['finishReason'];
  /** One for each call. */
  slots?: Slot[];
  /** The final answer's value, if that is not its text. */
  output?: unknown;
  /** Sent as the user's next message, when the answer will not do. */
  followUp?: string;
  /** Tells the run's followers why this turn's text is void. */
  retry?: string;
  /** Ends the run. */
  error?: Error;
}

/** Asking the model failed, so there was no turn. Its attempts may still have been billed. */
export interface NoReply {
  failure: unknown;
  usage: Usage;
}

/** What dispatching a call came to: a result, a pause, or neither after a dry run. */
export interface Outcome extends Omit<Slot, 'concurrent' | 'waited'> {
  /** Spent by the agents that the call ran. */
  usage?: Usage;
  /** Ends the run. */
  error?: Error;
}

/** How a run stopped, and the state that it reached. */
export type RunEnd = { state: RunState } & (
  { status: 'completed'; output: unknown } | { status: 'paused' } | { status: 'failed'; error: unknown }
);
