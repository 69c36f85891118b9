/** Cache reads and writes are part of the input, and reasoning is part of the output. */
interface Tokens {
  inputTokens: number;
  outputTokens: number;
  /** Read from the provider's prompt cache. */
  cachedTokens: number;
  cacheWriteTokens: number;
  reasoningTokens: number;
}

/** What a model reports for one request; whatever it leaves out counts as zero. */
export interface TokenCounts extends Partial<Tokens> {
  /** The part of the cache writes that is kept for an hour, at a higher price. */
  longCacheWriteTokens?: number;
  /** In US dollars, where the provider says what it charged. */
  cost?: number;
}

/** What one request to one model has spent. */
export interface StepUsage extends Tokens, Pick<TokenCounts, 'longCacheWriteTokens'> {
  /** Unique, so that a ledger can tell a step that it has already. */
  id: string;
  agentName: string;
  /** The model turn, from 1. A turn that falls back or is tried again has several steps. */
  iteration: number;
  provider: string;
  /** As it was asked for. */
  model: string;
  /** As the provider named it in its reply. */
  responseModel?: string;
  totalTokens: number;
  /** Of these counts. It is absent when the price is unknown, or the provider gave no counts. */
  cost?: number;
  /** The request failed or was cancelled after it was sent, so it gave no reply. */
  discarded?: true;
  /** What the provider has not counted, guessed from its length. It is in no total, but budgets count it. */
  estimate?: Pick<Tokens, 'inputTokens' | 'outputTokens'> & { cost?: number };
}

/** What some requests have spent, together and one by one. */
export interface Usage extends Tokens {
  requests: number;
  totalTokens: number;
  /** Absent when that of any step is unknown. */
  cost?: number | undefined;
  steps: readonly StepUsage[];
}

export interface Charge {
  tokens: number;
  cost: number;
}

export const noUsage: Readonly<Usage> = Object.freeze({
  requests: 0,
  inputTokens: 0,
  outputTokens: 0,
  totalTokens: 0,
  cachedTokens: 0,
  cacheWriteTokens: 0,
  reasoningTokens: 0,
  cost: 0,
  steps: Object.freeze([]),
});

export type TokenTotals = Tokens & { totalTokens: number };

export function tokensOf(counts: TokenCounts = {}): TokenTotals {
  const { inputTokens = 0, outputTokens = 0, cachedTokens = 0, cacheWriteTokens = 0, reasoningTokens = 0 } = counts;
  const totalTokens = inputTokens + outputTokens;
  return { inputTokens, outputTokens, totalTokens, cachedTokens, cacheWriteTokens, reasoningTokens };
}

export function usageOfStep(step: StepUsage): Usage {
  const { inputTokens, outputTokens, totalTokens, cachedTokens, cacheWriteTokens, reasoningTokens, cost } = step;
  const steps = [step];
  return {
    requests: 1,
    inputTokens,
    outputTokens,
    totalTokens,
    cachedTokens,
    cacheWriteTokens,
    reasoningTokens,
    cost,
    steps,
  };
}

/** Rounded far below any price, so that sums do not show the noise of binary fractions. */
export const inMoney = (amount: number): number => Math.round(amount * 1e12) / 1e12;

const addCost = (a: number | undefined, b: number | undefined): number | undefined =>
  a === undefined || b === undefined ? undefined : inMoney(a + b);

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    requests: a.requests + b.requests,
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    totalTokens: a.totalTokens + b.totalTokens,
    cachedTokens: a.cachedTokens + b.cachedTokens,
    cacheWriteTokens: a.cacheWriteTokens + b.cacheWriteTokens,
    reasoningTokens: a.reasoningTokens + b.reasoningTokens,
    cost: addCost(a.cost, b.cost),
    steps: a.steps.concat(b.steps),
  };
}

/** What a budget is charged for a step. An unknown cost is `NaN`. */
export const chargeOf = ({ totalTokens, cost, estimate }: StepUsage): Charge => ({
  tokens: totalTokens + (estimate ? estimate.inputTokens + estimate.outputTokens : 0),
  cost: estimate ? (cost ?? 0) + (estimate.cost ?? NaN) : (cost ?? NaN),
});

/** The same for a run so far. Usage that was stored with only its totals has no step to give a cost. */
export function chargedFor({ totalTokens, steps }: Usage): Charge {
  const total = { tokens: totalTokens, cost: 0 };
  for (const step of steps) {
    const { tokens, cost } = chargeOf(step);
    total.tokens += tokens - step.totalTokens;
    total.cost += cost;
  }
  return total;
}

const COUNTS = ['requests', ...Object.keys(tokensOf())] as ('requests' | 'totalTokens' | keyof Tokens)[];

export function spentBetween(before: Usage, after: Usage): Usage {
  if (before.requests === 0) return after;
  const steps = after.steps.slice(before.steps.length);
  const spent = { ...after, steps, cost: steps.map(({ cost }) => cost).reduce(addCost, 0) };
  for (const key of COUNTS) spent[key] -= before[key];
  return spent;
}

/** Usage may have been stored with only its totals: no steps, no cache writes and no cost. */
export const upgradeUsage = (stored: Usage): Usage => ({
  ...noUsage,
  ...(stored.requests > 0 && { cost: undefined }),
  ...stored,
});
