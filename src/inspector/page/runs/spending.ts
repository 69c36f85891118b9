import type { StepUsage, TokenTotals } from '../../../core/usage.js';
import { count, money, number } from '../format.js';

type Steps = readonly StepUsage[];

const sum = (steps: Steps, key: keyof TokenTotals | 'cost'): number =>
  steps.reduce((total, step) => total + (step[key] ?? 0), 0);

/** Rounded down, so that 100% means all. */
export function cachedShare(steps: Steps): string {
  const input = sum(steps, 'inputTokens');
  return input > 0 ? `${Math.floor((100 * sum(steps, 'cachedTokens')) / input)}%` : '';
}

/** A step with no price, or with no counts from the provider, makes the sum a lower bound. */
export function costOf(steps: Steps): string {
  if (steps.length === 0) return '';
  const total = sum(steps, 'cost');
  if (steps.every(({ cost, estimate }) => cost !== undefined && !estimate)) return money(total);
  return total > 0 ? `≥ ${money(total)}` : 'unknown';
}

/** The tokens and the cost of some steps, in a line. */
export function spending(steps: Steps): string {
  if (steps.length === 0) return '';
  const [written, reasoning] = [sum(steps, 'cacheWriteTokens'), sum(steps, 'reasoningTokens')];
  const cache = `${cachedShare(steps) || '0%'} cached${written ? `, ${number(written)} written to cache` : ''}`;
  const output = `${number(sum(steps, 'outputTokens'))} out${reasoning ? ` (${number(reasoning)} reasoning)` : ''}`;
  const tokens = sum(steps, 'totalTokens')
    ? `${number(sum(steps, 'inputTokens'))} in (${cache}), ${output}`
    : 'not counted';
  const discarded = steps.filter((step) => step.discarded).length;
  return [tokens, `cost ${costOf(steps)}`, discarded && count(discarded, 'discarded attempt')]
    .filter(Boolean)
    .join(' · ');
}
