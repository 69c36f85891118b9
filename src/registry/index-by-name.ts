import { ToolwrightError } from '../core/errors.js';
import type { Tool } from '../core/tool.js';

const LEGAL_NAME = /^[\w-]{1,64}$/;

export function indexByName(tools: Iterable<Tool>): Map<string, Tool> {
  const byName = new Map<string, Tool>();
  for (const tool of tools) {
    if (typeof (tool as Partial<Tool> | undefined)?.execute !== 'function') {
      const remedy = 'Use extractTools(instance) for a class with @tool methods, or createFunctionTool(fn).';
      throw new ToolwrightError('not_a_tool', `A list of tools holds something that is not a tool. ${remedy}`);
    }
    const { name, origin } = tool;
    if (tool.enabled === false) continue;
    if (!LEGAL_NAME.test(name)) {
      const remedy = 'Use 1 to 64 letters, digits, "_" or "-", through the name option.';
      throw new ToolwrightError('illegal_tool_name', `${origin}: providers refuse the tool name "${name}". ${remedy}`);
    }
    const twin = byName.get(name);
    if (twin) {
      const remedy = 'Rename one with the name option, or give its toolset a prefix.';
      throw new ToolwrightError(
        'duplicate_tool_name',
        `${twin.origin} and ${origin} are both named "${name}". ${remedy}`,
      );
    }
    byName.set(name, tool);
  }
  return byName;
}
