// What the server and the process that hosts the module say to each other.
import type { ModelOptions, ModuleOptions } from '../../cli/options.js';
import type { Decision, Decisions, Message, RunState } from '../../index.js';
import type { Prompt } from '../cache/prompt.js';
import type { Approval, Catalog, Fault, Result, Span } from '../protocol.js';

export interface HostOptions extends ModuleOptions, ModelOptions {
  file: string;
  context: unknown;
}

export type ChatInput = { messages: Message[] } | { state: RunState; decisions: Decisions };

export type Job = { kind: 'call'; tool: string; args: string } | ({ kind: 'chat' } & ChatInput);

/** A `key` tells apart calls of nested agents that have the same id. */
export type Progress =
  | { type: 'text' | 'note'; text: string }
  | { type: 'tool_call'; key: string; name: string; arguments: string; nested: boolean }
  | { type: 'tool_progress'; key: string; message: string }
  | { type: 'tool_result'; key: string; ok: boolean; text: string }
  | { type: 'approval'; approval: Approval };

export interface JobEnd {
  result?: Result;
  messages?: Message[];
  pause?: { state: RunState; approvals: Approval[] };
  error?: Fault;
}

export type ToHost =
  | { type: 'load'; options: HostOptions }
  | { type: 'start'; runId: string; job: Job }
  | { type: 'decide'; runId: string; decision: Decision }
  | { type: 'cancel'; runId: string };

export type FromHost =
  | { type: 'files'; files: string[] }
  | { type: 'loaded'; catalog: Catalog }
  | { type: 'failed'; error: Fault }
  | { type: 'span'; span: Span; prompt?: Prompt }
  | { type: 'progress'; runId: string; progress: Progress }
  | { type: 'end'; runId: string; end: JobEnd };
