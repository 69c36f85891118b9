import { isRecord, type JsonObject } from '../../core/json.js';
import { tokensOf, type TokenCounts } from '../../core/usage.js';
import { chatUsage, isWhole, responsesUsage } from '../wire-usage.js';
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

function geminiCounts(raw: unknown): TokenCounts | undefined {
  const [prompt, hosted = 0, cachedTokens = 0, written, reasoningTokens = 0, total = 0] = [
    'prompt',
    'toolUsePrompt',
    'cachedContent',
    'candidates',
    'thoughts',
    'total',
  ].map((kind) => numberIn(raw, `${kind}TokenCount`));
  if (prompt === undefined) return undefined;
  const inputTokens = prompt + hosted;
  const output = written === undefined ? Math.max(total - inputTokens, reasoningTokens) : written + reasoningTokens;
  return { inputTokens, cachedTokens, reasoningTokens, outputTokens: output || written };
}

/** What a reply cost, or nothing if the server did not say. */
export function countsOf(ending: Ending): TokenCounts | undefined {
  const { outputTokens: output, reasoningTokens: reasoning, totalTokens } = ending.usage ?? {};
  const raw = ending.usage?.raw ?? metadataField(ending, 'usage');
  // The SDK writes zero for a count that the server left out, and AI SDK 6 overlooks what Gemini's hosted tools read.
  const gemini = geminiCounts(raw ?? metadataField(ending, 'usageMetadata'));
  if (gemini) return gemini;
  if (isRecord(raw) && (raw.prompt_tokens == null) !== (raw.completion_tokens == null))
    return chatUsage({ usage: raw });
  const counts: TokenCounts = {
    ...inputOf(ending, raw),
    outputTokens: typeof output === 'object' ? output.total : output,
    reasoningTokens: typeof output === 'object' ? output.reasoning : reasoning,
    longCacheWriteTokens: numberIn(isRecord(raw) && raw.cache_creation, 'ephemeral_1h_input_tokens'),
    cost: numberIn(raw, 'cost'),
  };
  if (!counts.inputTokens && !counts.outputTokens && counts.cost === undefined) return undefined;
  // Some servers leave reasoning out of the output, which their total gives away.
  const { inputTokens = 0, outputTokens = 0, reasoningTokens } = counts;
  const total = totalTokens ?? numberIn(raw, 'total_tokens') ?? 0;
  if (reasoningTokens && total >= inputTokens + outputTokens + reasoningTokens)
    counts.outputTokens = outputTokens + reasoningTokens;
  return sumOf([counts]);
}

function claudeCounts(raw: JsonObject): TokenCounts | undefined {
  const [fresh = 0, cacheRead = 0, cacheWrite = 0] = ['input', 'cache_read_input', 'cache_creation_input'].map((kind) =>
    numberIn(raw, `${kind}_tokens`),
  );
  const inputTokens = { total: fresh + cacheRead + cacheWrite, cacheRead, cacheWrite };
  const outputTokens = {
    total: numberIn(raw, 'output_tokens'),
    reasoning: numberIn(raw.output_tokens_details, 'thinking_tokens'),
  };
  return countsOf({ finishReason: 'other', usage: { inputTokens, outputTokens, raw } });
}

interface RawEvent {
  type?: string;
  message?: { usage?: JsonObject };
  usage?: JsonObject;
  usageMetadata?: JsonObject;
}

/** Reads the counts in a stream's raw events, which the SDK itself gives only once the stream has ended well. */
export function runningCounts(): (event: StreamPart) => TokenCounts | undefined {
  const claude: JsonObject = {};
  return ({ rawValue }) => {
    if (!isRecord(rawValue)) return undefined;
    const { type, message, usage = message?.usage, usageMetadata } = rawValue as RawEvent;
    if (usageMetadata) return geminiCounts(usageMetadata);
    if (!type) return [chatUsage(rawValue as JsonObject)].find(isWhole);
    if (type !== 'message_start' && type !== 'message_delta') return responsesUsage(rawValue as JsonObject);
    if (!usage) return undefined;
    // Claude's later events hold only the counts that have changed.
    for (const [field, count] of Object.entries(usage)) if (count !== null) claude[field] = count;
    return claudeCounts(claude);
  };
}

/** A stream that closes early has an ending all the same, with fewer counts than were heard, or none. */
export const fullerOf = (stated: TokenCounts | undefined, heard: TokenCounts | undefined): TokenCounts | undefined =>
  tokensOf(heard).totalTokens > tokensOf(stated).totalTokens ? heard : stated;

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
