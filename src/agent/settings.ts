import type { RunContext } from '../core/context.js';
import type { MaybePromise } from '../core/json.js';
import type { HostedTool, ModelSettings } from '../core/model.js';
import type { AnyContext, Invocation, Tool } from '../core/tool.js';
import type { StepUsage } from '../core/usage.js';
import type { Verdict } from '../core/verdict.js';
import type { AiSdkProviderTool } from '../models/ai-sdk/provider-tools.js';
import type { ModelChoice } from '../models/to-model.js';
import type { Embed } from '../core/meaning-index.js';
import type { ToolRegistry } from '../registry/tool-registry.js';
import type { Schema } from '../schema/contract.js';
import type { Prices } from './billing/prices.js';

export const DEFAULT_MAX_CONCURRENCY = 16;

/** Whatever the application gives; annotate the parameter to have it typed. */
export type AnyRunContext = RunContext<AnyContext['context']>;

/** Passes only by returning `true`. It blocks with `false`, or with a string as the reason. */
export type Guardrail<Subject> = (subject: Subject, ctx: AnyRunContext) => MaybePromise<Verdict>;

/** Checks on what goes into a run, what it does and what comes out. */
export interface Guardrails {
  /** See the text of the run's user messages before the model does. A block ends the run. */
  input?: Guardrail<string>[];
  /** See the answer's text before the caller does. A block ends the run. */
  output?: Guardrail<string>[];
  /** See each valid call before it is approved or run. A block is told to the model, and the run goes on. */
  toolCall?: Guardrail<Invocation>[];
}

/** What one run may spend. */
export interface Budget {
  /** No further request is made once the run, with its nested agents, has used this many. */
  tokens?: number | undefined;
  /** The same in money. Every model that the run may ask then needs a price. */
  cost?: number | undefined;
  /** Wall time for one `run` or `resume`. */
  timeMs?: number | undefined;
}

/** Hears of each request once, as it ends. The run waits for it, and fails if it throws. */
export type UsageListener = (step: StepUsage, ctx: AnyRunContext) => unknown;

/** How a prompt is kept within the model's window. */
export interface CompactionOptions {
  /** In tokens. By default it is the model's own, or is learnt from its first overflow. */
  contextWindow?: number | undefined;
  /** Writes the summaries; the agent's model by default. */
  model?: ModelChoice | undefined;
}

/** With many tools, the model is shown the likeliest few and a tool to find more. */
export interface ToolSearch {
  /** The most tools that are all shown; 128 by default, and never more than the model accepts. `Infinity` shows all. */
  above?: number;
  /** How many tools a search gives; 10 by default. */
  limit?: number;
  embed?: Embed;
}

/** The options of an agent that its plugins may read. */
export interface AgentSettings<Output = string, Context = unknown> {
  name: string;
  /** What it is good for, shown to agents that can hand off to it or call it. */
  description?: string | undefined;
  /** A function is called before every turn. */
  instructions?: string | ((ctx: RunContext<Context>) => MaybePromise<string>);
  /** A name, a `Model` or an AI SDK model. Of several, each is the fallback for those before it. */
  model: ModelChoice;
  modelSettings?: ModelSettings | undefined;
  tools?: ToolRegistry | readonly (ToolRegistry | Tool | HostedTool | AiSdkProviderTool)[] | undefined;
  /** A tool's name, or several: the run gives no answer until one of them has succeeded. */
  mustCall?: string | readonly string[] | undefined;
  /** Makes `result.output` a validated value instead of text. */
  outputSchema?: Schema<Output> | undefined;
  guardrails?: Guardrails | undefined;
  budget?: Budget | undefined;
  /** Gives usage its `cost`, also for the agents that this one calls or hands off to. */
  prices?: Prices | undefined;
  /** Hears of its requests and those agents', however a run ends. */
  onUsage?: UsageListener | undefined;
  toolSearch?: ToolSearch | undefined;
  /** On by default. With `false`, a history that outgrows the window is an error. */
  compaction?: CompactionOptions | false | undefined;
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
