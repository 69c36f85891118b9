import 'reflect-metadata';

export { ToolContext, type RunContext, type ToolContextInit } from './core/context.js';
export { ToolError, ToolwrightError } from './core/errors.js';
export type * from './core/json.js';
export type * from './core/message.js';
export type * from './core/model.js';
export { importPeer } from './core/optional-peer.js';
export type * from './core/tool.js';
export type { TokenCounts, Usage } from './core/usage.js';
export { type Dialect, renderTool, toStrictSchema } from './schema/dialects/index.js';
export { onAbort, untilAborted } from './core/abort.js';
export { redact, registerSecret } from './core/secrets.js';
export { nearest } from './schema/nearest.js';
