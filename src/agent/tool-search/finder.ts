import type { CallOptions } from '../../core/call-options.js';
import { ToolError } from '../../core/errors.js';
import type { Message } from '../../core/message.js';
import { clip } from '../../core/text.js';
import type { AnyContext, Tool } from '../../core/tool.js';
import { CALL_TOOL, FINDER } from '../../models/added-tools/call-tool.js';
import { createFunctionTool } from '../../registry/function-tool.js';
import { memoise } from '../../schema/memoise.js';
import type { AgentView } from '../plugin.js';

export const FIND_TOOLS = FINDER.name;
const DEFAULT_LIMIT = 10;

const QUERY = {
  type: 'object',
  properties: { query: { type: 'string', description: 'What you need to do, in a few words.' } },
  required: ['query'],
};

export const limitOf = ({ config }: AgentView): number => config.toolSearch?.limit ?? DEFAULT_LIMIT;

export const search = (agent: AgentView, query: string, caller: CallOptions): Promise<Tool[]> =>
  agent.tools.search(query, { ...caller, limit: limitOf(agent), embed: agent.config.toolSearch?.embed });

/** Its result only names the tools. Their definitions join the prompt after it. */
export const finderOf = memoise((agent: AgentView): Tool => {
  async function find({ query }: { query: string }, parent: AnyContext): Promise<string> {
    const found = await search(agent, query, { parent });
    const lines = found.map(({ name, description }) => `- ${name}: ${clip(description.replace(/\s+/g, ' '), 120)}`);
    return found.length > 0 ? `You can now call:\n${lines.join('\n')}` : 'No tool matches. Try other words.';
  }
  return createFunctionTool(find, { ...FINDER, schema: QUERY, readOnly: true });
});

/** The tools that a result of the finder names, the best first. */
export const namesFoundIn = (message: Message): string[] =>
  (message.role === 'tool' && message.name === FIND_TOOLS && message.content.match(/(?<=^- )[\w-]+(?=:)/gm)) || [];

/** Answers a wrapped call that could not be unwrapped. */
export const misusedCaller = (): Tool =>
  createFunctionTool(
    () => {
      throw new ToolError('Nothing ran. Give exactly {"name": "<the tool\'s name>", "arguments": {<its arguments>}}.');
    },
    { name: CALL_TOOL, description: CALL_TOOL, schema: { type: 'object', additionalProperties: true }, readOnly: true },
  );
