import type { RunContext } from './context.js';
import type { MaybePromise } from './json.js';

/** Gives what a model should know to use a toolset well. */
export type Guidance = (ctx: RunContext) => MaybePromise<string>;
