export { connectMcp, type McpConnection } from './connect.js';
export type {
  McpAddress,
  McpCommand,
  McpConnectOptions,
  McpTarget,
  McpToolInfo,
  SkippedTool,
} from './connection-options.js';
export { createMcpHandler, type McpHandler, type McpHandlerOptions, type McpRequestOptions } from './http-handler.js';
export { serveHttp, type McpHttpOptions, type McpHttpServing } from './http-server.js';
export type { McpServerOptions, McpServing, McpTransport } from './server-options.js';
export { serveStdio, serveTransport } from './stdio.js';
