import { followSignal, startTimer } from '../../core/abort.js';
import { ToolwrightError } from '../../core/errors.js';
import { inMoney, type StepUsage, type Usage } from '../../core/usage.js';
import { handedDown, withPlugin, type ModelStep, type Plugin } from '../plugin.js';
import type { Budget } from '../settings.js';

export const DEFAULT_MAX_ITERATIONS = 10;
/** JSON has no Infinity. */
const UNLIMITED = Number.MAX_SAFE_INTEGER;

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

const unknownCost = (agentName: string, cause: string) =>
  new ToolwrightError('unknown_cost', `Agent "${agentName}" cannot keep to budget.cost: ${cause}`);

/** What is left to spend. A `cost` of NaN is unknown. */
export interface Allowance {
  tokens: number;
  cost: number;
}

export const allowanceOf = (budget: Budget | undefined, spent: Pick<Usage, 'totalTokens' | 'cost'>): Allowance => ({
  tokens: (budget?.tokens ?? Infinity) - spent.totalTokens,
  cost: budget?.cost === undefined || budget.cost >= UNLIMITED ? Infinity : inMoney(budget.cost - (spent.cost ?? NaN)),
});

function checkAllowance({ tokens, cost }: Allowance, { run, state, model, meter }: ModelStep): void {
  const { name } = run.root;
  if (tokens <= 0) {
    const message = `Agent "${name}" has used ${state.usage.totalTokens} tokens, and budget.tokens leaves it no more.`;
    throw new ToolwrightError('token_budget_exceeded', message);
  }
  if (cost === Infinity) return;
  if (cost <= 0) {
    const message = `Agent "${name}" has spent ${state.usage.cost ?? 0}, and budget.cost leaves it no more.`;
    throw new ToolwrightError('cost_budget_exceeded', message);
  }
  // A fallback is checked now, and not in the outage that it is there for.
  const unpriced = (model.fallbacks ?? [model]).find((it) => !meter.knowsPriceOf(it));
  if (unpriced) throw unknownCost(name, `the price of ${unpriced.name} is unknown. Add it to the agent's prices.`);
  if (Number.isNaN(cost))
    throw unknownCost(name, 'an earlier request had no price, or its server gave no token counts.');
}

/** One allowance, from which a run and all the agents inside it spend. It is checked before each turn. */
export function spendingLimit(left: Allowance): Plugin {
  const spend = ({ totalTokens, cost = NaN }: StepUsage) => {
    left.tokens -= totalTokens;
    if (left.cost < Infinity) left.cost = inMoney(left.cost - cost);
  };
  const limit: Plugin = {
    name: 'budget',
    model(step, next) {
      checkAllowance(left, step);
      step.meter.listeners.push(spend);
      return next(step);
    },
    tool: (step, next) => next(handedDown(step, limit)),
  };
  return limit;
}

/** A budget that was given for one run holds for the rest of it, when it is resumed. */
export const spendingBudget: Plugin<Record<'tokens' | 'cost', number>> = {
  name: 'budget',
  run(step, next, own) {
    const { budget: given, root } = step.run;
    if (given?.tokens !== undefined) own.tokens = Math.min(given.tokens, UNLIMITED);
    if (given?.cost !== undefined) own.cost = Math.min(given.cost, UNLIMITED);
    const { tokens = root.config.budget?.tokens, cost = root.config.budget?.cost } = own;
    if (tokens === undefined && cost === undefined) return next(step);
    return next(withPlugin(step, spendingLimit(allowanceOf({ tokens, cost }, step.state.usage))));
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
    const timeMs = run.budget?.timeMs ?? run.root.config.budget?.timeMs;
    if (timeMs === undefined) return next(step);

    const deadline = followSignal(run.signal);
    const timer = startTimer(() => deadline.abort(outOfTime(run.root.name, timeMs)), timeMs);
    return next({ state, run: { ...run, signal: deadline.signal } }).finally(() => {
      clearTimeout(timer);
      deadline.release();
    });
  },
};
