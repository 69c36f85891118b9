import { ToolRegistry, createFunctionTool } from '../../src/index.js';
import type { AgentConfig, Tool, ToolContext, ToolSpec } from '../../src/index.js';
import { declareResult } from './declarations.js';
import { Interpreter, SCRIPT_POLICY, type CodeToolsOptions } from './interpreter.js';

type Entry = Exclude<AgentConfig['tools'], ToolRegistry | undefined>[number];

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

const isTool = (entry: Entry): entry is Tool => 'bind' in entry && 'execute' in entry;

/** One registry that is made again when a source changes, as it does when it is given a guard. */
function following(entries: readonly Entry[]): () => ToolRegistry {
  const sources = entries.filter((entry) => entry instanceof ToolRegistry || isTool(entry));
  const versions = () => sources.map((source) => (source instanceof ToolRegistry ? source.tools : source));
  let [merged, from] = [new ToolRegistry().merge(...sources), versions()];
  return () => {
    const current = versions();
    if (current.some((version, index) => version !== from[index]))
      [merged, from] = [new ToolRegistry().merge(...sources), current];
    return merged;
  };
}

/**
 * An agent's tools, and `run_javascript` to call them from a script, under the same guards and approvals.
 *
 * @example
 * const agent = new Agent({ name: 'Clerk', model, tools: withScripts(extractTools(new OrderTools())) });
 */
export function withScripts(
  tools: ToolRegistry | readonly Entry[],
  options: Omit<CodeToolsOptions, 'tools'> = {},
): Entry[] {
  const entries = tools instanceof ToolRegistry ? [tools] : tools;
  const current = following(entries);
  const interpreter = new Interpreter(options, current);
  const run = ({ code }: { code: string }, ctx: ToolContext) => interpreter.run(code, ctx);
  const script: Tool = {
    ...createFunctionTool(run, { ...SCRIPT_POLICY, alwaysShown: true, description: DESCRIPTION, schema: CODE }),
    annotate: (other: ToolSpec) => (other.outputSchema ? `In a script, ${declareResult(other)}` : ''),
    async guidance({ context, agentName }) {
      const visible = await current().list({ context, agentName, parent: null });
      const shown = visible.length > MOST_SHOWN ? visible.filter((tool) => tool.alwaysShown) : visible;
      return shown.flatMap((tool) => (tool.outputSchema ? declareResult(tool) : [])).join('\n');
    },
  };
  return [...entries, script];
}
