import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { type ToolRegistry, ToolwrightError } from '../index.js';
import { LOOPBACK, refuse } from './http-gate.js';
import { type McpHandlerOptions, createMcpHandler } from './http-handler.js';
import type { McpServing } from './server-options.js';

export interface McpHttpOptions extends McpHandlerOptions {
  /** Any free port by default. */
  port?: number;
  /** The address to listen on; `127.0.0.1` by default. Any but loopback needs `authenticate`. */
  host?: string;
  /** `/mcp` by default. */
  path?: string;
}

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
  const { port = 0, host = '127.0.0.1', allowedHosts = [] } = options;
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
  const server = createServer((request, response) => {
    if (request.url?.split('?')[0] === path) handler(request, response).catch(() => response.destroy());
    else refuse(response, { status: 404, reason: `The MCP endpoint is ${path}.` });
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    await handler.close();
    throw error;
  }

  const closed = new Promise<void>((resolve) => server.once('close', resolve));
  return {
    url: `http://${ownName}:${(server.address() as AddressInfo).port}${path}`,
    closed,
    async close() {
      server.close();
      await handler.close();
      server.closeAllConnections();
      await closed;
    },
  };
}
