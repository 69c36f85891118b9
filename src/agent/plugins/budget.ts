import { followSignal, startTimer } from '../../core/abort.js';
import { ToolwrightError } from '../../core/errors.js';
import type { Model } from '../../core/model.js';
import { chargeOf, chargedFor, inMoney, type Charge, type StepUsage } from '../../core/usage.js';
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

const noPrice = (model: string, kind: string) => `the ${kind} of ${model} is unknown. Add it to the agent's prices.`;

/** One allowance, from which a run and all the agents inside it spend. It is checked before each request. */
export function spendingLimit({ tokens = Infinity, cost = Infinity }: Budget, spent: Charge): Plugin {
  let unknown = Number.isNaN(spent.cost) ? 'an earlier request had no price.' : undefined;
  const spend = (step: StepUsage) => {
    const charge = chargeOf(step);
    spent.tokens += charge.tokens;
    if (!Number.isNaN(charge.cost)) spent.cost = inMoney(spent.cost + charge.cost);
    else unknown ??= noPrice(step.model, step.longCacheWriteTokens ? 'longCacheWrite price' : 'price');
  };

  function check({ run: { root }, meter }: ModelStep, model: Model): void {
    if (spent.tokens >= tokens) {
      const message = `Agent "${root.name}" has used ${spent.tokens} tokens, and budget.tokens leaves it no more.`;
      throw new ToolwrightError('token_budget_exceeded', message);
    }
    if (cost >= UNLIMITED) return;
    if (spent.cost >= cost) {
      const message = `Agent "${root.name}" has spent ${spent.cost}, and budget.cost leaves it no more.`;
      throw new ToolwrightError('cost_budget_exceeded', message);
    }
    // A fallback is checked now, and not in the outage that it is there for. An inner agent's fault ends the outer too.
    const unpriced = (model.fallbacks ?? [model]).find((it) => !meter.knowsPriceOf(it));
    if (unpriced) unknown = noPrice(unpriced.name, 'price');
    if (unknown)
      throw new ToolwrightError('unknown_cost', `Agent "${root.name}" cannot keep to budget.cost: ${unknown}`);
  }

  const limit: Plugin = {
    name: 'budget',
    model(step, next) {
      check(step, step.model);
      step.meter.checks.push((model) => check(step, model));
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
    return next(withPlugin(step, spendingLimit({ tokens, cost }, chargedFor(step.state.usage))));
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
