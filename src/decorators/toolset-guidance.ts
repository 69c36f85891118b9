import type { RunContext } from '../core/context.js';
import { ToolwrightError } from '../core/errors.js';
import type { MaybePromise } from '../core/json.js';
import type { Guidance, Reader } from '../core/tool.js';
import { prefixOf, toolMethodsOf, toolsetsOf } from './declarations.js';
import type { InstructionsContext } from './toolset.js';

/** Finds the instance whose guidance is asked for, or nothing if this caller has none. */
export type InstanceFor = (ctx: RunContext, reader: Reader) => MaybePromise<object | undefined>;

/** A text names tools as its class does, and cannot know how they were prefixed or filtered afterwards. */
function corrections(text: string, methodsByName: Map<string, string>, { tools }: InstructionsContext): string[] {
  const words = new Set(text.split(/[^\w-]+/));
  const named = [...methodsByName].filter(([name]) => words.has(name));
  const renamed = named.flatMap(([name, method]) =>
    (tools[method] ?? name) === name ? [] : `Call the tool ${name} as ${String(tools[method])}.`,
  );
  // Unnamed, since the word may be there by chance, and a hidden tool must stay unknown.
  const isAnyMissing = named.some(([, method]) => !tools[method]);
  return isAnyMissing ? [...renamed, 'No other tool of this set is on offer.'] : renamed;
}

/** Reads the `instructions` of a class and its ancestors, the base class's first. */
export function guidanceOf(prototype: object): ((instanceFor: InstanceFor) => Guidance) | undefined {
  const parts = toolsetsOf(prototype).flatMap(({ instructions }) => instructions ?? []);
  if (parts.length === 0) return undefined;
  const prefix = prefixOf(prototype) ?? '';
  const methodsByName = new Map(
    toolMethodsOf(prototype).flatMap(({ method, options: { name = method } }) =>
      [name, prefix + name, `${prefix}_${name}`].map((spelling) => [spelling, method] as const),
    ),
  );
  const checked = (text: unknown): string => {
    if (typeof text === 'string') return text.trim();
    const problem = `${prototype.constructor.name}: its instructions gave ${typeof text}. Give text, or '' for none.`;
    throw new ToolwrightError('invalid_option', problem);
  };

  return (instanceFor) => async (run, offered, given) => {
    const { agentName, iteration, traceId, context } = run;
    const tools = Object.create(null) as Record<string, string>;
    for (const { name, source } of offered) tools[source?.method ?? name] ??= name;
    const guards = [...new Set([...offered.flatMap((tool) => tool.guards ?? []), ...(given.guards ?? [])])];
    const isRestricted =
      given.isRestricted || guards.length > 0 || offered.some((tool) => tool.needsApproval || tool.middleware);
    const reader = { request: given.request, signal: given.signal, guards, isRestricted };
    const ctx = { agentName, iteration, traceId, context, tools, reader };
    const texts: string[] = [];
    for (const part of parts) {
      if (typeof part !== 'function') texts.push(checked(part));
      else {
        const instance = await instanceFor(run, given);
        if (instance) texts.push(checked(await part(instance, ctx)));
      }
    }
    const text = texts.filter(Boolean).join('\n\n');
    return [text, ...corrections(text, methodsByName, ctx)].join('\n');
  };
}
