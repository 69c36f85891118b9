import { callableBy } from '../core/callable.js';
import type { AgentView, Tool } from '../index.js';
import { type LoadedModule, loadModule } from './load-module.js';
import type { ModuleOptions } from './options.js';
import { TYPES_HEADER, renderPageTypes } from './page-types.js';
import { EXIT, errorColors, note, print } from './terminal/output.js';
import { writeGenerated } from './write-generated.js';

export interface TypesOptions extends ModuleOptions {
  out: string;
  check?: boolean;
}

/** `toolwright types`. It reads loaded tools, since only they know the prefixes, filters and options that code gives. */
export async function runTypes(module: string, options: TypesOptions): Promise<number> {
  const groups = groupsOf(await loadModule(module, { ...options, describeOnly: true }));
  const tools = new Set(groups.flatMap(({ tools }) => tools.map(({ name }) => name))).size;
  const file = { path: options.out, text: renderPageTypes(groups), tools, header: TYPES_HEADER };
  const { report, failure } = writeGenerated(file, options.check ?? false);
  if (failure === undefined) print(report);
  else note(`${errorColors.red('error')} ${failure}`);
  return failure === undefined ? EXIT.ok : EXIT.failed;
}

function groupsOf({ agents, tools }: LoadedModule) {
  if (agents.length === 0) return [{ owner: '', tools: withNested(tools.tools) }];
  return agents.map((agent) => ({ owner: agent.name, tools: withNested(reachableTools(agent)) }));
}

/** A chat shows the calls of whichever agent has been handed the conversation. */
function reachableTools(root: AgentView): Tool[] {
  const team = new Set([root]);
  for (const agent of team) for (const next of agent.handoffs) team.add(next);
  return [...team].flatMap(({ tools }) => tools.tools);
}

/** Of the calls that an agent or a script makes inside a tool, a page is shown those that wait. */
function withNested(own: readonly Tool[]): Tool[] {
  const all = new Set(own);
  for (const tool of all) {
    for (const inner of tool.agent ? reachableTools(tool.agent as AgentView) : callableBy(tool)) all.add(inner);
  }
  return [...own, ...[...all].filter((tool) => !!tool.needsApproval || tool.external)];
}
