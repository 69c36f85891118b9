import { ToolRegistry, type Tool } from '../../index.js';

/** Marks the tool of a route, and survives `{ ...tool }`. */
export const ROUTE = Symbol('route');

function withControllerName(tool: Tool): Tool {
  const stem = (tool.source?.toolset.name ?? '').replace(/(?<=.)Controller$/, '').replace(/[^\w-]/g, '');
  return { ...tool, name: `${stem.charAt(0).toLowerCase()}${stem.slice(1)}_${tool.name}` };
}

/**
 * Most controllers have a `findAll`. Where handlers that go by their method's name clash with another tool of one
 * list, each takes its controller's name too: `users_findAll`. What has no clash is returned as it is.
 */
export function withDistinctNames(registries: ToolRegistry[]): ToolRegistry[] {
  const counts = new Map<string, number>();
  for (const { name } of registries.flatMap(({ tools }) => tools)) counts.set(name, (counts.get(name) ?? 0) + 1);
  const clashes = (tool: Tool) => ROUTE in tool && tool.name === tool.source?.method && counts.get(tool.name) !== 1;
  return registries.map((registry) =>
    registry.tools.some(clashes)
      ? new ToolRegistry(registry.tools.map((tool) => (clashes(tool) ? withControllerName(tool) : tool)))
      : registry,
  );
}
