import type { RunContext } from './context.js';
import type { MaybePromise } from './json.js';
import type { Tool, ToolGuard } from './tool.js';

/** What decides, beside the context, whether someone may be given guidance. */
export interface Reader {
  /** Their request, under `toolwright/nest`. */
  request?: object | undefined;
  guards?: readonly ToolGuard[] | undefined;
  signal?: AbortSignal | undefined;
}

/**
 * Gives what a model should know to use a toolset well. `tools` are those of its tools that are on offer. The same
 * reader and tools should be given the same text.
 */
export type Guidance = (ctx: RunContext, tools: readonly Tool[], reader: Reader) => MaybePromise<string>;
