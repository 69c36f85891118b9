import { ToolwrightError } from '../core/errors.js';
import { isRecord } from '../core/json.js';
import { faultInPrices } from './billing/prices.js';
import type { AgentConfig } from './config.js';
import { allBuiltIns } from './plugins/built-in.js';
import type { Budget } from './settings.js';

function faultInPlugins(plugins: readonly unknown[]): string | undefined {
  const taken = new Set(allBuiltIns().map(([{ name }]) => name));
  for (const plugin of plugins) {
    const { name } = Object(plugin) as { name?: unknown };
    if (typeof plugin !== 'object' || typeof name !== 'string' || !name || name in Object.prototype)
      return 'each plugin must be an object with a name of its own';
    if (taken.has(name)) return `the plugin name "${name}" is taken, and a plugin's state is kept under its name`;
    taken.add(name);
  }
  return undefined;
}

/** A guardrail under a misspelt name would check nothing. */
function faultInGuardrails(guardrails: unknown): string | undefined {
  if (!isRecord(guardrails)) return 'guardrails must be { input, output, toolCall }';
  for (const [kind, checks = []] of Object.entries(guardrails)) {
    if (!['input', 'output', 'toolCall'].includes(kind))
      return `guardrails takes input, output and toolCall, not ${kind}`;
    if (!Array.isArray(checks)) return `guardrails.${kind} must be a list of functions`;
  }
  return undefined;
}

const invalid = (place: string, fault: string) => new ToolwrightError('invalid_option', `${place}: ${fault}.`);

/** A budget that is mistyped, or is `NaN` after a failed look-up, would limit nothing. */
export function checkLimits(place: string, budget: Budget): void {
  if (!isRecord(budget)) throw invalid(place, 'budget must be { tokens, cost, timeMs }');
  for (const [key, limit = 0] of Object.entries<unknown>({ ...budget })) {
    if (!['tokens', 'cost', 'timeMs'].includes(key))
      throw invalid(place, `budget takes tokens, cost and timeMs, not ${key}`);
    if (typeof limit !== 'number' || Number.isNaN(limit)) throw invalid(place, `budget.${key} must be a number`);
  }
}

export function checkConfig(config: Partial<AgentConfig<unknown, never>>): void {
  const { name, budget = {}, prices, stateSecret, maxIterations, maxConcurrency, plugins, compaction } = config;
  const place = `Agent "${name ?? ''}"`;
  if (!name) throw invalid(place, 'give it a name');
  if (stateSecret === '') throw invalid(place, 'stateSecret is empty, so it would protect nothing');
  checkLimits(place, budget);
  const contextWindow = compaction ? compaction.contextWindow : undefined;
  const { cost = 1, ...counts } = budget;
  if (cost <= 0) throw invalid(place, `budget.cost is ${cost}, and must be above zero`);
  for (const [key, limit = 1] of Object.entries({ maxIterations, maxConcurrency, contextWindow, ...counts })) {
    if (!(limit >= 1)) throw invalid(place, `${key} is ${limit}, and must be at least 1`);
  }
  const fault =
    (plugins && faultInPlugins(plugins)) ??
    (prices && faultInPrices(prices)) ??
    faultInGuardrails(config.guardrails ?? {});
  if (fault) throw invalid(place, fault);
}
