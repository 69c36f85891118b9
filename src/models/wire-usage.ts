import type { JsonObject } from '../core/json.js';
import type { TokenCounts } from '../core/usage.js';

type Count = number | null;

interface CacheWrites {
  ephemeral_1h_input_tokens?: Count;
}

interface InputDetails {
  cached_tokens?: Count;
  /** OpenAI and OpenRouter. */
  cache_write_tokens?: Count;
  /** LiteLLM. */
  cache_creation_tokens?: Count;
  cache_creation_token_details?: CacheWrites | null;
  /** Alibaba. */
  cache_creation_input_tokens?: Count;
}

/** The counts of either API, in every spelling that a server is known to use. */
interface WireUsage {
  prompt_tokens?: Count;
  input_tokens?: Count;
  completion_tokens?: Count;
  output_tokens?: Count;
  total_tokens?: Count;
  prompt_tokens_details?: InputDetails | null;
  input_tokens_details?: InputDetails | null;
  completion_tokens_details?: { reasoning_tokens?: Count } | null;
  output_tokens_details?: { reasoning_tokens?: Count } | null;
  /** SGLang. */
  reasoning_tokens?: Count;
  /** DeepSeek. */
  prompt_cache_hit_tokens?: Count;
  /** Mistral. */
  num_cached_tokens?: Count;
  /** Moonshot and Together. */
  cached_tokens?: Count;
  /** Anthropic, and gateways to it. */
  cache_read_input_tokens?: Count;
  cache_creation_input_tokens?: Count;
  cache_creation?: CacheWrites | null;
  /** OpenRouter, in dollars. Perplexity itemises it. */
  cost?: Count | { total_cost?: Count };
  is_byok?: boolean;
  cost_details?: { upstream_inference_cost?: Count } | null;
  /** xAI. */
  cost_in_usd_ticks?: Count;
}

interface Counted {
  usage?: WireUsage | null;
  x_groq?: { usage?: WireUsage | null } | null;
  /** llama.cpp, whose `prompt_n` leaves out what came from its cache. */
  timings?: { cache_n?: Count; prompt_n?: Count; predicted_n?: Count } | null;
  choices?: ({ usage?: WireUsage | null } | null)[] | null;
  response?: { usage?: WireUsage | null } | null;
}

const TICKS_PER_DOLLAR = 1e10;

const isCount = (value: unknown): value is number => typeof value === 'number' && value >= 0 && value < Infinity;

const countOf = (value: unknown): number => (isCount(value) ? value : 0);

const larger = (most: number, value: unknown): number => Math.max(most, countOf(value));

/** A server may fill in one spelling and leave another at zero. */
const mostOf = (...spellings: unknown[]): number => spellings.reduce(larger, 0);

/** The side that a server left out, if its total gives it away. */
const restOf = (total: unknown, side: unknown): number | undefined =>
  isCount(total) && isCount(side) && total > side ? total - side : undefined;

function costOf({ cost, is_byok, cost_details, cost_in_usd_ticks: ticks }: WireUsage): number | undefined {
  if (isCount(ticks)) return ticks / TICKS_PER_DOLLAR;
  const charged = typeof cost === 'object' ? cost?.total_cost : cost;
  if (!isCount(charged)) return undefined;
  if (!is_byok) return charged;
  // With the user's own provider key, `cost` is only OpenRouter's fee.
  const upstream = cost_details?.upstream_inference_cost;
  return isCount(upstream) ? charged + upstream : undefined;
}

function countsOf(usage: WireUsage, cachedElsewhere?: Count): TokenCounts | undefined {
  const input = usage.prompt_tokens ?? usage.input_tokens;
  const output = usage.completion_tokens ?? usage.output_tokens;
  const prompt = isCount(input) ? input : restOf(usage.total_tokens, output);
  const completion = isCount(output) ? output : restOf(usage.total_tokens, input);
  const details = usage.prompt_tokens_details ?? usage.input_tokens_details;
  const cachedTokens = mostOf(
    details?.cached_tokens,
    usage.prompt_cache_hit_tokens,
    usage.num_cached_tokens,
    usage.cached_tokens,
    usage.cache_read_input_tokens,
    cachedElsewhere,
  );
  const cacheWriteTokens = mostOf(
    details?.cache_write_tokens,
    details?.cache_creation_tokens,
    details?.cache_creation_input_tokens,
    usage.cache_creation_input_tokens,
  );
  // Some gateways pass on Anthropic's input count, which leaves out the cache.
  const cache = cachedTokens + cacheWriteTokens;
  const written = countOf(completion);
  const uncounted = countOf(prompt) && countOf(usage.total_tokens) - countOf(prompt) - written;
  const inputTokens = countOf(prompt) + (cache > countOf(prompt) || cache === uncounted ? cache : 0);

  // Gemini and xAI count reasoning in the total but not in the completion, and Gemini names it nowhere.
  const named = mostOf(
    (usage.completion_tokens_details ?? usage.output_tokens_details)?.reasoning_tokens,
    usage.reasoning_tokens,
  );
  const beyond = inputTokens > 0 ? countOf(usage.total_tokens) - inputTokens - written : 0;
  const apart = Math.max(beyond, named > written ? named : 0);
  const counts: TokenCounts = {
    inputTokens: inputTokens || prompt,
    outputTokens: written + apart || completion,
    cachedTokens,
    cacheWriteTokens,
    reasoningTokens: named || apart,
  };
  const long = countOf((details?.cache_creation_token_details ?? usage.cache_creation)?.ephemeral_1h_input_tokens);
  if (long) counts.longCacheWriteTokens = long;
  const cost = costOf(usage);
  if (cost !== undefined) counts.cost = cost;
  // No request is free of tokens: zeros come from a server that does not count.
  return inputTokens || counts.outputTokens || cost !== undefined ? counts : undefined;
}

/** Whether the server counted both the prompt and the reply. */
export const isWhole = (counts: TokenCounts | undefined): boolean =>
  counts?.inputTokens !== undefined && counts.outputTokens !== undefined;

/** The counts in a Chat Completions body or chunk. */
export function chatUsage(body: JsonObject): TokenCounts | undefined {
  const { usage, x_groq, timings, choices } = body as Counted;
  const given = usage ?? x_groq?.usage ?? choices?.[0]?.usage;
  if (given) return countsOf(given, timings?.cache_n);
  if (!isCount(timings?.prompt_n)) return undefined;
  const { prompt_n, cache_n, predicted_n } = timings;
  return countsOf({ prompt_tokens: prompt_n + countOf(cache_n), completion_tokens: predicted_n }, cache_n);
}

/** The counts in a Responses body or event. */
export function responsesUsage(body: JsonObject): TokenCounts | undefined {
  const { response, usage = response?.usage } = body as Counted;
  return usage ? countsOf(usage) : undefined;
}
