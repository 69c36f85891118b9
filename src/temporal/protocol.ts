// What the workflow, its activities and its clients say to each other. Histories hold these shapes for as long as a
// run lasts, so a change must still replay the recorded ones. This file uses nothing of Node.
import type { Decisions, Dispatch, Outcome, Reply, RunState, StoredError } from '../agent/loop/loop.js';
import type { Json } from '../core/json.js';
import type { Message } from '../core/message.js';
import type { Decision, PendingCall } from '../core/decision.js';
import type { RemoteSpan } from '../tracing/index.js';
import type { Entry, Note } from './notes.js';

export const PROTOCOL_VERSION = 2;
export const WORKFLOW_TYPE = 'toolwrightRun';
export const DEFAULT_TASK_QUEUE = 'toolwright';

/** Query: one {@link Page} of a {@link Topic}. */
export const READ = 'read';
/** Signal: one page of an input that is too large for a payload. It takes no worker to accept it. */
export const INPUT_PAGE = 'inputPage';
/** Update: one page of such a result. It is refused if the history has no room for the whole. */
export const RESULT_PAGE = 'resultPage';
/** Update: decisions on pending calls. */
export const DECIDE = 'decide';

/** The most that a run may hold at once, so that it fits into one history with room to go on. */
export const MAX_RUN_BYTES = 20_000_000;

/** A piece of a value's JSON text, and the length of the whole. */
export interface Page {
  text: string;
  length: number;
}

export interface Delivery extends Page {
  key: string;
  offset: number;
  /** What the whole value will take in the history. */
  bytes: number;
}

/** A value, or when it is too large to travel whole, the key under which its pages do. */
export type Parcel<T> = { value: T } | { key: string };

export type { StoredError };

/** With its events, and the state of the plugins that it changed. */
type Stored<T> = Omit<T, 'error'> & { error?: StoredError; notes?: Note[]; plugins?: RunState['plugins'] };

export type End<State = RunState> = { state: State } & (
  { status: 'completed'; output: unknown } | { status: 'failed'; error: StoredError }
);

/** What a run was started with. */
export interface Settings {
  agentName: string;
  context?: Json;
  stream?: boolean;
  conversation?: { id: string; maxMessages?: number };
  heartbeatTimeoutMs: number;
  span: RemoteSpan;
}

/** What the workflow must know of the tools that a turn calls, since it cannot see them. */
export interface Plan {
  maxConcurrency: number;
  tools: PlannedTool[];
}

export interface PlannedTool {
  name: string;
  taskQueue?: string;
  writes: boolean;
  mayAsk: boolean;
  transfers: boolean;
  external?: boolean;
  /** Each of its calls does. */
  needsApproval?: boolean;
}

/** What the workflow keeps beside the loop's state. */
export interface Ledger {
  /** For the open turn of each agent at work, by its `runId`. */
  plans: Record<string, Plan>;
  /** When each agent's time began to count, by its `runId`. */
  clocks: Record<string, number>;
  /** Every question that was put for approval, by the id under which it was shown. */
  questions: { id: string; callId: string; decision?: Decision; closed?: boolean }[];
  /** The executions that came before this one, oldest first. */
  earlier: string[];
  /** How often the run has been written to its conversation. */
  revision?: number;
}

export interface Checkpoint {
  settings: Settings;
  state: RunState;
  ledger?: Ledger;
}

/** With `from`, the checkpoint is to be fetched from that execution. */
export type WorkflowInput = { version: number } & (Parcel<Checkpoint> | { from: string });

/** What an agent that runs as a tool inherits from its call. */
export interface Inherited {
  span?: RemoteSpan;
  depthLeft?: number;
  maskErrors?: boolean;
}

/** One call on the way from the started agent to a nested one. */
export interface Hop {
  caller: string;
  callId: string;
  tool: string;
  agentName: string;
  since: number;
  inherited: Inherited;
}

export interface Step {
  settings: Settings;
  since: number;
  hops: Hop[];
  /** The tokens that the started agent has used, and then each hop's agent, with all that ran inside them. */
  spent: number[];
  /** What those have cost, or `null` where that is unknown. */
  costs?: (number | null)[];
}

export interface RecordStep extends Pick<Step, 'settings' | 'hops'> {
  runId: string;
  /** From 1. */
  revision: number;
}

/** State with only those messages that no earlier step was given, after `omitted` that were. */
export interface Abridged extends RunState {
  omitted: number;
}

export interface AskStep extends Step {
  state: Abridged;
}

export interface CallStep extends Step, Dispatch {
  /** Without its messages. */
  state: RunState;
  decisions?: Decisions;
  /** How the agent behind this call has ended. */
  ended?: End<Abridged>;
}

export type AskResult = Stored<Reply> & {
  /** The model gave no reply, so this was no turn. */
  isUnanswered?: boolean;
  plan?: Plan;
  /** With the first reply in a conversation: the stored messages that came before the run's own. */
  history?: Message[];
};

export type CallResult = Stored<Outcome> & {
  /** The call passed its checks, and the agent in its `pause` is for the workflow to run. */
  entered?: { agentName: string; inherited: Inherited };
};

export interface Activities {
  askModel: (step: Parcel<AskStep>) => Promise<Parcel<AskResult>>;
  callTool: (step: Parcel<CallStep>) => Promise<Parcel<CallResult>>;
  record: (step: Parcel<RecordStep>) => Promise<Parcel<null>>;
  readCheckpoint: (executionId: string, offset: number) => Promise<Page>;
}

/** Heartbeats are not part of the history, so they carry what is under way. */
export interface Heartbeat {
  live?: Entry[];
  /** This attempt, like all before it, gave up before it could have an effect. */
  unstarted?: number;
}

export const ENTRIES_PER_READ = 200;

export type Topic =
  | { of: 'step' | 'state'; id: string }
  | { of: 'messages'; id: string; from?: number; to?: number }
  | { of: 'entries'; from: number }
  | { of: 'executions' | 'pending' | 'checkpoint' | 'end' };

export interface Answers {
  step: Step;
  state: RunState;
  messages: Message[];
  entries: Entry[];
  executions: string[];
  pending: PendingCall[];
  checkpoint: Checkpoint;
  end: End;
}
