import type { Constructor } from '../../src/core/json.js';
import { CALLS, type ToolCaller } from '../../src/core/tool-caller.js';
import { ToolRegistry, ToolwrightError, createFunctionTool } from '../../src/index.js';
import type { AgentConfig, Tool, ToolContext, ToolSpec } from '../../src/index.js';
import { declareResult, resultType } from './declarations.js';
import { Interpreter, SCRIPT_POLICY, type CodeToolsOptions } from './interpreter.js';

type Entry = Exclude<AgentConfig['tools'], ToolRegistry | undefined>[number];
/** A toolset that Nest makes. */
type Provider = Constructor | { toolset: unknown; prefix?: string; filter?: (tool: Tool) => unknown };
type Source = ToolRegistry | Tool;
type Options = Omit<CodeToolsOptions, 'tools'>;

/** An agent with more tools than this searches for them, and learns the type of each result as it finds the tool. */
const MOST_SHOWN = 127;

const DESCRIPTION =
  'Run JavaScript or TypeScript that calls any of your other tools as `await tools.name(args)`. Use it to compute over ' +
  'long results, which it gets whole, or to make many calls in one turn. A call that fails throws. ' +
  "`help('name')` gives a tool's types. There are no imports, files, network, timers or Intl.";

const CODE = {
  type: 'object',
  properties: { code: { type: 'string', description: 'It may await. You get back what it returns or logs.' } },
  required: ['code'],
};

const isSource = (entry: object): entry is Source =>
  entry instanceof ToolRegistry || ('bind' in entry && 'execute' in entry);
const isProvider = (entry: object) => typeof entry === 'function' || 'toolset' in entry;
const isHosted = (entry: object) =>
  'hostedBy' in entry || ('type' in entry && String(entry.type).startsWith('provider'));

function checkEntries(entries: unknown): void {
  const isEntry = (entry: unknown) => [isSource, isProvider, isHosted].some((is) => is(Object(entry) as object));
  const index = Array.isArray(entries) ? entries.findIndex((entry) => !isEntry(entry)) : undefined;
  if (index === -1) return;
  const fault = index === undefined ? 'tools is not a registry or a list' : `tools[${index}] is not a tool or toolset`;
  const remedy =
    'Use extractTools(instance) for an object with @tool methods. If it is undefined, look for a circular import.';
  throw new ToolwrightError('not_a_tool', `withScripts: ${fault}. ${remedy}`);
}

/** One registry that is made again when a source changes, as it does when it is given a guard. */
function following(entries: readonly object[]): () => ToolRegistry {
  if (entries.some(isProvider)) {
    return () => {
      const remedy = 'List what it gives in the tools of ToolwrightModule.forFeature, or pass extractTools(instance).';
      throw new ToolwrightError('not_a_tool', `withScripts was given a class, which only Nest can make. ${remedy}`);
    };
  }
  const sources = entries.filter(isSource);
  const versions = () => sources.map((source) => (source instanceof ToolRegistry ? source.tools : source));
  let [merged, from]: [ToolRegistry | undefined, unknown[]] = [undefined, []];
  return () => {
    const current = versions();
    if (!merged || current.some((version, index) => version !== from[index]))
      [merged, from] = [new ToolRegistry().merge(...sources), current];
    return merged;
  };
}

function scriptTool(entries: readonly object[], options: Options): ToolCaller {
  const current = following(entries);
  const interpreter = new Interpreter(options, current);
  const run = ({ code }: { code: string }, ctx: ToolContext) => interpreter.run(code, ctx);
  return {
    ...createFunctionTool(run, { ...SCRIPT_POLICY, alwaysShown: true, description: DESCRIPTION, schema: CODE }),
    [CALLS]: { entries, over: (resolved) => scriptTool(resolved, options) },
    annotate: (other: ToolSpec) => (resultType(other) ? `In a script, ${declareResult(other)}` : ''),
    async guidance({ context, agentName }) {
      const visible = await current().list({ context, agentName, parent: null });
      const shown = visible.length > MOST_SHOWN ? visible.filter((tool) => tool.alwaysShown) : visible;
      return shown.flatMap((tool) => (resultType(tool) ? declareResult(tool) : [])).join('\n');
    },
  };
}

/**
 * An agent's tools, and `run_javascript` to call them from a script, under the same guards and approvals. In a Nest
 * module it takes providers and controllers too.
 *
 * @example
 * const agent = new Agent({ name: 'Clerk', model, tools: withScripts(extractTools(new OrderTools())) });
 */
export function withScripts<const T extends Entry | Provider>(
  tools: readonly T[],
  options?: Options,
): NoInfer<T | Tool>[];
export function withScripts(tools: ToolRegistry, options?: Options): Source[];
export function withScripts(tools: ToolRegistry | readonly Entry[], options?: Options): Entry[];
export function withScripts(tools: ToolRegistry | readonly object[], options: Options = {}): object[] {
  const entries = tools instanceof ToolRegistry ? [tools] : tools;
  checkEntries(entries);
  return [...entries, scriptTool(entries, options)];
}
