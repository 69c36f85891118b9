import { ToolwrightError } from '../core/errors.js';
import { memoise } from '../schema/memoise.js';
import type { AgentView } from './plugin.js';

/** Every agent that control can reach from `root`. State refers to them by name. */
export const teamOf = memoise((root: AgentView): ReadonlyMap<string, AgentView> => {
  const team = new Map([[root.name, root]]);
  for (const agent of team.values()) {
    for (const target of agent.handoffs) {
      if ((team.get(target.name) ?? target) !== target) {
        throw new ToolwrightError(
          'duplicate_agent_name',
          `Agent "${root.name}" can reach two agents named "${target.name}". Rename one.`,
        );
      }
      team.set(target.name, target);
    }
  }
  return team;
});

export function agentNamed(root: AgentView, name: string): AgentView {
  const agent = teamOf(root).get(name);
  if (agent) return agent;
  throw new ToolwrightError(
    'unknown_agent',
    `This state belongs to "${name}", which agent "${root.name}" is not and cannot hand off to.`,
  );
}
