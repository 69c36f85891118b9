// What the server and the process that hosts the module say to each other.
import type { ModelOptions, ModuleOptions } from '../../cli/options.js';
import type { ConversationStore, Decision, Decisions } from '../../index.js';
import type { Prompt } from '../cache/prompt.js';
import type { Approval, Catalog, Fault, Result, Span } from '../protocol.js';

export interface HostOptions extends ModuleOptions, ModelOptions {
  file: string;
  context: unknown;
}

export type ChatInput = { text: string } | { decisions: Decisions };

export type ChatJob = { kind: 'chat'; conversationId: string } & ChatInput;

export type Job = { kind: 'call'; tool: string; args: string } | ChatJob;

/** A `key` is that of the call's span. */
export type Progress =
  | { type: 'text'; text: string }
  | { type: 'note'; text: string; inControl?: string }
  | { type: 'tool_progress'; key: string; message: string }
  | { type: 'approval'; approval: Approval };

export interface JobEnd {
  result?: Result;
  error?: Fault;
}

type StoreMethod = 'read' | 'append' | 'replace' | 'delete';

export type StoreRequest = {
  [Method in StoreMethod]: { method: Method; args: Parameters<ConversationStore[Method]> };
}[StoreMethod];

export type ToHost =
  | { type: 'answer'; id: number; value: unknown }
  | { type: 'load'; options: HostOptions }
  | { type: 'start'; runId: string; job: Job }
  | { type: 'decide'; runId: string; decision: Decision }
  | { type: 'cancel'; runId: string };

export type FromHost =
  /** Without a request, it only wants the answer. */
  | { type: 'ask'; id: number; request?: StoreRequest }
  | { type: 'files'; files: string[] }
  | { type: 'loaded'; catalog: Catalog }
  | { type: 'failed'; error: Fault }
  | { type: 'span'; span: Span; prompt?: Prompt }
  | { type: 'progress'; runId: string; progress: Progress }
  | { type: 'end'; runId: string; end: JobEnd };
