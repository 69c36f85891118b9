import type { RunContext } from './context.js';
import type { MaybePromise } from './json.js';

/** What is on offer from one toolset, and to whom. */
export interface Offer {
  /** Its tools, under the names that the model sees. */
  tools: readonly { readonly name: string; readonly source?: { method: string } }[];
  /** The caller's request, under `toolwright/nest`. */
  request?: object | undefined;
}

/** Gives what a model should know to use a toolset well. The same caller and offer should give the same text. */
export type Guidance = (ctx: RunContext, offer: Offer) => MaybePromise<string>;
