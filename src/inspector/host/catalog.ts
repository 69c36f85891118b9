import { lintTools } from '../../cli/lint/index.js';
import { previewGuidance } from '../../cli/preview-guidance.js';
import type { Constructor } from '../../core/json.js';
import type { Tool } from '../../index.js';
import type { Catalog, ToolInfo } from '../protocol.js';

const nameOf = ({ name }: Constructor): string => name || '(anonymous)';

function lineageOf(Class: unknown): string[] {
  if (typeof Class !== 'function' || Class === Function.prototype) return [];
  return [nameOf(Class as Constructor), ...lineageOf(Object.getPrototypeOf(Class))];
}

function describeTool(tool: Tool, tokens: number): ToolInfo {
  const { name, description, origin, inputSchema, outputSchema, readOnly, idempotent, strict, source } = tool;
  return {
    ...{ name, description, origin, inputSchema, outputSchema, readOnly, idempotent, strict, tokens },
    lineage: lineageOf(source?.toolset),
    declaredIn: source?.declaredIn.map(nameOf) ?? [],
    approval: typeof tool.needsApproval === 'function' ? 'sometimes' : tool.needsApproval ? 'always' : undefined,
    conditional: typeof tool.enabled === 'function',
    guarded: Boolean(tool.authorise ?? tool.guards?.length),
  };
}

/** All that the page shows of the tools, as JSON. */
export async function describeTools(tools: readonly Tool[], context: unknown): Promise<Omit<Catalog, 'agent'>> {
  const { findings, tokens } = lintTools(tools);
  const guidance = await previewGuidance(tools, context);
  return { findings, guidance, tools: tools.map((tool) => describeTool(tool, tokens[tool.name] ?? 0)) };
}
