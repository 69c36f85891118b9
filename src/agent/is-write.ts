import { READ_HISTORY } from './compaction/stand-ins.js';
import type { AgentView } from './plugin.js';
import { FIND_TOOLS } from './tool-search/finder.js';

/** A tool that the agent does not have counts as a write, unless it is one of the two that a run adds to look things up. */
export function isWrite({ tools }: AgentView, name: string): boolean {
  const tool = tools.get(name);
  return tool ? !tool.readOnly : name !== READ_HISTORY && name !== FIND_TOOLS;
}
