import type { TokenTotals } from '../../core/usage.js';

const numbers = new Intl.NumberFormat('en');

export const number = (value: number): string => numbers.format(value);

export const count = (value: number, noun: string): string => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

export function duration(ms: number): string {
  if (ms >= 1000) return `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;
  return `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}

export function tokens(usages: readonly (TokenTotals | undefined)[]): string {
  const sum = (key: keyof TokenTotals) => usages.reduce((total, usage) => total + (usage?.[key] ?? 0), 0);
  if (sum('totalTokens') === 0) return '';
  const part = (key: keyof TokenTotals, label: string) => (sum(key) ? ` (${number(sum(key))} ${label})` : '');
  const input = `${number(sum('inputTokens'))} in${part('cachedTokens', 'cached')}`;
  return `${input}, ${number(sum('outputTokens'))} out${part('reasoningTokens', 'reasoning')}`;
}
