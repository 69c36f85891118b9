import type { RunState } from '../../agent/loop/loop.js';

type Plugins = RunState['plugins'];

/** Applies what one call changed of the plugins' state, field by field: calls beside it may have changed the others. */
export function applyChanges(plugins: Plugins, before: Plugins, after: Plugins = {}): void {
  for (const [name, own] of Object.entries(after)) {
    const [was, is] = [{ ...before[name] }, { ...own }] as [Record<string, unknown>, Record<string, unknown>];
    const changed = Object.keys({ ...was, ...is }).filter(
      (key) => JSON.stringify(was[key]) !== JSON.stringify(is[key]),
    );
    const fields = Object.entries({ ...plugins[name], ...Object.fromEntries(changed.map((key) => [key, is[key]])) });
    plugins[name] = Object.fromEntries(fields.filter(([, value]) => value !== undefined));
  }
}
