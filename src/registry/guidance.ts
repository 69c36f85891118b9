import type { RunContext } from '../core/context.js';
import type { MaybePromise } from '../core/json.js';
import { removeSecrets } from '../core/secrets.js';
import type { Tool, Guidance, Reader } from '../core/tool.js';
import { ToolRegistry } from './tool-registry.js';

const noArguments: Tool['bind'] = () => ({ value: { args: {}, parameters: [] } });

/** Guidance may hold data, such as a database's tables, so it is only for callers whom the guards let near a tool. */
async function mayUseAny(tools: readonly Tool[], ctx: RunContext, { request, guards, signal }: Reader) {
  if (!guards?.length && tools.some((tool) => !tool.authorise && !tool.guards)) return true;
  const { context, agentName, iteration, traceId } = ctx;
  const options = { context, agentName, iteration, traceId, request, guards, signal, parent: null, dryRun: true };
  for (const tool of tools) {
    const probe = { ...tool, bind: noArguments, needsApproval: false, external: false };
    if ((await new ToolRegistry([probe]).call(tool.name, {}, options)).ok) return true;
  }
  return false;
}

async function compose(toolsets: Map<Guidance, Tool[]>, ctx: RunContext, reader: Reader): Promise<string> {
  const sections = Array.from(toolsets, async ([guidance, tools]) => {
    const text = (await mayUseAny(tools, ctx, reader)) ? await guidance(ctx, tools, reader) : '';
    return { text: removeSecrets(text).trim(), names: tools.map(({ name }) => name) };
  });
  const namesByText = new Map<string, string[]>();
  for (const { text, names } of await Promise.all(sections)) {
    if (text) namesByText.set(text, [...(namesByText.get(text) ?? []), ...names]);
  }
  const about = (names: string[]) => `About the ${names.length > 1 ? 'tools' : 'tool'} ${names.join(', ')}:`;
  return Array.from(namesByText, ([text, names]) => `${about(names)}\n${text}`).join('\n\n');
}

/**
 * The guidance of the toolsets that have a tool among `tools`: each once, in their order, under its tools' names. It
 * is left out for a caller whose guards refuse every one of those tools, asked with no arguments.
 *
 * @param tools Those that are enabled for the caller.
 * @example
 * const ctx = new ToolContext({ context: { userId } });
 * const system = await instructionsFor(await registry.list(ctx), ctx);
 */
export function instructionsFor(tools: Iterable<Tool>, ctx: RunContext, reader: Reader = {}): MaybePromise<string> {
  let toolsets: Map<Guidance, Tool[]> | undefined;
  for (const tool of tools) {
    if (!tool.guidance) continue;
    toolsets ??= new Map();
    const siblings = toolsets.get(tool.guidance);
    if (siblings) siblings.push(tool);
    else toolsets.set(tool.guidance, [tool]);
  }
  return toolsets ? compose(toolsets, ctx, reader) : '';
}

/** An agent's instructions, up to the guidance that follows them. */
export const withoutGuidance = (instructions: string): string =>
  instructions.replace(/(^|\n\n)About the tools? [\w, -]+:\n[^]*/, '');
