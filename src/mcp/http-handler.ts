import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { McpRequestContext } from '@modelcontextprotocol/server';
import { isRecord } from '../core/json.js';
import { type GateOptions, createGate } from '../core/host-gate.js';
import type { CallOptions, ToolRegistry } from '../index.js';
import { DEFAULT_MAX_BODY_BYTES, type Refusal, readBody, refuse, withoutBody } from './http-body.js';
import { type ServerSdk, loadNodeAdapter, loadServer } from './sdk.js';
import type { McpServerOptions } from './server-options.js';
import { ToolServer, instructionsOf } from './tool-server.js';

/** The options of `createMcpHandler`. */
export interface McpHandlerOptions extends McpServerOptions, GateOptions {
  /** Gives a request's `ctx.context`, or `true` to just admit it. Throwing, or anything falsy, refuses it with 401. */
  authenticate?: (request: IncomingMessage) => unknown;
  /** The `WWW-Authenticate` header of a 401; `'Bearer'` by default. */
  challenge?: string;
  /** The largest body that the handler reads itself; 4 MiB by default. */
  maxBodyBytes?: number;
}

/** What a framework knows of one request. Each field replaces the handler's own, except `guards`, which add to them. */
export interface McpRequestOptions
  extends Pick<CallOptions, 'context' | 'request' | 'guards'>, Pick<McpServerOptions, 'approve'> {
  /** The parsed JSON, if the body has been read already; `request.body` by default. */
  body?: unknown;
  tools?: ToolRegistry;
}

/** An MCP endpoint to mount in an HTTP server. */
export interface McpHandler {
  /** Answers one request, and resolves when the response has ended. It may be used as Express middleware. */
  (request: IncomingMessage, response: ServerResponse, options?: McpRequestOptions | (() => void)): Promise<void>;
  /** Cancels the calls in progress and ends open streams. */
  close(): Promise<void>;
}

interface Exchange extends Record<string, unknown> {
  tools: ToolRegistry;
  settings: McpServerOptions;
  response: ServerResponse;
}

const SESSION = 'mcp-session-id';

/** Only the answers to these hold instructions. */
const isGreeting = (body: unknown): boolean =>
  [body]
    .flat()
    .some((message) => isRecord(message) && ['initialize', 'server/discover'].includes(message.method as string));

/**
 * Clients before 2026-07-28 cancel a call in a request of its own, by an id that only they find unique. So each is
 * given an unguessable session id, under which nothing is kept but its calls in progress.
 */
function legacyServer(sdk: ServerSdk, calls: Map<string, ToolServer>, exchange: Exchange, request?: Request) {
  const known = request?.headers.get(SESSION);
  const session = known ?? randomUUID();
  if (!known) exchange.response.setHeader(SESSION, session);
  const keyOf = (requestId: unknown) => JSON.stringify([session, requestId]);
  const served: ToolServer = new ToolServer(sdk, exchange.tools, {
    ...exchange.settings,
    listChanged: false,
    onCall(requestId) {
      calls.set(keyOf(requestId), served);
      return () => calls.delete(keyOf(requestId));
    },
  });
  served.server.setNotificationHandler('notifications/cancelled', ({ params }) =>
    calls.get(keyOf(params.requestId))?.server.close(),
  );
  return served;
}

/**
 * Makes a Streamable HTTP endpoint to mount in a server of your own. It checks Host and Origin, and shows callers no
 * error's message but a `ToolError`'s.
 *
 * @example
 * const handler = await createMcpHandler(tools, { allowedHosts: ['api.example.com'] });
 * app.all('/mcp', (req, res) => handler(req, res, { context: { user: req.user } }));
 */
export async function createMcpHandler(tools: ToolRegistry, options: McpHandlerOptions = {}): Promise<McpHandler> {
  const { authenticate, challenge = 'Bearer', maxBodyBytes = DEFAULT_MAX_BODY_BYTES, onError: onerror } = options;
  const gate = createGate(options);
  const sdk = await loadServer();
  const { toNodeHandler } = await loadNodeAdapter();
  const legacyCalls = new Map<string, ToolServer>();
  let closed = false;

  function serverFor({ era, authInfo, requestInfo }: McpRequestContext) {
    const exchange = authInfo?.extra as Exchange;
    if (era === 'legacy') return legacyServer(sdk, legacyCalls, exchange, requestInfo).server;
    return new ToolServer(sdk, exchange.tools, { ...exchange.settings, listChanged: true }).server;
  }

  const endpoint = sdk.createMcpHandler(serverFor, { onerror });
  const stopFollowing = tools.onReplace(() => endpoint.notify.toolsChanged());

  async function identify(request: IncomingMessage): Promise<unknown> {
    try {
      return await authenticate?.(request);
    } catch (error) {
      onerror?.(error as Error);
      return undefined;
    }
  }

  async function admit(
    request: IncomingMessage,
    parsed: unknown,
  ): Promise<Refusal | { caller: unknown; body: unknown }> {
    const objection = gate(request);
    if (objection) return { status: 403, reason: objection };
    const caller = await identify(request);
    if (authenticate && !caller)
      return { status: 401, reason: 'Unauthorized.', headers: { 'www-authenticate': challenge } };
    const read = parsed === undefined ? await readBody(request, maxBodyBytes) : { body: parsed };
    if (closed) return { status: 503, reason: 'The server is shutting down.' };
    return 'status' in read ? read : { caller: caller === true ? undefined : caller, body: read.body };
  }

  async function handle(...[request, response, given]: Parameters<McpHandler>): Promise<void> {
    const own = typeof given === 'object' ? given : {};
    const admitted = await admit(request, own.body);
    if ('status' in admitted) {
      refuse(response, admitted);
      return;
    }
    const settings = {
      ...options,
      maskErrors: options.maskErrors ?? true,
      context: own.context ?? admitted.caller ?? options.context,
      request: own.request ?? options.request,
      approve: own.approve ?? options.approve,
      guards: own.guards ? [...(options.guards ?? []), ...own.guards] : options.guards,
    };
    const served = own.tools ?? tools;
    if (isGreeting(admitted.body)) settings.instructions = await instructionsOf(served, settings);
    // `authInfo` is all that the SDK passes from a request to the server made for it.
    const extra: Exchange = { tools: served, settings, response };
    const authInfo = { token: '', clientId: '', scopes: [], extra };
    const fetch = (webRequest: Request) => endpoint.fetch(webRequest, { authInfo, parsedBody: admitted.body });
    await toNodeHandler({ fetch }, { onerror })(withoutBody(request), response);
  }

  async function close(): Promise<void> {
    closed = true;
    stopFollowing();
    await Promise.all([endpoint.close(), ...Array.from(legacyCalls.values(), ({ server }) => server.close())]);
  }

  return Object.assign(handle, { close });
}
