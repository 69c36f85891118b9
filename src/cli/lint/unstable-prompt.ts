import { setTimeout } from 'node:timers/promises';
import { untilAborted } from '../../core/abort.js';
import { newTraceId } from '../../core/ids.js';
import { removeSecrets } from '../../core/secrets.js';
import type { AnyAgent, Tool } from '../../index.js';
import { changedWords } from '../changed-words.js';
import { previewGuidance } from '../preview-guidance.js';
import type { Finding } from './finding.js';

/** Long enough for a clock that shows seconds to move. */
const LATER_MS = 1100;
const PATIENCE_MS = 3000;

type AgentView = AnyAgent['handoffs'][number];

/** Something that writes the start of a prompt. */
interface Source {
  place: Pick<Finding, 'tool' | 'origin'>;
  subject: string;
  textAt(iteration: number): Promise<string | undefined>;
}

function instructionsOf({ name, config: { instructions } }: AgentView): Source[] {
  if (typeof instructions !== 'function') return [];
  const textAt = async (iteration: number) => {
    const ctx = { agentName: name, iteration, traceId: newTraceId(), context: undefined };
    const patience = new AbortController();
    const timer = globalThis.setTimeout(() => patience.abort(), PATIENCE_MS);
    try {
      return removeSecrets(await untilAborted(Promise.resolve(instructions(ctx)), patience.signal));
    } catch {
      // It may need a caller or a database that is not at hand.
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  };
  return [{ place: { origin: `Agent "${name}"` }, subject: 'Its instructions function', textAt }];
}

function guidanceOf(tools: readonly Tool[]): Source[] {
  const guidances = new Set(tools.flatMap(({ guidance }) => guidance ?? []));
  const toolsets = Array.from(guidances, (guidance) => tools.filter((tool) => tool.guidance === guidance));
  return toolsets.map((toolset) => ({
    place: { tool: toolset[0]?.name, origin: toolset[0]?.origin },
    subject: "Its toolset's guidance",
    textAt: async () => (await previewGuidance(toolset))[0]?.text,
  }));
}

async function check(source: Source): Promise<Finding[]> {
  const first = await source.textAt(1);
  if (first === undefined) return [];
  await setTimeout(LATER_MS);
  const words = changedWords(first, (await source.textAt(2)) ?? first);
  if (!words) return [];
  const [removed, added] = [words.removed, words.added].map((text) => JSON.stringify(words.before + text));
  const message = `${source.subject} gave other text a second later, so no request can use the prompt cache: ${removed} became ${added}.`;
  const fix = "Put what changes in the user's message or in a tool's result, or round it, as a time to its date.";
  return [{ rule: 'unstable_prompt', severity: 'warning', ...source.place, message, fix }];
}

/** Asks twice for the instructions and guidance of the tools, the agents and those that they hand off to. */
export async function findUnstablePrompts(agents: readonly AnyAgent[], tools: readonly Tool[]): Promise<Finding[]> {
  const team = new Set<AgentView>(agents);
  for (const { handoffs } of team) for (const other of handoffs) team.add(other);
  const allTools = new Map(
    [...team]
      .flatMap((agent) => agent.tools.tools)
      .concat(tools)
      .map((it) => [it.origin + it.name, it]),
  );
  const sources = [...[...team].flatMap(instructionsOf), ...guidanceOf([...allTools.values()])];
  return (await Promise.all(sources.map(check))).flat();
}
