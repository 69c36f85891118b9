import { type Guidance, type Tool, ToolContext, type ToolRegistry, instructionsFor } from '../index.js';
import type { AdapterOptions } from './foreign-call.js';

const contextOf = ({ context, agentName }: AdapterOptions) => new ToolContext({ context, agentName });

/**
 * The guidance of the toolsets that are on offer to `options.context`, for another runner's system prompt.
 *
 * @example
 * new Agent({ name: 'Support', tools, instructions: ({ context }) => guidanceFor(registry, { context }) });
 */
export async function guidanceFor(tools: ToolRegistry, options: AdapterOptions = {}): Promise<string> {
  return instructionsFor(await tools.list(options), contextOf(options), options);
}

/** The enabled tools. Other runners take only tools from us, so a toolset's first tool carries its guidance. */
export async function toolsOnOffer(tools: ToolRegistry, options: AdapterOptions): Promise<readonly Tool[]> {
  const enabled = await tools.list(options);
  if (options.guidance === false) return enabled;
  const told = new Set<Guidance>();
  const guided = enabled.map(async (tool) => {
    const { guidance, description } = tool;
    if (!guidance || told.has(guidance)) return tool;
    told.add(guidance);
    const siblings = enabled.filter((other) => other.guidance === guidance);
    const text = await instructionsFor(siblings, contextOf(options), options);
    return text ? { ...tool, description: `${description}\n\n${text}` } : tool;
  });
  return Promise.all(guided);
}
