import type { RunContext } from '../core/context.js';
import type { MaybePromise } from '../core/json.js';
import type { Message } from '../core/message.js';
import type { HostedTool, Model, ModelSettings } from '../core/model.js';
import type { AnyContext, Invocation, Tool } from '../core/tool.js';
import type { Embed } from '../registry/search/meaning-index.js';
import type { ToolRegistry } from '../registry/tool-registry.js';
import type { Schema } from '../schema/contract.js';
import type { Agent } from './agent.js';
import type { Conversation } from './conversations/conversation.js';
import type { StepEvent } from './events.js';

/** An agent with any output and context. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- the context is both given and taken.
export type AnyAgent = Agent<unknown, any>;

/** Whatever the application gives; annotate the parameter to have it typed. */
export type AnyRunContext = RunContext<AnyContext['context']>;

/** `true` or nothing passes. `false` blocks, and a string blocks with that reason. */
// eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- a guardrail that only throws returns nothing.
export type Verdict = boolean | string | void;

export type Guardrail<Subject> = (subject: Subject, ctx: AnyRunContext) => MaybePromise<Verdict>;

export interface Guardrails {
  /** See the text of the run's user messages before the model does. A block ends the run. */
  input?: Guardrail<string>[];
  /** See the answer's text before the caller does. A block ends the run. */
  output?: Guardrail<string>[];
  /** See each valid call before it is approved or run. A block is told to the model, and the run goes on. */
  toolCall?: Guardrail<Invocation>[];
}

export interface Budget {
  /** No further request is made once the run, with its nested agents, has used this many. */
  tokens?: number | undefined;
  /** Wall time for one `run` or `resume`. */
  timeMs?: number | undefined;
}

/** With many tools, the model is shown the likeliest few and a tool to find more. */
export interface ToolSearch {
  /** The most tools that are all shown; by default, as many as the model accepts. */
  above?: number;
  /** How many tools a search gives; 10 by default. */
  limit?: number;
  embed?: Embed;
}

export interface AgentConfig<Output = string, Context = unknown> {
  name: string;
  /** What it is good for, shown to agents that can hand off to it or call it. */
  description?: string | undefined;
  /** A function is called before every turn. */
  instructions?: string | ((ctx: RunContext<Context>) => MaybePromise<string>);
  /** A name is short for `openaiModel(name)`. */
  model: string | Model;
  modelSettings?: ModelSettings | undefined;
  tools?: ToolRegistry | readonly (ToolRegistry | Tool | HostedTool)[] | undefined;
  /** Agents that this one may transfer control to. A function lets two agents name each other. */
  handoffs?: readonly AnyAgent[] | (() => readonly AnyAgent[]);
  /** Makes `result.output` a validated value instead of text. */
  outputSchema?: Schema<Output> | undefined;
  guardrails?: Guardrails | undefined;
  budget?: Budget | undefined;
  toolSearch?: ToolSearch | undefined;
  /** The most model turns in a run; 10 by default. */
  maxIterations?: number | undefined;
  /** The most calls at once; 16 by default. */
  maxConcurrency?: number | undefined;
  /** How deep agents may run inside tools; 5 by default. */
  maxDepth?: number | undefined;
  /** Signs `state`, and makes `resume` refuse any that was changed. Set it when state leaves your server. */
  stateSecret?: string | undefined;
  /** Shows the model only `ToolError`s. */
  maskErrors?: boolean | undefined;
}

export interface RunOptions<Context = unknown> {
  /** Becomes `ctx.context`. It is never stored, so give it again to `resume`. */
  context?: Context | undefined;
  /** The request of whoever asked, for `toolwright/nest` to authorise. It is never stored either. */
  request?: object | undefined;
  signal?: AbortSignal | undefined;
  /** The stored history that the run starts from and adds to. Give it again to `resume`. */
  conversation?: Conversation | undefined;
  /** Follows a run without streaming it. */
  onEvent?: (event: StepEvent) => void;
}

export type RunInput = string | readonly Message[];
