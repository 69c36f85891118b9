// What the server and the page say to each other. The page's compiler reads this too, so it imports nothing of Node.
import type { ChangedWords } from '../cli/changed-words.js';
import type { GuidancePreview } from '../cli/guidance-preview-type.js';
import type { Finding } from '../cli/lint/finding-type.js';
import type { PendingCall } from '../core/decision.js';
import type { JsonSchema } from '../core/json.js';
import type { Attachment } from '../core/message.js';
import type { StepUsage } from '../core/usage.js';

/** An error as the developer sees it. */
export interface Fault {
  message: string;
  code?: string;
  stack?: string;
}

export interface Status {
  file: string;
  /** `draining`: a file has changed, and calls that had started are being left to finish. */
  phase: 'loading' | 'ready' | 'draining' | 'failed';
  /** Counts the loads. */
  version: number;
  /** While draining, the run ids of those calls. */
  waitsFor?: string[];
  error?: Fault;
}

export type { Finding };

export interface ToolInfo {
  name: string;
  description: string;
  origin: string;
  inputSchema: JsonSchema;
  outputSchema?: JsonSchema;
  /** Its class, then that class's ancestors. Empty for a function tool. */
  lineage: string[];
  /** The classes that define the method, nearest first. */
  declaredIn: string[];
  approval?: 'always' | 'sometimes';
  readOnly?: boolean;
  idempotent?: boolean;
  strict?: boolean;
  /** Whether it is enabled depends on the caller. */
  conditional: boolean;
  guarded: boolean;
  tokens: number;
}

export interface Catalog {
  tools: ToolInfo[];
  findings: Finding[];
  guidance: GuidancePreview[];
  agent: { name: string; model: string } | { problem: string };
}

/** What is `stopped` had started, and what is `skipped` had not. */
export type Outcome = 'running' | 'ok' | 'paused' | 'error' | 'refused' | 'stopped' | 'skipped';

/** The first place where a request does not repeat the one before it. */
export interface CacheBreak {
  cause: 'model' | 'tools' | 'output_schema' | 'instructions' | 'messages' | 'compaction';
  message: string;
  remedy: string;
  words?: ChangedWords;
  /** An estimate of the tokens that a cache could have served. */
  tokens: number;
  /** What they cost above the price of cached ones, if that is known. */
  cost?: number;
}

export interface Span {
  id: string;
  parentId?: string;
  /** Its path from the root, which is the same when it goes on after a pause. */
  key: string;
  /** It paused, and a later span goes on with it. */
  resumed?: boolean;
  /** The same for all parts of a run that paused for approval. */
  runId: string;
  kind: 'group' | 'run' | 'model' | 'tool';
  name: string;
  /** Milliseconds since 1970. */
  start: number;
  duration?: number;
  outcome: Outcome;
  input?: string;
  output?: string;
  error?: Fault;
  /** Each attempt at a model's request. */
  steps?: readonly StepUsage[];
  /** Of a request that is not the agent's turn, such as `'summary'`. */
  purpose?: string;
  /** The model that failed to answer this request. */
  fallbackFor?: string;
  cacheBreak?: CacheBreak;
  callId?: string;
  attachments?: Attachment[];
  /** The names of the tools that a model's reply calls. */
  asked?: string[];
  /** The HTTP errors that a model's request has met. */
  setbacks?: string[];
  /** How many tools a model was shown. */
  toolCount?: number;
}

/** A call that waits for an approval, or for its result. */
export type Approval = PendingCall;

export interface Result {
  ok: boolean;
  /** What the model reads. */
  text: string;
  error?: Fault;
  attachments?: Attachment[];
}

/** The latest call of a tool from its form. */
export interface Call {
  tool: string;
  runId: string;
  progress?: string;
  approval?: Approval;
  result?: Result;
  /** Of the module that gave the result. */
  version?: number;
}

export type EntryBody =
  | { kind: 'user' | 'assistant' | 'note'; text: string }
  | {
      kind: 'call';
      name: string;
      arguments: string;
      /** The index of the call that it runs inside. */
      caller?: number;
      start: number;
      outcome: Outcome;
      progress?: string;
      text?: string;
      error?: Fault;
      attachments?: Attachment[];
    }
  | { kind: 'end'; runId: string; error?: Fault };

/** One item of the chat's transcript. */
export type Entry = EntryBody & { index: number };

export interface ChatStatus {
  /** Of the latest turn. */
  runId: string;
  running: boolean;
  /** It was told to stop, and still runs. */
  stopping?: boolean;
  /** The agent that the last handoff went to. */
  inControl?: string;
  /** The calls that are still undecided. */
  approvals: Approval[];
}

export type Update =
  | { type: 'status'; status: Status }
  | { type: 'catalog'; catalog: Catalog }
  | { type: 'span'; span: Span }
  | { type: 'forget'; runId: string }
  | { type: 'call'; call: Call }
  | { type: 'chat'; chat: ChatStatus }
  | { type: 'entry'; entry: Entry }
  | { type: 'text'; index: number; text: string }
  | { type: 'new_chat' };

export type Publish = (update: Update) => void;

/** The fields of each command, and the type of each field. */
export const COMMANDS = {
  call: { tool: 'string', args: 'string' },
  cancel: { tool: 'string' },
  say: { text: 'string' },
  stop: {},
  new_chat: {},
  decide: { id: 'string', approved: 'boolean', reason: 'string' },
  edit: { id: 'string', args: 'string' },
  answer: { id: 'string', result: 'string' },
  reload: {},
} as const;

type FieldsOf<Types> = { [Field in keyof Types]: Types[Field] extends 'string' ? string : boolean };

export type Command = {
  [Type in keyof typeof COMMANDS]: { type: Type } & FieldsOf<(typeof COMMANDS)[Type]>;
}[keyof typeof COMMANDS];
