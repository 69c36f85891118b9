import type {
  CallToolResult,
  Client,
  StandardSchemaV1,
  StreamableHTTPClientTransport,
  Tool,
} from '@modelcontextprotocol/client';
import { MAX_DELAY_MS, untilAborted } from '../core/abort.js';
import { isRecord } from '../core/json.js';
import type { AnyContext } from '../core/tool.js';
import { type JsonObject, ToolError } from '../index.js';
import { OUTCOME_UNKNOWN } from '../registry/index.js';
import type { McpTarget, McpToolInfo } from './connection-options.js';
import { STREAM_ENDED, openClient, renewSession } from './open-client.js';
import type { ClientSdk } from './sdk.js';

const MAX_PAGES = 1000;
const GOODBYE_MS = 1000;

interface Page {
  tools: unknown[];
  nextCursor?: unknown;
}

const isPage = (page: unknown): page is Page => isRecord(page) && Array.isArray(page.tools);

/** The SDK's own schema refuses a whole list over one malformed tool. */
const ANY_PAGE: StandardSchemaV1<unknown, Page> = {
  '~standard': {
    version: 1,
    vendor: 'toolwright',
    validate: (page) => (isPage(page) ? { value: page } : { issues: [{ message: 'it has no list of tools' }] }),
  },
};

/** One server, across the sessions that it takes to stay connected. */
export class RemoteServer {
  /** Resolves when the connection has ended for good. */
  readonly closed: Promise<void>;
  #end!: () => void;
  #ended = false;
  #client?: Client;
  #reopening?: Promise<void>;

  constructor(
    private readonly sdk: ClientSdk,
    private readonly target: McpTarget,
    private readonly onListChanged: () => void,
  ) {
    this.closed = new Promise((resolve) => (this.#end = resolve));
  }

  get instructions(): string | undefined {
    return this.#client?.getInstructions();
  }

  async open(signal?: AbortSignal): Promise<void> {
    const client = await openClient(this.sdk, this.target, this.onListChanged, signal);
    if (this.#ended) return client.close();
    const previous = this.#client;
    this.#client = client;
    client.onclose = () => {
      if (this.#client === client) void this.close();
    };
    await previous?.close();
  }

  async close(): Promise<void> {
    if (this.#ended) return this.closed;
    this.#ended = true;
    const transport = this.#client?.transport as Partial<StreamableHTTPClientTransport> | undefined;
    const goodbye = transport?.terminateSession?.();
    if (goodbye) await untilAborted(goodbye, AbortSignal.timeout(GOODBYE_MS)).catch(() => undefined);
    await this.#client?.close().catch(() => undefined);
    this.#end();
  }

  async list(signal?: AbortSignal): Promise<unknown[]> {
    if (this.#client && !this.#client.getServerCapabilities()?.tools) return [];
    const pages: unknown[][] = [];
    let params: { cursor: string } | undefined;
    while (pages.length < MAX_PAGES) {
      const request = { method: 'tools/list', params };
      const { tools, nextCursor } = await this.#send((client) => client.request(request, ANY_PAGE, { signal }));
      pages.push(tools);
      // An empty cursor is still a cursor.
      if (typeof nextCursor !== 'string') return pages.flat();
      params = { cursor: nextCursor };
    }
    throw new Error(`its list of tools does not end within ${MAX_PAGES} pages`);
  }

  async call({ name, inputSchema }: McpToolInfo, args: JsonObject, ctx: AnyContext, readOnly?: boolean) {
    const options = {
      signal: ctx.signal,
      // The tool's own timeoutMs decides.
      timeout: MAX_DELAY_MS,
      // With no output schema, so that a call which ran is not reported as failed over the shape of its result.
      toolDefinition: { name, inputSchema } as Tool,
      onprogress: ({ message, progress, total }: { message?: string; progress: number; total?: number }) =>
        ctx.progress(message ?? (total === undefined ? String(progress) : `${progress} of ${total}`)),
    };
    try {
      return await this.#send<CallToolResult>((client) => client.callTool({ name, arguments: args }, options));
    } catch (cause) {
      throw cause instanceof ToolError ? cause : this.#explain(cause, readOnly);
    }
  }

  async #send<T>(request: (client: Client) => Promise<T>): Promise<T> {
    // Half-way through a handshake, a session takes no requests.
    if (this.#reopening) await this.#reopening;
    const client = this.#client;
    if (!client || this.#ended) throw unavailable('is no longer connected');
    const session = client.transport?.sessionId;
    try {
      return await request(client);
    } catch (error) {
      // A server that has forgotten the session has not read the request. The protocol says 404, and many say 400.
      if (session === undefined || ![400, 404].includes(this.#statusOf(error))) throw error;
    }
    if (this.#client?.transport?.sessionId === session) this.#reopening ??= this.#reopen(client);
    await this.#reopening;
    return request(this.#client ?? client);
  }

  async #reopen(client: Client): Promise<void> {
    try {
      await ('transport' in this.target ? renewSession(client) : this.open());
      this.onListChanged();
    } catch (cause) {
      throw unavailable('ended its session and gave no new one', cause);
    } finally {
      this.#reopening = undefined;
    }
  }

  #statusOf(error: unknown): number {
    return error instanceof this.sdk.SdkHttpError ? error.status : 0;
  }

  /** Never quotes a transport's error, which may hold an address with a key in it. */
  #explain(cause: unknown, readOnly?: boolean): ToolError {
    const { sdk } = this;
    const status = this.#statusOf(cause);
    if (status >= 400 && status < 500) return unavailable(`answered ${status}`, cause);
    const refusals = [sdk.UnauthorizedError, sdk.InsufficientScopeError, sdk.OAuthError, sdk.OAuthClientFlowError];
    if (refusals.some((kind) => cause instanceof kind)) return unavailable('needs the user to authorise access', cause);
    const reason = (cause as { cause?: { code?: unknown } } | undefined)?.cause?.code;
    if (reason === 'ECONNREFUSED' || reason === 'ENOTFOUND') return unavailable('could not be reached', cause);
    if (cause instanceof sdk.ProtocolError && cause.code !== STREAM_ENDED) {
      return new ToolError(cause.message, { code: 'mcp_tool_error', cause });
    }
    const caution = readOnly ? '' : ` ${OUTCOME_UNKNOWN}`;
    return new ToolError(`The MCP server stopped or failed before it answered this call.${caution}`, {
      code: 'mcp_call_lost',
      cause,
    });
  }
}

function unavailable(what: string, cause?: unknown): ToolError {
  return new ToolError(`The MCP server ${what}, so the call did not run.`, { code: 'mcp_unavailable', cause });
}
