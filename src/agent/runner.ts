import { ToolwrightError } from '../core/errors.js';
import { inherit, scopes, type CallOptions } from '../core/scope.js';
import { spans } from '../core/spans.js';
import type { AnyAgent, RunOptions } from './config.js';
import { remember } from './conversations/remember.js';
import { errorOfRun } from './errors.js';
import type { RunResult } from './events.js';
import { stepsWithEarlyReads } from './features/early-reads.js';
import { timeBudget } from './features/limits.js';
import { closeTurn, pendingCalls, runLoop, type RunEnd, type RunState } from './loop/loop.js';
import { modelStep } from './model-step.js';
import { wrap, type Run, type RunStep, type RunWrapper } from './run.js';
import { seal } from './stored-state.js';
import { toolStep } from './tool-step.js';

export const DEFAULT_MAX_CONCURRENCY = 16;
const DEFAULT_MAX_DEPTH = 5;

/** A run that starts inside a tool call takes its context, signal and limits from that call. */
export function createRun(root: AnyAgent, options: RunOptions): Run {
  const {
    context,
    request,
    signal,
    maskErrors,
    depthLeft = Infinity,
  } = inherit<CallOptions>({ context: options.context, request: options.request, signal: options.signal });
  if (depthLeft === 0) {
    const message = `Agent "${root.name}" would run too deep inside other agents. Raise maxDepth on the outermost one if that is intended.`;
    throw new ToolwrightError('max_depth', message);
  }
  const { maxDepth = DEFAULT_MAX_DEPTH } = root.config;
  return {
    ...options,
    root,
    context,
    request,
    signal,
    emit: options.onEvent,
    maskErrors: maskErrors === true || root.config.maskErrors,
    depthLeft: depthLeft === Infinity ? maxDepth : Math.min(depthLeft - 1, root.config.maxDepth ?? Infinity),
  };
}

const runSpan: RunWrapper = ({ run, state }, next) => {
  const { name: agentName, model } = run.root;
  const conversationId = run.conversation?.id;
  return spans.tracer({ kind: 'run', agentName, model, conversationId, state }, (ids) => {
    const { traceId } = ids ?? scopes.getStore() ?? state;
    return next({ run, state: traceId === state.traceId ? state : { ...state, traceId } });
  });
};

function loopInProcess({ run, state }: RunStep): Promise<RunEnd> {
  const { maxConcurrency = DEFAULT_MAX_CONCURRENCY } = run.root.config;
  if (run.streaming) {
    const steps = stepsWithEarlyReads(run, maxConcurrency);
    return runLoop(state, steps).finally(steps.end);
  }
  return runLoop(state, {
    ask: (current) => modelStep(run, current),
    call: (current, dispatch) => toolStep(run, current, dispatch),
    maxConcurrency,
  });
}

export const runToEnd = wrap([runSpan, timeBudget, remember], loopInProcess);

/** What the caller gets of a run's end: its result, or its error thrown. */
export function resultOf<Output>(end: RunEnd, stateSecret?: string): RunResult<Output> {
  const state: RunState = seal(end.state, stateSecret);
  if (end.status === 'failed') throw errorOfRun(end.error, state);
  const { messages } = closeTurn(state);
  return {
    status: end.status,
    output: (end.status === 'completed' ? end.output : undefined) as Output,
    // A copy, so that adding the next question to it leaves the state as it was.
    messages: [...messages],
    usage: state.usage,
    pending: pendingCalls(state),
    citations: messages
      .slice(state.inputStart)
      .flatMap((message) => (message.role === 'assistant' && message.citations) || []),
    agentName: state.agentName,
    state,
  };
}
