import type { RunContext } from '../core/context.js';
import type { ModelRequest, ModelResponse } from '../core/model.js';
import type { CallOptions } from '../core/scope.js';
import type { ToolResult } from '../core/tool.js';
import type { AnyAgent, RunOptions } from './config.js';
import type { StepEvent } from './events.js';
import type { Decisions, Dispatch, Outcome, Reply, RunEnd, RunState } from './loop/loop.js';

/** The live side of a run: everything that is not JSON state. */
export interface Run extends RunOptions, Pick<CallOptions, 'maskErrors' | 'depthLeft' | 'guards'> {
  /** The agent that was started. Its limits, guardrails and output schema outlast a handoff. */
  root: AnyAgent;
  streaming?: boolean;
  emit?: (event: StepEvent) => void;
  /** Resolves when the stream's consumer wants more. */
  demand?: () => Promise<void> | undefined;
  decisions?: Decisions;
  /** Told this nested run's tokens so far, it gives those of the other agents that were called in the same turn. */
  spentBeside?: (used: number) => number;
  /** What is left of the token budget of the run that this one is nested in. */
  tokensLeft?: number;
  /** Takes the place of running an agent that is called as a tool, for a runner that steps through it elsewhere. */
  runNested?: (step: RunStep) => Promise<RunEnd>;
}

export interface RunStep {
  run: Run;
  state: RunState;
}

export interface ModelStep extends RunStep {
  agent: AnyAgent;
  request: ModelRequest;
}

export interface ToolStep extends RunStep, Dispatch {
  agent: AnyAgent;
  options: CallOptions;
}

export interface ModelReply extends Reply {
  finishReason: ModelResponse['finishReason'];
}

export interface ToolOutcome extends Omit<Outcome, 'result'> {
  /** Counts for nothing beside a `pause`. */
  result?: ToolResult;
}

type Wrapper<Step, End> = (step: Step, next: (step: Step) => Promise<End>) => Promise<End>;

/** The three seams. A feature is a wrapper at one or more of them. */
export type RunWrapper = Wrapper<RunStep, RunEnd>;
export type ModelWrapper = Wrapper<ModelStep, ModelReply>;
export type ToolWrapper = Wrapper<ToolStep, ToolOutcome>;

/** The first wrapper is the outermost. */
export function wrap<Step, End>(wrappers: Wrapper<Step, End>[], core: (step: Step) => Promise<End>): typeof core {
  return wrappers.reduceRight<typeof core>((next, wrapper) => (step) => wrapper(step, next), core);
}

/** The context of the turn that is about to be asked for. */
export function contextOf({ run, state }: RunStep): RunContext {
  return { agentName: state.agentName, iteration: state.iteration + 1, traceId: state.traceId, context: run.context };
}
