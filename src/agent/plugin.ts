import type { CallOptions } from '../core/call-options.js';
import type { RunContext } from '../core/context.js';
import type { NestedWrite } from '../core/message.js';
import type { HostedTool, Model, ModelRequest, ModelResponse } from '../core/model.js';
import type { AnyArguments, Tool, ToolResult } from '../core/tool.js';
import { ToolRegistry } from '../registry/tool-registry.js';
import { memoise } from '../schema/memoise.js';
import type { Account, Meter } from './billing/meter.js';
import type { Conversation } from './conversations/conversation.js';
import type { CallResult, Decisions, Dispatch, Outcome, Reply, RunEnd, RunState, StepEvent } from './loop/loop.js';
import type { AgentSettings, Budget } from './settings.js';

/** An agent, as a plugin sees it. */
export interface AgentView {
  readonly name: string;
  readonly model: Model;
  readonly tools: ToolRegistry;
  readonly hostedTools: readonly HostedTool[];
  readonly handoffs: readonly AgentView[];
  readonly config: Readonly<AgentSettings<unknown, AnyArguments> & Extensions>;
}

/** The options of an agent that add to its run. */
export interface Extensions {
  /** Agents that this one may transfer control to. A function lets two agents name each other. */
  handoffs?: readonly AgentView[] | (() => readonly AgentView[]);
  /** Wrap its runs, model requests and calls. The first is the outermost. */
  plugins?: readonly Plugin[] | undefined;
}

/** The live side of a run: everything that is not JSON state. */
export interface Run {
  /** The agent that was started. */
  root: AgentView;
  /** What wraps its model requests and calls, outermost first. */
  plugins: readonly Plugin[];
  /** What each of its calls starts from: who it is made for, and what restrains it. */
  caller: CallOptions;
  signal: AbortSignal | undefined;
  /** What it was given in place of its agents' own models. */
  model?: Model | undefined;
  /** What it was given in place of the started agent's limits. */
  budget?: Budget | undefined;
  conversation?: Conversation | undefined;
  /** Those of its caller and of the runs around it, outermost first. */
  accounts: readonly Account[];
  /** Takes a call through the plugins and the pipeline, as the loop does. It never rejects. */
  dispatch: (run: Run, state: RunState, call: Dispatch) => Promise<ToolOutcome>;
  /** What `resume` was given. */
  decisions: Decisions;
  emit?: (event: StepEvent) => void;
  streaming?: boolean;
  /** Resolves when the stream's consumer wants more. */
  demand?: () => Promise<void> | undefined;
}

/** A run that is about to start or go on. */
export interface RunStep {
  run: Run;
  state: RunState;
}

/** A request that is about to be sent. Changing it leaves the run's history as it is. */
export interface ModelStep extends RunStep {
  /** The agent in control. */
  agent: AgentView;
  model: Model;
  request: ModelRequest;
  // Without its private members, which would make the two builds' agents unlike types.
  /** Counts the turn's requests. A plugin that sends one of its own does so with `meter.ask(model, request)`. */
  meter: Pick<Meter, keyof Meter>;
  /** Sees each request as the plugins inside have left it, and stops it by throwing. */
  beforeSend?: ((model: Model, request: ModelRequest) => void) | undefined;
}

/** A model's reply, and what is to come of it. */
export interface ModelReply extends Omit<Reply, 'slots' | 'usage'>, Pick<ModelResponse, 'fault'> {
  /** By position, the results of the calls that are not to run. */
  answered?: (CallResult | undefined)[];
}

/** A call that is about to enter the pipeline. */
export interface ToolStep extends RunStep, Dispatch {
  /** The agent in control. */
  agent: AgentView;
  options: CallOptions;
  /** Is told of the writes inside the call, before and after each. One does not start if this rejects. */
  onWrites?: (writes: NestedWrite[]) => Promise<void>;
}

/** A call's result or pause. */
export interface ToolOutcome extends Omit<Outcome, 'result'> {
  /** Counts for nothing beside a `pause`. */
  result?: ToolResult;
  /** In a chat: how the calls ended that have waited inside it. */
  nested?: CallResult['nested'];
  /** The writes inside the call. */
  writes?: NestedWrite[] | undefined;
}

export type Next<Step, End> = (step: Step) => Promise<End>;

/**
 * Wraps a run, its model requests or its calls. `own` is the plugin's JSON state: it starts empty, is changed in place,
 * and is stored with the run.
 *
 * @example
 * const counter: Plugin<{ calls: number }> = {
 *   name: 'counter',
 *   tool(step, next, own) {
 *     own.calls = (own.calls ?? 0) + 1;
 *     return next(step);
 *   },
 * };
 */
export interface Plugin<Own extends object = AnyArguments> {
  name: string;
  run?(step: RunStep, next: Next<RunStep, RunEnd>, own: Partial<Own>): Promise<RunEnd>;
  model?(step: ModelStep, next: Next<ModelStep, ModelReply>, own: Partial<Own>): Promise<ModelReply>;
  tool?(step: ToolStep, next: Next<ToolStep, ToolOutcome>, own: Partial<Own>): Promise<ToolOutcome>;
}

type Seam = 'run' | 'model' | 'tool';
type StepAt<S extends Seam> = Parameters<NonNullable<Plugin[S]>>[0];
type NextAt<S extends Seam> = Parameters<NonNullable<Plugin[S]>>[1];

/** Puts `core` inside the plugins' wrappers at one seam. */
export function wrap<S extends Seam>(plugins: readonly Plugin[], seam: S, core: NextAt<S>): NextAt<S> {
  type Inner = (step: StepAt<S>) => unknown;
  const around = (next: Inner, plugin: Plugin): Inner => {
    const wrapper = plugin[seam] as ((step: StepAt<S>, next: Inner, own: object) => unknown) | undefined;
    const { name } = plugin;
    return wrapper ? (step) => wrapper.call(plugin, step, next, (step.state.plugins[name] ??= {})) : next;
  };
  return plugins.reduceRight(around, core as Inner) as NextAt<S>;
}

/** For a list that `withPlugin` made: the list behind its first plugin. */
const tails = new WeakMap<Run['plugins'], Run['plugins']>();

/** Like `wrap`, for a run's plugins. Runs share the wrappers of those that they have in common. */
export function chainAround<S extends Seam>(seam: S, core: NextAt<S>): (plugins: Run['plugins']) => NextAt<S> {
  const chainOf = memoise((plugins: Run['plugins']): NextAt<S> => {
    const tail = tails.get(plugins);
    return tail ? wrap(plugins.slice(0, 1), seam, chainOf(tail)) : wrap(plugins, seam, core);
  });
  return chainOf;
}

/** Adds a plugin for this run alone, outside all others. It may close over what JSON cannot hold. */
export function withPlugin({ run, state }: RunStep, plugin: Plugin): RunStep {
  const plugins = [plugin].concat(run.plugins);
  tails.set(plugins, run.plugins);
  return { run: { ...run, plugins }, state };
}

/** Adds a plugin to the agents that run inside this call. */
export const handedDown = (step: ToolStep, plugin: Plugin): ToolStep => ({
  ...step,
  options: { ...step.options, plugins: [...(step.options.plugins ?? []), plugin] },
});

/** Puts a plugin outside the others, in place of any of its name. */
export function ledBy(plugin: Plugin, others: readonly Plugin[] = []): Plugin[] {
  const at = others.findIndex(({ name }) => name === plugin.name);
  return [plugin].concat(at < 0 ? others : others.toSpliced(at, 1));
}

/** Has this call go to a plugin's own tool, through the same guards as any other. */
export function withOwnTool(step: ToolStep, tool: Tool | undefined): ToolStep {
  const { name, model, hostedTools, handoffs, config } = step.agent;
  return { ...step, agent: { name, model, hostedTools, handoffs, config, tools: new ToolRegistry(tool && [tool]) } };
}

/** The context of the turn that is about to be asked for. */
export function contextOf({ run, state }: RunStep): RunContext {
  const { agentName, iteration, traceId } = state;
  return { agentName, iteration: iteration + 1, traceId, context: run.caller.context };
}
