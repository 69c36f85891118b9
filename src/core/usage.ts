/** Tokens spent. Cached tokens are part of the input, and reasoning tokens part of the output. */
export interface Usage {
  requests: number;
  inputTokens: number;
  outputTokens: number;
  totalTokens: number;
  cachedTokens: number;
  cacheWriteTokens: number;
  reasoningTokens: number;
}

export const noUsage: Readonly<Usage> = Object.freeze({
  requests: 0,
  inputTokens: 0,
  outputTokens: 0,
  totalTokens: 0,
  cachedTokens: 0,
  cacheWriteTokens: 0,
  reasoningTokens: 0,
});

/** What a model reports for one request; whatever it leaves out counts as zero. */
export type TokenCounts = Partial<Omit<Usage, 'requests' | 'totalTokens'>> & {
  /** In US dollars, where the provider says what it charged. */
  cost?: number;
};

export function usageOfRequest(counts: TokenCounts = {}): Usage {
  const { inputTokens = 0, outputTokens = 0, cachedTokens = 0, cacheWriteTokens = 0, reasoningTokens = 0 } = counts;
  const totalTokens = inputTokens + outputTokens;
  return { requests: 1, inputTokens, outputTokens, totalTokens, cachedTokens, cacheWriteTokens, reasoningTokens };
}

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    requests: a.requests + b.requests,
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    totalTokens: a.totalTokens + b.totalTokens,
    cachedTokens: a.cachedTokens + b.cachedTokens,
    cacheWriteTokens: a.cacheWriteTokens + b.cacheWriteTokens,
    reasoningTokens: a.reasoningTokens + b.reasoningTokens,
  };
}

export function spentBetween(before: Usage, after: Usage): Usage {
  const spent = { ...after };
  for (const key of Object.keys(noUsage) as (keyof Usage)[]) spent[key] -= before[key];
  return spent;
}
