import { followSignal, startTimer } from '../../core/abort.js';
import { ToolwrightError } from '../../core/errors.js';
import type { RunState } from '../loop/loop.js';
import type { ModelWrapper, Run, RunWrapper } from '../run.js';

const DEFAULT_MAX_ITERATIONS = 10;

export function tokensLeft(run: Run, { usage }: RunState): number {
  const allowed = (run.tokensLeft ?? Infinity) - (run.spentBeside?.(usage.totalTokens) ?? 0);
  return Math.min(run.root.config.budget?.tokens ?? Infinity, allowed) - usage.totalTokens;
}

/** Refuses a further turn once the iterations or the tokens are used up. */
export const turnLimits: ModelWrapper = (step, next) => {
  const { run, state } = step;
  const { name, maxIterations = DEFAULT_MAX_ITERATIONS } = run.root.config;
  if (state.iteration >= maxIterations) {
    const remedy = 'Raise maxIterations, or go on with agent.run(error.messages).';
    throw new ToolwrightError(
      'max_iterations',
      `Agent "${name}" had no answer after ${maxIterations} turns. ${remedy}`,
    );
  }
  if (tokensLeft(run, state) <= 0) {
    const message = `Agent "${name}" has used ${state.usage.totalTokens} tokens, and budget.tokens leaves it no more.`;
    throw new ToolwrightError('token_budget_exceeded', message);
  }
  return next(step);
};

export const outOfTime = (agentName: string, timeMs: number, option = 'budget.timeMs'): ToolwrightError =>
  new ToolwrightError(
    'time_budget_exceeded',
    `Agent "${agentName}" took more than the ${timeMs} ms that ${option} allows.`,
  );

/** Cancels the run when its time is up. */
export const timeBudget: RunWrapper = (step, next) => {
  const { run, state } = step;
  const timeMs = run.root.config.budget?.timeMs;
  if (timeMs === undefined) return next(step);

  const deadline = followSignal(run.signal);
  const timer = startTimer(() => deadline.abort(outOfTime(run.root.name, timeMs)), timeMs);
  return next({ state, run: { ...run, signal: deadline.signal } }).finally(() => {
    clearTimeout(timer);
    deadline.release();
  });
};
