import { ToolError } from '../../core/errors.js';
import type { Tool, ToolSpec } from '../../core/tool.js';
import { CALL_TOOL, respondWithAddedTools } from '../../models/added-tools/call-tool.js';
import { maxToolsOf } from '../../models/fallback.js';
import { toPortableSchema } from '../../schema/index.js';
import { memoise } from '../../schema/memoise.js';
import { isOverflow } from '../compaction/window.js';
import { estimateRequest } from '../estimate.js';
import { isQuestion, userText } from '../history.js';
import { contextOf, withOwnTool, type ModelReply, type ModelStep, type Next, type Plugin } from '../plugin.js';
import type { ToolOutcome, ToolStep } from '../plugin.js';
import { isDueToShed, layOut, namesInUse, type Layout } from '../tool-search/additions.js';
import { FIND_TOOLS, finderOf, limitOf, misusedCaller, search } from '../tool-search/finder.js';
import { guided } from '../tool-search/guided.js';

/** About here, sending every tool costs as much as searching does, even from the cache. */
const DEFAULT_ABOVE = 128;
/** Below this share of a prompt that is too long, idle definitions are left for compaction to deal with. */
const WORTH_SHEDDING = 0.25;

/** A question is searched for once, however many turns its answer takes. */
interface LastSearch {
  key: string;
  likely: string[];
}

type Own = Partial<LastSearch>;

const roomOf = ({ model, request }: ModelStep): number => maxToolsOf(model) - (request.hostedTools?.length ?? 0);

function hasTooMany(step: ModelStep): boolean {
  const { above = DEFAULT_ABOVE } = step.agent.config.toolSearch ?? {};
  return above !== Infinity && step.request.tools.length > Math.min(above, roomOf(step));
}

async function likelyNames(step: ModelStep, last: Own): Promise<string[]> {
  const { agent, state } = step;
  const questions = state.messages.slice(state.inputStart).filter(isQuestion).flatMap(userText);
  const key = `${questions.length} ${agent.name}`;
  if (last.key === key && last.likely) return last.likely;
  const found = await search(agent, questions.slice(-2).join('\n'), { ...contextOf(step), parent: null });
  return Object.assign(last, { key, likely: found.map(({ name }) => name) }).likely;
}

const byName = memoise((tools: readonly ToolSpec[]) => new Map(tools.map((tool) => [tool.name, tool as Tool])));

/** A tool that is forced on the first turn stays, so that the list is the same on the second. */
function listedTools(step: ModelStep): Tool[] {
  const { run, agent, request } = step;
  const enabled = byName(request.tools);
  const choices = [agent.config.modelSettings?.toolChoice, request.settings.toolChoice];
  const names = new Set([
    ...choices.flatMap((choice) => (typeof choice === 'object' ? choice.name : [])),
    ...[run.root.config.mustCall ?? [], agent.config.mustCall ?? []].flat(),
    ...(request.tools as readonly Tool[]).filter((tool) => tool.alwaysShown).map(({ name }) => name),
  ]);
  const tools = [...names].flatMap((name) => (name !== FIND_TOOLS && name !== CALL_TOOL && enabled.get(name)) || []);
  // One place is kept for the tool through which the others may have to be called.
  return [enabled.get(FIND_TOOLS) ?? finderOf(agent), ...tools].slice(0, Math.max(roomOf(step) - 1, 1));
}

async function askWithFound(step: ModelStep, next: Next<ModelStep, ModelReply>, own: Own): Promise<ModelReply> {
  const { agent, model, request } = step;
  const { messages } = request;
  const [listed, enabled] = [listedTools(step), byName(request.tools)];
  const hidden = (name: string) => (listed.some((tool) => tool.name === name) ? undefined : enabled.get(name));
  // No search would find the tools that plugins have added, or those for which the list had no room.
  const unfindable = (request.tools as readonly Tool[]).filter(
    (it) => it.alwaysShown === true || !agent.tools.get(it.name),
  );
  const inUse = namesInUse(messages, limitOf(agent));
  const wanted = new Set([...(await likelyNames(step, own)), ...inUse, ...unfindable.map(({ name }) => name)]);

  async function ask({ additions, mark }: Layout): Promise<ModelReply> {
    const reply = await next({ ...step, request: await guided(step, listed, additions) });
    return reply.message ? { ...reply, message: { ...reply.message, ...mark } } : reply;
  }

  const layout = layOut(messages, hidden, wanted);
  const afterShedding = () => ask(layOut(messages, hidden, wanted, true));
  const window = (agent.config.compaction || undefined)?.contextWindow ?? model.contextWindow;
  if (isDueToShed(layout, DEFAULT_ABOVE - listed.length, window)) return await afterShedding();
  try {
    return await ask(layout);
  } catch (error) {
    const rest = estimateRequest({ ...request, tools: listed });
    if (!isOverflow(error) || request.approvedCalls || layout.idleTokens <= rest * WORTH_SHEDDING) throw error;
    return await afterShedding();
  }
}

/** A found tool's definition may be far back in the prompt, and no provider has held the call to it. */
function withSchema(outcome: ToolOutcome, { agent, call }: ToolStep): ToolOutcome {
  const { result, pause } = outcome;
  const tool = agent.tools.get(call.name);
  if (!tool || pause || !result || result.ok) return outcome;
  if (!(result.error instanceof ToolError) || result.error.code !== 'invalid_arguments') return outcome;
  const text = `${result.text}\nIts parameters: ${JSON.stringify(toPortableSchema(tool.inputSchema))}`;
  return { ...outcome, result: { ...result, text } };
}

/** Shows a model with too many tools the likeliest few, and a tool to find more. They join the prompt at its end. */
export const toolSearch: Plugin<LastSearch> = {
  name: 'tool-search',
  model: (step, next, own) => (hasTooMany(step) ? askWithFound(step, next, own) : next(step)),
  tool(step, next, own) {
    const { agent, call } = step;
    if (call.name === FIND_TOOLS && !agent.tools.get(FIND_TOOLS)) return next(withOwnTool(step, finderOf(agent)));
    if (own.key === undefined) return next(step);
    if (agent.tools.get(call.name)) return next(step).then((outcome) => withSchema(outcome, step));
    return next(call.name === CALL_TOOL ? withOwnTool(step, misusedCaller()) : step);
  },
};

/** Gives found tools to the model that is being asked, in the form that it takes. Its span sees the real calls. */
export const foundTools: Plugin = {
  name: 'found-tools',
  model(step, next) {
    const { model, request } = step;
    if (!request.addedTools) return next(step);
    const { name, provider, contextWindow } = model;
    return next({
      ...step,
      model: {
        name,
        provider,
        contextWindow,
        get baseURL() {
          return model.baseURL;
        },
        respond: (sent) => respondWithAddedTools(model, sent),
      },
    });
  },
};
