import { CALLS, isToolCaller, type ToolCaller } from '../core/tool-caller.js';
import type { AiSdkProviderTool, HostedTool, ToolRegistry } from '../index.js';
import { isProviderTool } from '../models/index.js';
import type { ToolSource } from './options.js';
import { withDistinctNames } from './routes/names.js';

export type Hosted = HostedTool | AiSdkProviderTool;

export const isHosted = (entry: unknown): entry is Hosted => 'hostedBy' in Object(entry) || isProviderTool(entry);

/**
 * A registry for each source of one list. The tool that `withScripts` adds calls those very registries, so a script
 * meets the same names, guards and scopes as the model.
 */
export function registriesOf(
  sources: readonly ToolSource[],
  resolve: (source: ToolSource) => ToolRegistry,
): ToolRegistry[] {
  const plain = sources.filter((source) => !isToolCaller(source));
  const distinct = withDistinctNames(plain.map(resolve));
  const registryOf = (source: ToolSource): ToolRegistry =>
    distinct[plain.indexOf(source)] ?? resolve(isToolCaller(source) ? redirected(source) : source);
  const redirected = (caller: ToolCaller) => {
    const called = caller[CALLS].entries.filter((entry) => !isHosted(entry)) as ToolSource[];
    const made = caller[CALLS].over(called.map(registryOf));
    return { ...caller, execute: made.execute.bind(made), guidance: made.guidance };
  };
  return sources.map(registryOf);
}
