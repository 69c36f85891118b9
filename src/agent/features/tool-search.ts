import type { Message } from '../../core/message.js';
import type { Model } from '../../core/model.js';
import type { Tool, ToolSpec } from '../../core/tool.js';
import { createFunctionTool } from '../../registry/function-tool.js';
import type { ToolRegistry } from '../../registry/tool-registry.js';
import { clip } from '../../schema/issues.js';
import type { AgentConfig } from '../config.js';
import { userText } from '../history.js';
import { contextOf, type ModelStep, type ModelWrapper, type Run } from '../run.js';

const FIND_TOOLS = 'find_tools';
const USUAL_MAX_TOOLS = 128;
const DEFAULT_LIMIT = 10;
/** How many searches' worth of earlier finds stay on show. */
const SEARCHES_KEPT = 3;

const QUERY = {
  type: 'object',
  properties: { query: { type: 'string', description: 'What you need to do, in a few words.' } },
  required: ['query'],
};

type Config = Pick<AgentConfig, 'toolSearch'>;

/** The most tools that are shown without searching. */
export function searchThreshold({ toolSearch }: Config, model: Model, hostedTools: number): number {
  return toolSearch?.above ?? (model.maxTools ?? USUAL_MAX_TOOLS) - hostedTools;
}

/** Its results stay in the history, so what a run has found needs no state of its own. */
export function finderTool(
  registry: ToolRegistry,
  { toolSearch: { limit = DEFAULT_LIMIT, embed } = {} }: Config,
): Tool {
  async function find({ query }: { query: string }): Promise<string> {
    const found = await registry.search(query, { limit, embed });
    const lines = found.map(({ name, description }) => `- ${name}: ${clip(description.replace(/\s+/g, ' '), 120)}`);
    return found.length > 0 ? `You can now call:\n${lines.join('\n')}` : 'No tool matches. Try other words.';
  }
  const description = 'Only a few of your tools are shown. Search for more whenever none of them fits.';
  return createFunctionTool(find, { name: FIND_TOOLS, description, schema: QUERY, readOnly: true });
}

/** The tools that the history has found or used, the most recent last. */
function namesIn(messages: readonly Message[]): string[] {
  return messages.flatMap((message) => {
    if (message.role !== 'tool') return [];
    return message.name === FIND_TOOLS
      ? (message.content.match(/(?<=^- )[\w-]+(?=:)/gm)?.reverse() ?? [])
      : message.name;
  });
}

/** A question is searched for once, however many turns its answer takes. */
const lastSearch = new WeakMap<Run, { key: string; likely: string[] }>();

async function likelyNames(step: ModelStep, limit: number): Promise<string[]> {
  const { run, agent, state } = step;
  const query = state.messages.slice(state.inputStart).flatMap(userText).slice(-2).join('\n');
  const key = `${agent.name}\n${query}`;
  const last = lastSearch.get(run);
  if (last?.key === key) return last.likely;
  const found = await agent.searchedTools?.search(query, {
    ...contextOf(step),
    limit,
    embed: agent.config.toolSearch?.embed,
  });
  const likely = found?.map(({ name }) => name) ?? [];
  lastSearch.set(run, { key, likely });
  return likely;
}

async function shortlist(step: ModelStep): Promise<ToolSpec[]> {
  const { agent, state, request } = step;
  const { limit = DEFAULT_LIMIT } = agent.config.toolSearch ?? {};
  const { toolChoice } = request.settings;
  const enabled = new Map(request.tools.map((tool) => [tool.name, tool]));
  const transfers = request.tools.filter((tool) => 'transfersTo' in tool).map(({ name }) => name);
  const always = [FIND_TOOLS, ...transfers, ...(typeof toolChoice === 'object' ? [toolChoice.name] : [])];
  const earlier = [...new Set(namesIn(state.messages).reverse())].slice(0, SEARCHES_KEPT * limit);
  const likely = await likelyNames(step, limit);

  const room = (agent.model.maxTools ?? USUAL_MAX_TOOLS) - agent.hostedTools.length;
  const kept = new Set([...new Set([...always, ...earlier, ...likely])].slice(0, room));
  // New finds go last, so that the start of the list stays in the provider's prompt cache.
  const ordered = new Set([...always, ...likely, ...earlier.reverse()]);
  return [...ordered].flatMap((name) => (kept.has(name) && enabled.get(name)) || []);
}

/** Shows a model with too many tools the likeliest few, and a tool to find more. */
export const toolSearch: ModelWrapper = (step, next) => {
  if (!step.agent.searchedTools) return next(step);
  return shortlist(step).then((tools) => next({ ...step, request: { ...step.request, tools } }));
};
