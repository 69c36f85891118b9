import { inlineData } from '../core/attachment.js';
import { type Attachment, type Tool, ToolRegistry, renderTool } from '../index.js';
import { memoise } from '../schema/index.js';
import { type AdapterOptions, awaitsApproval, optionsFor, withDecision } from './foreign-call.js';
import { Turn } from './turn.js';

interface AgentsRunContext {
  context: unknown;
  isToolApproved(call: { toolName: string; callId: string }): boolean | undefined;
}

/** The Agents SDK's `FunctionTool`, as far as it is used here. */
export interface OpenAIAgentsTool {
  type: 'function';
  name: string;
  description: string;
  parameters: { type: 'object'; properties: object; required: string[]; additionalProperties: false };
  strict: boolean;
  isEnabled: (run: AgentsRunContext) => Promise<boolean>;
  needsApproval: (run: AgentsRunContext, input: unknown, callId?: string) => Promise<boolean>;
  invoke: (
    run: AgentsRunContext,
    input: string,
    details?: { toolCall?: { callId: string }; signal?: AbortSignal },
  ) => Promise<unknown>;
}

const approvalChecksOf = memoise<AgentsRunContext, Turn>(() => new Turn());

function outputPart(attachment: Attachment): object {
  if (attachment.type === 'image') return { type: 'image', image: attachment.url };
  const { url, filename } = attachment;
  const inline = inlineData(attachment);
  return { type: 'file', file: inline ? { data: inline.base64, mediaType: inline.mediaType, filename } : { url } };
}

function adapt(tools: ToolRegistry, tool: Tool, options: AdapterOptions): OpenAIAgentsTool {
  const { name } = tool;
  const alone = new ToolRegistry([tool]);
  return {
    ...(renderTool(tool, 'openai') as unknown as OpenAIAgentsTool),
    isEnabled: async ({ context }) => (await alone.list(optionsFor(options, { context }))).length > 0,
    needsApproval(run, input, callId) {
      const own = optionsFor(options, { context: run.context, callId });
      // The SDK starts a call as soon as this answers, so the answers must keep the calls' order.
      return approvalChecksOf(run).run({}, () => awaitsApproval(tools, name, input, own));
    },
    async invoke(run, input, { toolCall, signal } = {}) {
      const callId = toolCall?.callId;
      const decided = withDecision(optionsFor(options, { context: run.context, callId, signal }), () =>
        run.isToolApproved({ toolName: name, callId: callId ?? '' }),
      );
      const result = await Turn.of(run).run(tool, () => tools.call(name, input, decided));
      if (!result.ok || !result.attachments) return result.text;
      return [{ type: 'text', text: result.text }, ...result.attachments.map(outputPart)];
    },
  };
}

/**
 * Gives tools to the OpenAI Agents SDK. The run's `context` becomes `ctx.context`, and a call that needs approval
 * becomes one of the run's interruptions. Its tools are shared by all runs, so give it their guidance with `guidanceFor`.
 *
 * @example
 * await run(new Agent({ name: 'Support', tools: toOpenAIAgentsTools(registry) }), question, { context: { userId } });
 */
export function toOpenAIAgentsTools(tools: ToolRegistry, options: AdapterOptions = {}): OpenAIAgentsTool[] {
  return tools.tools.map((tool) => adapt(tools, tool, options));
}
