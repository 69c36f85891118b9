import { ToolwrightError } from '../core/errors.js';
import type { AgentConfig } from './config.js';
import { allBuiltIns } from './plugins/built-in.js';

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

export function checkConfig(config: Partial<AgentConfig<unknown, never>>): void {
  const { name, model, budget, stateSecret, maxIterations, maxConcurrency, plugins } = config;
  const invalid = (fault: string) => new ToolwrightError('invalid_option', `Agent "${name ?? ''}": ${fault}.`);
  if (!name) throw invalid('give it a name');
  if (!model) throw invalid("give it a model: a name, openaiModel(…), or localModel() from 'toolwright/local'");
  if (stateSecret === '') throw invalid('stateSecret is empty, so it would protect nothing');
  for (const [key, limit = 1] of Object.entries({ maxIterations, maxConcurrency, ...budget })) {
    if (!(limit >= 1)) throw invalid(`${key} is ${limit}, and must be at least 1`);
  }
  const fault = plugins && faultInPlugins(plugins);
  if (fault) throw invalid(fault);
}
