import { DEFAULT_MAX_CONCURRENCY, targetOf } from '../../agent/index.js';
import type { Constructor } from '../../core/json.js';
import { ToolRegistry, type AgentView, type Run, type Tool, type ToolCall } from '../../index.js';
import type { Plan, PlannedTool } from '../protocol.js';
import type { AgentWorkerOptions } from './options.js';

/** By its function, so that a tool is still known after `prefix` or `use`. */
function belongsTo(owner: Constructor | ToolRegistry, tool: Tool): boolean {
  const { source } = tool;
  if (!(owner instanceof ToolRegistry)) return source?.toolset === owner || source?.toolset.prototype instanceof owner;
  return owner.tools.some((own) => own.execute === tool.execute);
}

/** Whether the application's plugins wrap the calls of this agent. */
export const wrapsCalls = (run: Run, agent: AgentView): boolean =>
  [run.root, agent].some(({ config }) => config.plugins?.some((plugin) => 'tool' in plugin));

export function planOf(run: Run, agent: AgentView, calls: ToolCall[], routes: AgentWorkerOptions['routes'] = {}): Plan {
  const distinct = new Map(calls.map((call) => [call.name, call]));
  const tools = [...distinct].flatMap(([name, call]): PlannedTool | [] => {
    if (call.hosted) return { name, writes: true, mayAsk: true, transfers: false };
    const tool = agent.tools.get(name);
    if (!tool) return [];
    const taskQueue = Object.keys(routes).find((queue) => routes[queue]?.some((owner) => belongsTo(owner, tool)));
    return {
      name,
      taskQueue,
      writes: !tool.readOnly,
      mayAsk: !!tool.needsApproval || !!tool.external,
      transfers: !!targetOf(agent, call),
      external: tool.external,
      needsApproval: tool.needsApproval === true || undefined,
    };
  });
  const { maxConcurrency = DEFAULT_MAX_CONCURRENCY } = run.root.config;
  // Calls on different workers could not see each other's changes to a plugin's state.
  const limit = wrapsCalls(run, agent) ? 1 : maxConcurrency;
  // JSON has no Infinity.
  return { maxConcurrency: Math.min(limit, calls.length), tools };
}
