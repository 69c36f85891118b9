import { AsyncLocalStorage } from 'node:async_hooks';
import type { ToolContext } from './context.js';
import type { MaybePromise } from './json.js';
import { shared } from './shared.js';
import type { Decision, PendingCall } from './decision.js';
import type { ToolGuard } from './tool.js';

export interface CallOptions<T = unknown> {
  /** Becomes `ctx.context`. */
  context?: T | undefined;
  /** The request of whoever asked, for `toolwright/nest` to authorise. Nested calls inherit it. */
  request?: object | undefined;
  signal?: AbortSignal | undefined;
  /** Asked when the tool needs approval. Without it, or on `undefined`, the tool does not run. */
  approve?: (pending: PendingCall) => MaybePromise<Decision | undefined>;
  /** Run after the tool's own guards, for this call and the calls nested in it. */
  guards?: readonly ToolGuard[] | undefined;
  onProgress?: (message: string) => void;
  /** Shows the model only `ToolError`s, for callers who are not trusted with other errors' messages. */
  maskErrors?: boolean | undefined;
  /** Stops before execution: a call that would have run succeeds with no value. */
  dryRun?: boolean | undefined;
  /** For a runner of your own: these become the fields of the same name on `ctx`. */
  callId?: string | undefined;
  agentName?: string | undefined;
  iteration?: number | undefined;
  traceId?: string | undefined;
  idempotencyKey?: string | undefined;
  /** @internal How many more agents may start inside one another from here. */
  depthLeft?: number | undefined;
}

/** What code inherits from the tool call, or the `trace()`, that it runs inside. */
export interface Scope {
  traceId: string;
  call?: { ctx: ToolContext; options: CallOptions; ended?: boolean };
}

export const scopes = shared('scopes', () => new AsyncLocalStorage<Scope>());

/** Fills what `options` leaves out from the enclosing tool call, if there is one. */
export function inherit<O extends CallOptions>(options: O): O {
  const scope = scopes.getStore();
  if (!scope) return options;
  const { ctx, options: outer, ended } = scope.call ?? {};
  // A worker that a tool has started outlives the call, and goes on to other people's jobs. Only restraints follow it.
  const live = ended ? undefined : scope.call;
  return {
    ...options,
    traceId: options.traceId ?? scope.traceId,
    context: options.context === undefined ? live?.ctx.context : options.context,
    request: options.request ?? live?.options.request,
    signal: options.signal ?? ctx?.signal,
    maskErrors: options.maskErrors ?? outer?.maskErrors,
    guards: outer?.guards ? [...outer.guards, ...(options.guards ?? [])] : options.guards,
    onProgress: options.onProgress ?? live?.options.onProgress,
    depthLeft: options.depthLeft ?? live?.options.depthLeft,
    agentName: options.agentName ?? live?.ctx.agentName,
    iteration: options.iteration ?? live?.ctx.iteration,
  };
}
