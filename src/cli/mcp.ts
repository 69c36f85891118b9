import type { IncomingMessage } from 'node:http';
import { parse } from 'node:path';
import { type ToolRegistry, ToolwrightError, redact, registerSecret } from '../index.js';
import { LOOPBACK } from '../core/host-gate.js';
import { type McpServerOptions, type McpServing, serveHttp, serveTransport } from '../mcp/index.js';
import { loadStdioServer } from '../mcp/sdk.js';
import { hasBearerToken } from './bearer-token.js';
import { loadModule } from './load-module.js';
import type { ContextOptions, JsonOptions, ModuleOptions } from './options.js';
import { readContext } from './read-input.js';
import { EXIT, count, inline, note, out, printJson } from './terminal/output.js';

export interface McpOptions extends ModuleOptions, ContextOptions, JsonOptions {
  name?: string;
  http?: boolean;
  port?: number;
  host?: string;
  allowHost?: string[];
  clientApproval?: boolean;
}

const DEFAULT_PORT = 3333;

/** `toolwright mcp`. */
export async function runMcp(module: string, options: McpOptions): Promise<number> {
  const context = readContext(options);
  const { tools } = await loadModule(module, options);
  const settings: McpServerOptions = {
    name: options.name ?? parse(module).name,
    context,
    approve: options.clientApproval ? 'client' : undefined,
    onError: (error, tool) => note(inline(redact(`${tool ?? 'MCP'}: ${error.message}`))),
  };
  const isHttp = options.http ?? options.port ?? options.host ?? options.allowHost;
  const serving = await (isHttp === undefined ? overStdio(tools, settings) : overHttp(tools, settings, options));
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void serving.close());
  await serving.closed;
  return EXIT.ok;
}

async function overStdio(tools: ToolRegistry, settings: McpServerOptions): Promise<McpServing> {
  const { StdioServerTransport } = await loadStdioServer();
  const serving = await serveTransport(
    tools,
    new StdioServerTransport(process.stdin, out.setMaxListeners(0)),
    settings,
  );
  note(`Serving ${count(tools.size, 'tool')} over stdio.`);
  return serving;
}

async function overHttp(tools: ToolRegistry, settings: McpServerOptions, options: McpOptions): Promise<McpServing> {
  const { port = DEFAULT_PORT, host = '127.0.0.1', allowHost: allowedHosts } = options;
  const token = process.env.TOOLWRIGHT_MCP_TOKEN;
  if (!token && (allowedHosts !== undefined || ![...LOOPBACK, '::1'].includes(host))) {
    const remedy = 'Set TOOLWRIGHT_MCP_TOKEN, which clients then send as a bearer token.';
    throw new ToolwrightError('mcp_unauthenticated', `Others on the network could call these tools. ${remedy}`);
  }
  registerSecret(token);
  const authenticate = token ? (request: IncomingMessage) => hasBearerToken(request, token) : undefined;
  const serving = await serveHttp(tools, { ...settings, port, host, allowedHosts, authenticate });
  if (options.json) printJson({ url: serving.url, tools: tools.size }, 0);
  else note(`Serving ${count(tools.size, 'tool')} at ${serving.url}`);
  return serving;
}
