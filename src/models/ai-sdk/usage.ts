import { isRecord, type JsonObject } from '../../core/json.js';
import type { TokenCounts } from '../../core/usage.js';
import { type Ending, type StreamPart, metadataField } from './specification.js';

const numberIn = (record: unknown, field: string): number | undefined =>
  isRecord(record) && typeof record[field] === 'number' ? record[field] : undefined;

function inputOf(ending: Ending, raw: unknown): TokenCounts {
  const { inputTokens: input, cachedInputTokens: cachedTokens } = ending.usage ?? {};
  if (typeof input === 'object')
    return { inputTokens: input.total, cachedTokens: input.cacheRead, cacheWriteTokens: input.cacheWrite };
  // In version 2, Anthropic and Bedrock count the cache beside the input, and give writes only in their metadata.
  const { anthropic, bedrock } = ending.providerMetadata ?? {};
  if (input === undefined || !(anthropic ?? bedrock)) return { inputTokens: input, cachedTokens };
  const cacheWriteTokens = numberIn(anthropic, 'cacheCreationInputTokens') ?? numberIn(raw, 'cacheWriteInputTokens');
  return { inputTokens: input + (cachedTokens ?? 0) + (cacheWriteTokens ?? 0), cachedTokens, cacheWriteTokens };
}

/** What a reply cost, or nothing if the server did not say. */
export function countsOf(ending: Ending): TokenCounts | undefined {
  const { outputTokens: output, reasoningTokens: reasoning, totalTokens } = ending.usage ?? {};
  const raw = ending.usage?.raw ?? metadataField(ending, 'usage');
  const counts: TokenCounts = {
    ...inputOf(ending, raw),
    outputTokens: typeof output === 'object' ? output.total : output,
    reasoningTokens: typeof output === 'object' ? output.reasoning : reasoning,
    longCacheWriteTokens: numberIn(isRecord(raw) && raw.cache_creation, 'ephemeral_1h_input_tokens'),
    cost: numberIn(raw, 'cost'),
  };
  if (counts.inputTokens === undefined && counts.outputTokens === undefined) return undefined;
  // Some servers leave reasoning out of the output, which their total gives away.
  const { inputTokens = 0, outputTokens = 0, reasoningTokens } = counts;
  const total = totalTokens ?? numberIn(raw, 'total_tokens') ?? 0;
  if (reasoningTokens && total >= inputTokens + outputTokens + reasoningTokens)
    counts.outputTokens = outputTokens + reasoningTokens;
  return sumOf([counts]);
}

/** Claude counts the prompt in a stream's first event, which is all that is known if the stream then breaks. */
export function openingCounts({ rawValue }: StreamPart): TokenCounts | undefined {
  const raw = (rawValue as { message?: { usage?: JsonObject } } | undefined)?.message?.usage;
  if (!raw) return undefined;
  const [fresh = 0, cacheRead = 0, cacheWrite = 0] = ['input', 'cache_read_input', 'cache_creation_input'].map((kind) =>
    numberIn(raw, `${kind}_tokens`),
  );
  const inputTokens = { total: fresh + cacheRead + cacheWrite, cacheRead, cacheWrite };
  return countsOf({ finishReason: 'other', usage: { inputTokens, outputTokens: numberIn(raw, 'output_tokens'), raw } });
}

/** The counts of a reply that took several requests. */
export function sumOf(all: readonly (TokenCounts | undefined)[]): TokenCounts | undefined {
  let sum: Record<string, number> | undefined;
  for (const counts of all) {
    for (const [key, count] of Object.entries<number | undefined>({ ...counts })) {
      if (count !== undefined) (sum ??= {})[key] = (sum[key] ?? 0) + count;
    }
  }
  return sum;
}
