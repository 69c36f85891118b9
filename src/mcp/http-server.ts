import { isIPv6 } from 'node:net';
import { LOOPBACK } from '../core/host-gate.js';
import { listen } from '../core/listen.js';
import { type ToolRegistry, ToolwrightError } from '../index.js';
import { refuse } from './http-body.js';
import { type McpHandlerOptions, createMcpHandler } from './http-handler.js';
import type { McpServing } from './server-options.js';

/** The options of `serveHttp`. */
export interface McpHttpOptions extends McpHandlerOptions {
  /** Any free port by default. */
  port?: number;
  /** The address to listen on; `127.0.0.1` by default. Any but loopback needs `authenticate`. */
  host?: string;
  /** `/mcp` by default. */
  path?: string;
}

/** An MCP server that is listening at `url`. */
export interface McpHttpServing extends McpServing {
  readonly url: string;
}

const EVERY_ADDRESS = ['0.0.0.0', '[::]'];

/**
 * Serves tools over Streamable HTTP, on loopback unless told otherwise.
 *
 * @example
 * const { url, close } = await serveHttp(tools, { port: 3000, authenticate: (req) => userOf(req.headers.authorization) });
 */
export async function serveHttp(tools: ToolRegistry, options: McpHttpOptions = {}): Promise<McpHttpServing> {
  const { port, host = '127.0.0.1', allowedHosts = [] } = options;
  const path = new URL(options.path ?? '/mcp', 'http://localhost').pathname;
  const hostname = isIPv6(host) ? `[${host}]` : host;
  if (!LOOPBACK.includes(hostname) && !options.authenticate) {
    throw new ToolwrightError(
      'mcp_unauthenticated',
      `serveHttp: on "${host}", anyone on the network could call these tools. Pass authenticate, which may be ` +
        '() => true if something in front of this server checks callers.',
    );
  }
  const ownName = EVERY_ADDRESS.includes(hostname) ? 'localhost' : hostname;
  const handler = await createMcpHandler(tools, { ...options, allowedHosts: [ownName, ...allowedHosts] });
  const server = await listen(
    async (request, response) => {
      if (request.url?.split('?')[0] === path) await handler(request, response);
      else refuse(response, { status: 404, reason: `The MCP endpoint is ${path}.` });
    },
    { port, host },
  ).catch(async (error: unknown) => {
    await handler.close();
    throw error;
  });
  const close = () => server.close(() => handler.close());
  return { url: `http://${ownName}:${server.port}${path}`, closed: server.closed, close };
}
