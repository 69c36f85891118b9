export { getToolContext } from './exchange.js';
export type { McpEndpointOptions } from './mcp-endpoint.js';
export type { AgentOptions, AsyncAgentOptions, ToolSource, ToolsetRef, ToolwrightOptions } from './options.js';
export { routeTools, type ChosenRoutes, type RouteChoice } from './routes/allow-list.js';
export { toReply, toSse, type Reply, type SseOptions } from './sse.js';
export { InjectAgent, getAgentToken, getModelToken } from './tokens.js';
export type { DiscoveredToolset } from './toolsets.js';
export { ToolwrightModule, type ToolwrightAsyncOptions } from './toolwright.module.js';
export { ToolwrightService } from './toolwright.service.js';
