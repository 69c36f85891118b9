import { teamOf } from '../agent/index.js';
import type { AgentView } from '../index.js';

/** Whether the tool of this name is declared to return a string, in this team or in an agent that it calls. */
export function givesText(root: AgentView, name: string): boolean {
  const agents = new Set(teamOf(root).values());
  for (const { tools } of agents) {
    const tool = tools.get(name);
    if (tool) return (tool.returnType ?? tool.outputSchema)?.type === 'string';
    for (const { agent } of tools.tools) if (agent) teamOf(agent as AgentView).forEach((inner) => agents.add(inner));
  }
  return false;
}
