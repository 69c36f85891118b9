import type { ModelRequest } from '../../core/model.js';
import type { Guidance, Tool } from '../../core/tool.js';
import { memoise } from '../../schema/memoise.js';
import type { ModelStep } from '../plugin.js';
import { guidanceOn, instructed } from '../plugins/guidance.js';
import type { Addition } from './additions.js';

/** Guidance is headed by the names of its tools, and a whole API has too many. */
const MAX_NAMED = 20;

/** Adds to a found tool's description what other tools say of it, such as how a script calls it. */
const annotatorOf = memoise((enabled: readonly Tool[]) => {
  const annotators = enabled.flatMap(({ annotate }) => annotate ?? []);
  return memoise((tool: Tool): Tool => {
    const lines = annotators.map((annotate) => annotate(tool)).filter(Boolean);
    return lines.length > 0 ? { ...tool, description: [tool.description, ...lines].join('\n') } : tool;
  });
});

/** The request with these tools, and each toolset's guidance where the first of its tools stands. */
export async function guided(step: ModelStep, listed: readonly Tool[], additions: Addition[]): Promise<ModelRequest> {
  const enabled = step.request.tools as readonly Tool[];
  const told = new Set<Guidance>();

  /** It is written for the whole toolset, since the rest may be found later. */
  function standIns(guidance: Guidance, shown: readonly Tool[]): Tool[] {
    const all = enabled.filter((tool) => tool.guidance === guidance);
    if (all.length <= MAX_NAMED) return all;
    const ofAll: Guidance = (ctx, _named, reader) => guidance(ctx, all, reader);
    return shown.filter((tool) => tool.guidance === guidance).map((tool) => ({ ...tool, guidance: ofAll }));
  }

  function guidanceFor(tools: readonly Tool[]) {
    const untold = [...new Set(tools.flatMap(({ guidance }) => guidance ?? []))].filter((it) => !told.has(it));
    for (const guidance of untold) told.add(guidance);
    return guidanceOn(
      step,
      untold.flatMap((guidance) => standIns(guidance, tools)),
    );
  }

  const [first = '', ...later] = await Promise.all(
    [listed, ...additions.map(({ tools }) => tools)].map(async (tools) => guidanceFor(tools)),
  );
  const addedTools = additions.map(({ at, tools }, index) => ({
    at,
    tools: tools.map(annotatorOf(enabled)),
    guidance: later[index] ?? '',
  }));
  return { ...instructed(step.request, first), tools: listed, addedTools };
}
