import { lintTools } from '../../cli/lint/index.js';
import { previewGuidance } from '../../cli/preview-guidance.js';
import { lineage } from '../../core/lineage.js';
import type { Constructor } from '../../core/json.js';
import type { Tool } from '../../index.js';
import type { Catalog, ToolInfo } from '../protocol.js';

const nameOf = ({ name }: Constructor): string => name || '(anonymous)';

function describeTool(tool: Tool, tokens: number): ToolInfo {
  const { name, description, origin, inputSchema, outputSchema, readOnly, idempotent, strict, source } = tool;
  return {
    ...{ name, description, origin, inputSchema, outputSchema, readOnly, idempotent, strict, tokens },
    lineage: source ? lineage(source.toolset).map(nameOf).reverse() : [],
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
