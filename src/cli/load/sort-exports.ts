import { type Constructor, isRecord } from '../../core/json.js';
import { type AgentView, type AnyAgent, type Tool, ToolRegistry, hasTools } from '../../index.js';

export interface Named<T> {
  /** The name it is exported by. */
  name: string;
  value: T;
}

export interface SortedExports {
  agents: Named<AnyAgent>[];
  registries: Named<ToolRegistry>[];
  looseTools: Named<Tool>[];
  instances: Named<object>[];
  classes: Named<Constructor<object>>[];
}

// By shape, since the module may use another copy of the package.
const isAgent = (value: unknown) =>
  isRecord(value) && isRecord(value.config) && typeof value.resumeStream === 'function';

const isTool = (value: unknown): value is Tool =>
  isRecord(value) && typeof value.execute === 'function' && typeof value.bind === 'function';

const isToolClass = (value: unknown) =>
  typeof value === 'function' && isRecord(value.prototype) && hasTools(Object.create(value.prototype));

/** Picks out what has to do with tools, looking inside arrays. */
export function sortExports(exports: Record<string, unknown>): SortedExports {
  const all = Object.entries(exports).flatMap(([name, value]) => [value].flat().map((value) => ({ name, value })));
  const unique = [...new Map(all.map((entry) => [entry.value, entry])).values()];
  const pick = <T>(test: (value: unknown) => boolean) => unique.filter(({ value }) => test(value)) as Named<T>[];
  return {
    agents: pick(isAgent),
    registries: pick((value) => value instanceof ToolRegistry),
    looseTools: pick(isTool),
    instances: pick(hasTools),
    classes: pick(isToolClass),
  };
}

/** The tools that an agent was given: no hosted tools, and none of those it adds for handoffs and search. */
export function ownToolsOf({ config }: Pick<AgentView, 'config'>): Tool[] {
  return [config.tools ?? []]
    .flat()
    .flatMap((entry) => (entry instanceof ToolRegistry ? [...entry] : [entry].filter(isTool)));
}
