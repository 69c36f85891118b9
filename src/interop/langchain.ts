/* eslint-disable @typescript-eslint/ban-ts-comment */
/** @ts-ignore This comment stays in the declarations, where it spares users of other adapters the missing module. */
import type { DynamicStructuredTool } from '@langchain/core/tools';
import { inlineData } from '../core/attachment.js';
import { importPeer } from '../core/optional-peer.js';
import type { Attachment, Decision, PendingCall, Tool, ToolRegistry, ToolResult } from '../index.js';
import { toPortableSchema } from '../schema/index.js';
import { type AdapterOptions, ShownError, optionsFor, withDecision } from './foreign-call.js';
import { toolsOnOffer } from './guidance.js';
import { Turn } from './turn.js';

/** What LangChain and LangGraph tell a tool. */
interface Runtime {
  context?: unknown;
  signal?: AbortSignal;
  toolCall?: { id?: string };
  state?: { messages?: { tool_calls?: unknown[] }[] };
  metadata?: { langgraph_path?: unknown[] };
  interrupt?: (pending: PendingCall) => unknown;
}

const loadLangChain = () =>
  importPeer('@langchain/core', 'toLangChainTools', async () => ({
    ...(await import('@langchain/core/tools')),
    ToolMessage: (await import('@langchain/core/messages')).ToolMessage,
  }));

/** Resuming runs a graph's task from its start, which would repeat any other call that shares the task. */
const hasOwnTask = ({ metadata, state }: Runtime): boolean =>
  metadata?.langgraph_path?.[0] === '__pregel_push' || state?.messages?.at(-1)?.tool_calls?.length === 1;

/** Pauses the graph, by throwing, until it is resumed with a decision under this call's id. */
function askThroughGraph(pending: PendingCall, runtime: Runtime): Decision | undefined {
  if (!runtime.interrupt || !hasOwnTask(runtime)) return undefined;
  try {
    for (;;) {
      const decisions = Object(runtime.interrupt(pending)) as Record<string, Decision>;
      if (Object.hasOwn(decisions, pending.id)) return decisions[pending.id];
    }
  } catch (error) {
    if ((error as { lc_error_code?: string }).lc_error_code === 'MISSING_CHECKPOINTER') return undefined;
    throw error;
  }
}

async function callFrom(runtime: Runtime, tools: ToolRegistry, tool: Tool, args: unknown, options: AdapterOptions) {
  const { context, signal, toolCall } = runtime;
  const own = optionsFor(options, { context, signal, callId: toolCall?.id });
  const call = (decision?: Decision): Promise<ToolResult> =>
    tools
      .call(
        tool.name,
        args,
        withDecision(own, () => decision),
      )
      .catch((error: unknown) => Promise.reject(ShownError.from(error, options)));
  const result = await call();
  if (result.ok || !result.pending || options.approve || !own.callId) return result;
  const decision = askThroughGraph(result.pending, runtime);
  return decision === undefined ? result : call(decision);
}

function contentBlock(attachment: Attachment) {
  if (attachment.type === 'image') return { type: 'image_url', image_url: { url: attachment.url } };
  const inline = inlineData(attachment);
  const source = inline ? { data: inline.base64, mimeType: inline.mediaType } : { url: attachment.url };
  return { type: 'file', ...source, metadata: { filename: attachment.filename } };
}

function contentOf(result: ToolResult) {
  if (!result.ok || !result.attachments) return result.text;
  return [{ type: 'text', text: result.text }, ...result.attachments.map(contentBlock)];
}

/**
 * Gives LangChain the tools that are enabled for `options.context`. In a graph with a checkpointer, a call that needs
 * approval becomes an interrupt.
 *
 * @example
 * const agent = createAgent({ model, tools: await toLangChainTools(registry, { context: { userId } }) });
 */
export async function toLangChainTools(
  tools: ToolRegistry,
  options: AdapterOptions = {},
): Promise<DynamicStructuredTool[]> {
  const langChain = await loadLangChain();

  /** Shows models its schema, but leaves checking to the pipeline, which also normalises and says what is wrong. */
  class UncheckedTool extends langChain.DynamicStructuredTool {
    override call(...args: Parameters<DynamicStructuredTool['call']>): Promise<never> {
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- `invoke` ends here, and this is where it validates.
      return super.call.apply(Object.create(this, { schema: { value: {} } }), args) as Promise<never>;
    }
  }

  const adapt = (tool: Tool) =>
    new UncheckedTool({
      name: tool.name,
      description: tool.description,
      // Some of its providers rewrite a schema in place.
      schema: structuredClone(toPortableSchema(tool.inputSchema)),
      async func(args, _manager, config) {
        const runtime = (config ?? {}) as Runtime;
        const turn = Turn.of(runtime.state?.messages?.at(-1));
        const result = await turn.run(tool, () => callFrom(runtime, tools, tool, args, options));
        const id = runtime.toolCall?.id;
        if (!id) return contentOf(result);
        const status = result.ok ? 'success' : 'error';
        return new langChain.ToolMessage({ tool_call_id: id, name: tool.name, status, content: contentOf(result) });
      },
    });
  return (await toolsOnOffer(tools, options)).map(adapt);
}
