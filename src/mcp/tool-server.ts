/* eslint-disable @typescript-eslint/no-deprecated -- McpServer would validate and dispatch, which the registry does. */
import type {
  CallToolRequestParams,
  CallToolResult,
  InputRequiredResult,
  Tool as ListedTool,
  Server,
  ServerContext,
} from '@modelcontextprotocol/server';
import { type CallOptions, type Tool, ToolError, type ToolRegistry, type ToolResult } from '../index.js';
import { ToolContext, describeError, instructionsFor, redact, renderTool } from '../index.js';
import { toError, uncutTextOf } from '../registry/index.js';
import { answerOf, canAsk, question } from './client-approval.js';
import { PARTIAL, toContentBlock } from './content.js';
import type { ServerSdk } from './sdk.js';
import type { McpServerOptions } from './server-options.js';
import { structuredOutput } from './structured-output.js';

export interface ToolServerOptions extends McpServerOptions {
  /** Whether the connection can carry news of a changed list. */
  listChanged: boolean;
  /** Told when a call starts, and returns what to do when it ends. */
  onCall?: (requestId: string | number) => () => void;
}

const listings = new WeakMap<Tool, ListedTool>();

function listingOf(sdk: ServerSdk, tool: Tool): ListedTool {
  let listing = listings.get(tool);
  if (!listing) {
    const outputSchema = structuredOutput(sdk, tool.outputSchema)?.schema;
    listing = { ...(renderTool(tool, 'mcp') as ListedTool), ...(outputSchema && { outputSchema }) };
    listings.set(tool, listing);
  }
  return listing;
}

function progressReporter({ mcpReq }: ServerContext): CallOptions['onProgress'] {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  return (message) => {
    const params = { progressToken, progress: ++progress, message: redact(message) };
    // A client that has gone is no reason for the tool to fail.
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => undefined);
  };
}

function report({ onError }: McpServerOptions, error: Error, toolName?: string): void {
  try {
    onError?.(error, toolName);
  } catch {
    // The listener's own fault must not reach the client in place of the tool's.
  }
}

/** What one caller is told on connecting. A client asks only once, so a failure here must not cost it the tools. */
export async function instructionsOf(tools: ToolRegistry, options: McpServerOptions): Promise<string | undefined> {
  const { context, instructions } = options;
  try {
    const guidance = await instructionsFor(
      await tools.list({ context, parent: null }),
      new ToolContext({ context }),
      options,
    );
    return [instructions, guidance].filter(Boolean).join('\n\n');
  } catch (error) {
    report(options, toError(error));
    return instructions;
  }
}

/** A registry behind the protocol, for one connection or one HTTP request. */
export class ToolServer {
  readonly server: Server;

  constructor(
    private readonly sdk: ServerSdk,
    private readonly tools: ToolRegistry,
    private readonly options: ToolServerOptions,
  ) {
    const { name = 'toolwright', version = '0.0.0', instructions, listChanged } = options;
    this.server = new sdk.Server({ name, version }, { capabilities: { tools: { listChanged } }, instructions });
    this.server.setRequestHandler('tools/list', async () => ({
      tools: (await this.#enabled()).map((tool) => listingOf(sdk, tool)),
    }));
    this.server.setRequestHandler('tools/call', ({ params }, request) => this.#call(params, request));
  }

  #enabled(): Promise<readonly Tool[]> {
    return this.tools
      .list({ context: this.options.context, parent: null })
      .catch((error: unknown) => this.#fail(error));
  }

  async #call(params: CallToolRequestParams, request: ServerContext): Promise<CallToolResult | InputRequiredResult> {
    const { sdk, tools, options } = this;
    const { context, request: caller, guards, maskErrors, approve } = options;
    const { name } = params;
    const tool = tools.get(name);
    const ended = options.onCall?.(request.mcpReq.id);
    let result: ToolResult;
    try {
      result = await tools.call(name, params.arguments, {
        parent: null,
        context,
        request: caller,
        guards,
        maskErrors,
        signal: request.mcpReq.signal,
        onProgress: progressReporter(request),
        approve: approve === 'client' ? (pending) => answerOf(sdk, request, pending) : approve || undefined,
      });
    } catch (error) {
      this.#fail(error, name);
    } finally {
      ended?.();
    }

    const content: CallToolResult['content'] = [{ type: 'text', text: result.text }];
    if (result.ok) {
      if (result.attachments) content.push(...result.attachments.map(toContentBlock));
      const output = structuredOutput(sdk, tool?.outputSchema);
      const isPartial = result.incomplete ?? (!output && uncutTextOf(result) !== undefined);
      return {
        content,
        ...(output && { structuredContent: output.of(result) }),
        ...(isPartial && { _meta: { [PARTIAL]: true } }),
      };
    }
    const { error, pending } = result;
    if (
      pending?.kind === 'approval' &&
      approve === 'client' &&
      canAsk(sdk, this.server.getClientCapabilities(), request)
    )
      return question(sdk, pending);
    report(this.options, error, name);
    if (await this.#isUnknown(name, error)) throw new sdk.ProtocolError(sdk.INVALID_PARAMS, error.message);
    return { content, isError: true };
  }

  /** The code alone is not enough, since a tool may pass on the failure of a call that it made. */
  async #isUnknown(name: string, error: Error): Promise<boolean> {
    if (!(error instanceof ToolError && error.code === 'unknown_tool')) return false;
    return !(await this.#enabled()).some((tool) => tool.name === name);
  }

  /** For errors that were never meant for a model. Left to the SDK, their message and data would be sent as they are. */
  #fail(thrown: unknown, toolName?: string): never {
    const error = toError(thrown);
    report(this.options, error, toolName);
    throw new this.sdk.ProtocolError(this.sdk.INTERNAL_ERROR, describeError(error, this.options.maskErrors));
  }
}
