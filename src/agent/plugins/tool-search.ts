import type { CallOptions } from '../../core/call-options.js';
import type { Message } from '../../core/message.js';
import { clip } from '../../core/text.js';
import type { AnyContext, Tool, ToolSpec } from '../../core/tool.js';
import { createFunctionTool } from '../../registry/function-tool.js';
import { isQuestion, userText } from '../history.js';
import { contextOf, type AgentView, type ModelStep, type Plugin } from '../plugin.js';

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

const roomOf = ({ model, hostedTools }: AgentView): number => (model.maxTools ?? USUAL_MAX_TOOLS) - hostedTools.length;

const areTooMany = (agent: AgentView, count: number): boolean =>
  count > (agent.config.toolSearch?.above ?? roomOf(agent));

const limitOf = ({ config }: AgentView): number => config.toolSearch?.limit ?? DEFAULT_LIMIT;

async function search(agent: AgentView, query: string, caller: CallOptions): Promise<Tool[]> {
  const limit = limitOf(agent);
  const found = await agent.tools.search(query, { ...caller, limit: limit + 1, embed: agent.config.toolSearch?.embed });
  return found.filter(({ name }) => name !== FIND_TOOLS).slice(0, limit);
}

/** The tool that finds others, if an agent with this many needs it. What it has found stays in the history. */
export function finderFor(agent: AgentView, count: number): Tool[] {
  async function find({ query }: { query: string }, parent: AnyContext): Promise<string> {
    const found = await search(agent, query, { parent });
    const lines = found.map(({ name, description }) => `- ${name}: ${clip(description.replace(/\s+/g, ' '), 120)}`);
    return found.length > 0 ? `You can now call:\n${lines.join('\n')}` : 'No tool matches. Try other words.';
  }
  if (!areTooMany(agent, count)) return [];
  const description = 'Only a few of your tools are shown. Search for more whenever none of them fits.';
  return [createFunctionTool(find, { name: FIND_TOOLS, description, schema: QUERY, readOnly: true })];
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
interface LastSearch {
  key: string;
  likely: string[];
}

async function likelyNames(step: ModelStep, last: Partial<LastSearch>): Promise<string[]> {
  const { agent, state } = step;
  const questions = state.messages.slice(state.inputStart).filter(isQuestion).flatMap(userText);
  const key = `${questions.length} ${agent.name}`;
  if (last.key === key && last.likely) return last.likely;
  const found = await search(agent, questions.slice(-2).join('\n'), { ...contextOf(step), parent: null });
  return Object.assign(last, { key, likely: found.map(({ name }) => name) }).likely;
}

async function shortlist(step: ModelStep, last: Partial<LastSearch>): Promise<ToolSpec[]> {
  const { run, agent, request } = step;
  const { toolChoice } = request.settings;
  const enabled = new Map(request.tools.map((tool) => [tool.name, tool]));
  const always = [
    FIND_TOOLS,
    ...request.tools.filter(({ name }) => agent.tools.get(name)?.alwaysShown).map(({ name }) => name),
    ...[run.root.config.mustCall ?? [], agent.config.mustCall ?? []].flat(),
    ...(typeof toolChoice === 'object' ? [toolChoice.name] : []),
  ];
  const earlier = [...new Set(namesIn(request.messages).reverse())].slice(0, SEARCHES_KEPT * limitOf(agent));
  const likely = await likelyNames(step, last);

  const kept = new Set([...new Set([...always, ...earlier, ...likely])].slice(0, roomOf(agent)));
  // New finds go last, so that the start of the list stays in the provider's prompt cache.
  const ordered = new Set([...always, ...likely, ...earlier.reverse()]);
  return [...ordered].flatMap((name) => (kept.has(name) && enabled.get(name)) || []);
}

/** Shows a model with too many tools the likeliest few, and a tool to find more. */
export const toolSearch: Plugin<LastSearch> = {
  name: 'tool-search',
  model(step, next, own) {
    const { agent, request } = step;
    // An earlier plugin that has taken the finder away has chosen the tools itself.
    if (!areTooMany(agent, agent.tools.size) || !request.tools.some(({ name }) => name === FIND_TOOLS))
      return next(step);
    return shortlist(step, own).then((tools) => next({ ...step, request: { ...request, tools } }));
  },
};
