import type { Model } from '../../core/model.js';
import { inMoney, type StepUsage } from '../../core/usage.js';

/** What a million tokens cost, in any one currency. */
export interface Price {
  input: number;
  output: number;
  /** The price of `input`, if it is left out. */
  cacheRead?: number;
  /** The price of `input`, if it is left out. */
  cacheWrite?: number;
  /** For writes that are kept for an hour. Without it, their cost is unknown. */
  longCacheWrite?: number;
}

/** The module `@pydantic/genai-prices`. */
export interface PriceLibrary {
  findProvider(options: { providerApiUrl?: string; providerId?: string }): { id: string } | undefined;
  calcPrice(
    usage: Record<string, number | undefined>,
    model: string,
    options: { providerId: string },
  ): { total_price: number } | null;
}

type PriceList = Readonly<Record<string, Price>>;
type PriceSource = PriceList | PriceLibrary | ((step: StepUsage) => number | undefined);

/** Prices by `model` or `provider/model`, a price library, or a function that gives a step's cost. Of several, the first that knows. */
export type Prices = PriceSource | readonly PriceSource[];

/** The library's names for the providers that it would not find, or would take for others. */
const LIBRARY_IDS: Record<string, string | undefined> = { 'azure.ai.openai': 'azure', x_ai: 'x-ai' };

const isLibrary = (source: object): source is PriceLibrary => typeof Reflect.get(source, 'calcPrice') === 'function';

const namesOf = ({ model, responseModel }: StepUsage): string[] => (responseModel ? [model, responseModel] : [model]);

function listedCost(list: PriceList, step: StepUsage): number | undefined {
  const keys = namesOf(step).flatMap((name) => [`${step.provider}/${name}`, name]);
  const key = keys.find((name) => Object.hasOwn(list, name));
  if (key === undefined) return undefined;
  const { input, output, cacheRead = input, cacheWrite = input, longCacheWrite } = list[key] as Price;
  const { inputTokens, outputTokens, cachedTokens, cacheWriteTokens, longCacheWriteTokens: long = 0 } = step;
  if (long > 0 && longCacheWrite === undefined) return undefined;
  const fresh = Math.max(inputTokens - cachedTokens - cacheWriteTokens, 0);
  const writes = (cacheWriteTokens - long) * cacheWrite + long * (longCacheWrite ?? 0);
  return (fresh * input + cachedTokens * cacheRead + writes + outputTokens * output) / 1e6;
}

/** A model's name alone would give a gateway or a local server the prices of whoever else sells that model. */
function libraryCost(library: PriceLibrary, step: StepUsage, { baseURL }: Model): number | undefined {
  const atURL = baseURL ? library.findProvider({ providerApiUrl: baseURL }) : undefined;
  const isImitation = baseURL !== undefined && step.provider === 'openai';
  const named = isImitation
    ? undefined
    : library.findProvider({ providerId: LIBRARY_IDS[step.provider] ?? step.provider });
  const providerId = (atURL ?? named)?.id;
  // It throws on counts that do not add up.
  if (providerId === undefined || step.cachedTokens + step.cacheWriteTokens > step.inputTokens) return undefined;
  const usage = {
    input_tokens: step.inputTokens,
    output_tokens: step.outputTokens,
    cache_read_tokens: step.cachedTokens,
    cache_write_tokens: step.cacheWriteTokens,
    cache_write_1h_tokens: step.longCacheWriteTokens,
  };
  const costs = namesOf(step).map((name) => library.calcPrice(usage, name, { providerId })?.total_price);
  // A dated name has the more exact price.
  return costs.findLast((cost) => cost !== undefined);
}

/** The application's own prices come first, then what the provider says it charged, and then a library's. */
export function costOf(step: StepUsage, model: Model, prices: readonly Prices[]): number | undefined {
  for (const source of prices.flat()) {
    let cost: number | undefined;
    if (typeof source === 'function') cost = source(step);
    else cost = isLibrary(source) ? (step.cost ?? libraryCost(source, step, model)) : listedCost(source, step);
    if (cost !== undefined && cost >= 0) return inMoney(cost);
  }
  return step.cost;
}

export function faultInPrices(prices: Prices): string | undefined {
  for (const source of [prices].flat()) {
    if (Object(source) !== source) return 'prices must be a list by model, a price library or a function';
    if (typeof source === 'function' || isLibrary(source)) continue;
    for (const [model, price] of Object.entries(source)) {
      const { input, output, cacheRead = 0, cacheWrite = 0, longCacheWrite = 0, ...others } = { ...price };
      const areAmounts = [input, output, cacheRead, cacheWrite, longCacheWrite].every(
        (it) => Number.isFinite(it) && it >= 0,
      );
      if (!areAmounts || Object.keys(others).length > 0)
        return `the price of "${model}" must be { input, output, cacheRead?, cacheWrite?, longCacheWrite? }, as numbers for a million tokens`;
    }
  }
  return undefined;
}
