// Where found tools stand in the prompt, from the history alone: the same bytes in any process, so that the cache holds.
import type { AssistantMessage, Message } from '../../core/message.js';
import type { AddedTools } from '../../core/model.js';
import type { Tool } from '../../core/tool.js';
import { estimateRequest } from '../estimate.js';
import { isQuestion } from '../history.js';
import { namesFoundIn } from './finder.js';

/** How many searches' worth of one question's finds outlast a shedding. */
const SEARCHES_KEPT = 3;
/** Definitions that nothing needs are shed at this size: by then, carrying them has cost more than a new cache does. */
const MAX_IDLE_TOKENS = 10_000;
const MAX_IDLE_SHARE = 0.2;

export type Addition = Omit<AddedTools, 'tools' | 'guidance'> & { tools: Tool[] };

/** What a request adds to the prompt, and what its reply must carry for later requests to do the same. */
export interface Layout {
  additions: Addition[];
  mark: Pick<AssistantMessage, 'foundTools' | 'shedsTools'>;
  /** The estimated tokens of the definitions that the present question does not need. */
  idleTokens: number;
}

/** The names that this question's searches gave, and those of the last tools to be called. */
export function namesInUse(messages: readonly Message[], limit: number): string[] {
  const found = messages.slice(Math.max(messages.findLastIndex(isQuestion), 0)).map(namesFoundIn);
  const called = new Set<string>();
  for (let index = messages.length - 1; index >= 0 && called.size < limit; index--) {
    const message = messages[index];
    if (message?.role === 'tool') called.add(message.name);
  }
  return [
    ...found
      .filter((names) => names.length > 0)
      .slice(-SEARCHES_KEPT)
      .flat(),
    ...called,
  ];
}

/** Each of the `hidden` tools stands once, before the first reply that names it, or at the end if it is `wanted` and new. */
export function layOut(
  messages: readonly Message[],
  hidden: (name: string) => Tool | undefined,
  wanted: ReadonlySet<string>,
  sheds = false,
): Layout {
  const additions: Addition[] = [];
  const shown = new Set<string>();
  function add(at: number, names: Iterable<string>): Tool[] {
    const fresh = [...new Set(names)].filter((name) => !shown.has(name));
    for (const name of fresh) shown.add(name);
    const tools = fresh.flatMap((name) => hidden(name) ?? []);
    if (tools.length > 0) additions.push({ at, tools });
    return tools;
  }

  const start = sheds ? messages.length : messages.findLastIndex((it) => it.role === 'assistant' && it.shedsTools);
  for (let at = Math.max(start, 0); at < messages.length; at++) {
    const message = messages[at];
    if (message?.role === 'assistant' && Array.isArray(message.foundTools)) add(at, message.foundTools);
  }
  const idle = additions.flatMap(({ tools }) => tools.filter(({ name }) => !wanted.has(name)));
  const foundTools = add(messages.length, wanted).map(({ name }) => name);
  return {
    additions,
    mark: { ...(foundTools.length > 0 && { foundTools }), ...(sheds && { shedsTools: true }) },
    idleTokens: estimateRequest({ tools: idle, messages: [], settings: {} }),
  };
}

export function isDueToShed({ additions, idleTokens }: Layout, maxCount: number, contextWindow = Infinity): boolean {
  const count = additions.reduce((total, { tools }) => total + tools.length, 0);
  return idleTokens > (count > maxCount ? 0 : Math.min(MAX_IDLE_TOKENS, contextWindow * MAX_IDLE_SHARE));
}
