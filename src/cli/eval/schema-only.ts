import { type Tool, createFunctionTool } from '../../index.js';

const made = new WeakMap<Tool, Tool>();

/** A tool's schema with none of the application's code. Calling it gives back the normalised arguments. */
export function schemaOnly(tool: Tool): Tool {
  const { name, description, inputSchema: schema } = tool;
  const echo = made.get(tool) ?? createFunctionTool((args: unknown) => args, { name, description, schema });
  made.set(tool, echo);
  return echo;
}
