import { AsyncLocalStorage } from 'node:async_hooks';
import type { ToolContext } from './context.js';
import type { MaybePromise } from './json.js';
import type { Decision, PendingCall, ToolGuard } from './tool.js';

export interface CallOptions<T = unknown> {
  /** Becomes `ctx.context`. */
  context?: T;
  /** The request of whoever asked, for `toolwright/nest` to authorise. Nested calls inherit it. */
  request?: object;
  signal?: AbortSignal;
  /** Asked when the tool needs approval. Without it, or on `undefined`, the tool does not run. */
  approve?: (pending: PendingCall) => MaybePromise<Decision | undefined>;
  /** Run after the tool's own guards, for this call and the calls nested in it. */
  guards?: readonly ToolGuard[];
  onProgress?: (message: string) => void;
  /** Shows the model only `ToolError`s, for callers who are not trusted with other errors' messages. */
  maskErrors?: boolean;
  /** Stops before execution: a call that would have run succeeds with no value. */
  dryRun?: boolean;
  /** For a runner of your own: these become the fields of the same name on `ctx`. */
  callId?: string;
  agentName?: string;
  iteration?: number;
  traceId?: string;
  idempotencyKey?: string;
  /** @internal How many more agents may start inside one another from here. */
  depthLeft?: number;
}

/** What code inherits from the tool call, or the `trace()`, that it runs inside. */
export interface Scope {
  traceId: string;
  call?: { ctx: ToolContext; options: CallOptions; ended?: boolean };
}

export const scopes = new AsyncLocalStorage<Scope>();

/** Fills what `options` leaves out from the enclosing tool call, if there is one. */
export function inherit<O extends CallOptions>(options: O): O {
  const scope = scopes.getStore();
  if (!scope) return options;
  const { ctx, options: outer } = scope.call ?? {};
  // A worker that a tool has started outlives the call and goes on to other people's jobs, so it keeps no identity.
  const running = !scope.call?.ended;
  return {
    ...options,
    traceId: options.traceId ?? scope.traceId,
    context: options.context ?? (running ? ctx?.context : undefined),
    request: options.request ?? (running ? outer?.request : undefined),
    signal: options.signal ?? ctx?.signal,
    maskErrors: options.maskErrors ?? outer?.maskErrors,
    guards: outer?.guards ? [...outer.guards, ...(options.guards ?? [])] : options.guards,
    onProgress: options.onProgress ?? outer?.onProgress,
    depthLeft: options.depthLeft ?? outer?.depthLeft,
    agentName: options.agentName ?? ctx?.agentName,
    iteration: options.iteration ?? ctx?.iteration,
  };
}
