import { followSignal, startTimer } from '../../core/abort.js';
import { ToolwrightError } from '../../core/errors.js';
import { handedDown, withPlugin, type Plugin } from '../plugin.js';

export const DEFAULT_MAX_ITERATIONS = 10;

export const turnLimit: Plugin = {
  name: 'turn-limit',
  model(step, next) {
    const { name, maxIterations = DEFAULT_MAX_ITERATIONS } = step.run.root.config;
    if (step.state.iteration < maxIterations) return next(step);
    const remedy = 'Raise maxIterations, or go on with agent.run(error.messages).';
    throw new ToolwrightError(
      'max_iterations',
      `Agent "${name}" had no answer after ${maxIterations} turns. ${remedy}`,
    );
  },
};

/** One allowance, from which a run and all the agents inside it spend. */
export function tokenLimit(left: number): Plugin {
  const limit: Plugin = {
    name: 'token-budget',
    async model(step, next) {
      const { run, state } = step;
      if (left <= 0) {
        const message = `Agent "${run.root.name}" has used ${state.usage.totalTokens} tokens, and budget.tokens leaves it no more.`;
        throw new ToolwrightError('token_budget_exceeded', message);
      }
      const reply = await next(step);
      left -= reply.usage.totalTokens;
      return reply;
    },
    tool: (step, next) => next(handedDown(step, limit)),
  };
  return limit;
}

export const tokenBudget: Plugin = {
  name: 'token-budget',
  run(step, next) {
    const tokens = step.run.root.config.budget?.tokens;
    return next(tokens === undefined ? step : withPlugin(step, tokenLimit(tokens - step.state.usage.totalTokens)));
  },
};

export const outOfTime = (agentName: string, timeMs: number, option = 'budget.timeMs'): ToolwrightError =>
  new ToolwrightError(
    'time_budget_exceeded',
    `Agent "${agentName}" took more than the ${timeMs} ms that ${option} allows.`,
  );

/** Cancels the run when its time is up. */
export const timeBudget: Plugin = {
  name: 'time-budget',
  run(step, next) {
    const { run, state } = step;
    const timeMs = run.root.config.budget?.timeMs;
    if (timeMs === undefined) return next(step);

    const deadline = followSignal(run.signal);
    const timer = startTimer(() => deadline.abort(outOfTime(run.root.name, timeMs)), timeMs);
    return next({ state, run: { ...run, signal: deadline.signal } }).finally(() => {
      clearTimeout(timer);
      deadline.release();
    });
  },
};
