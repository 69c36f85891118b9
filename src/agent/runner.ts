import type { CallOptions } from '../core/call-options.js';
import { ToolwrightError } from '../core/errors.js';
import { inherit } from '../core/scope.js';
import { toModel } from '../models/to-model.js';
import { checkLimits } from './check-config.js';
import type { RunOptions } from './config.js';
import { runLoop, type RunEnd } from './loop/loop.js';
import { modelStep } from './model-step.js';
import { chainAround, type AgentView, type Run, type RunStep } from './plugin.js';
import { builtInPlugins } from './plugins/built-in.js';
import { DEFAULT_MAX_CONCURRENCY } from './settings.js';
import { dispatchCall, toolStep } from './tool-step.js';

const DEFAULT_MAX_DEPTH = 5;

export function createRun(root: AgentView, options: RunOptions): Run {
  const { parent, context, request, conversation, onEvent, onUsage, budget } = options;
  const given = inherit<CallOptions>({
    parent,
    context,
    request,
    signal: options.signal,
    maskErrors: undefined,
    depthLeft: undefined,
  });
  const { signal, depthLeft = Infinity } = given;
  if (depthLeft === 0) {
    const message = `Agent "${root.name}" would run too deep inside other agents. Raise maxDepth on the outermost one if that is intended.`;
    throw new ToolwrightError('max_depth', message);
  }
  const { maxDepth, maskErrors } = root.config;
  const caller = {
    ...given,
    maskErrors: given.maskErrors === true || maskErrors,
    depthLeft: depthLeft === Infinity ? (maxDepth ?? DEFAULT_MAX_DEPTH) : Math.min(depthLeft - 1, maxDepth ?? Infinity),
  };
  const place = `A run of "${root.name}"`;
  const model = options.model === undefined ? undefined : toModel(options.model, place);
  if (budget) checkLimits(place, budget);
  const own = builtInPlugins(root);
  const plugins = given.plugins ? [...given.plugins, ...own] : own;
  const accounts = onUsage ? [{ onUsage }] : [];
  return {
    root,
    plugins,
    caller,
    signal,
    model,
    budget,
    conversation,
    accounts,
    dispatch: dispatchCall,
    decisions: {},
    emit: onEvent,
  };
}

const loopInProcess = ({ run, state }: RunStep): Promise<RunEnd> =>
  runLoop(state, {
    ask: (current) => modelStep(run, current),
    call: (current, dispatch) => toolStep(run, current, dispatch),
    decisions: () => run.decisions,
    maxConcurrency: run.root.config.maxConcurrency ?? DEFAULT_MAX_CONCURRENCY,
  });

const through = chainAround('run', loopInProcess);

export const runToEnd = (step: RunStep): Promise<RunEnd> => through(step.run.plugins)(step);
