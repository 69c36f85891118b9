import type { Decision, PendingCall } from './decision.js';
import type { MaybePromise } from './json.js';
import type { AnyContext, Tool, ToolGuard, ToolResult } from './tool.js';

type Ask = (pending: PendingCall) => MaybePromise<Decision | undefined>;

/** Who makes a call, and what restrains it. */
export interface CallOptions<T = unknown> {
  /**
   * The call that this one is made for. It takes that one's context, request, signal, restraints and trace. `null` says
   * that it has nothing to do with the call that it happens to start in.
   */
  parent?: AnyContext | null | undefined;
  /** Becomes `ctx.context`. */
  context?: T | undefined;
  /** The request of whoever asked, for `toolwright/nest` to authorise. */
  request?: object | undefined;
  signal?: AbortSignal | undefined;
  /** Asked when the tool needs approval. Without it, or on `undefined`, the tool does not run. */
  approve?: Ask;
  /** Asked for the result of an `external` tool. */
  answer?: Ask;
  /** Run after the tool's own guards, for this call and the calls nested in it. */
  guards?: readonly ToolGuard[] | undefined;
  onProgress?: (message: string) => void;
  /** Shows the model only `ToolError`s, for callers who are not trusted with other errors' messages. */
  maskErrors?: boolean | undefined;
  /**
   * For code that computes on the result: the characters that it has room for. Tools see it as `ctx.dataLimit`, and a
   * result that is only a part fails with `partial_result`.
   */
  dataLimit?: number | undefined;
  /** Stops before execution: a call that would have run succeeds with no value. */
  dryRun?: boolean | undefined;
  /** For a runner of your own: these become the fields of the same name on `ctx`. */
  callId?: string | undefined;
  agentName?: string | undefined;
  iteration?: number | undefined;
  traceId?: string | undefined;
  idempotencyKey?: string | undefined;
  /** How many more agents may start inside one another from here. */
  depthLeft?: number | undefined;
  /** Added to the agents that run inside this call. */
  plugins?: readonly { name: string }[] | undefined;
  /** For a runner that can pause: it is handed the calls that are nested in this one. */
  nesting?: Nesting | undefined;
  /** @internal The guards that have made this call in order to judge another, and so cannot judge this one. */
  exempt?: readonly ToolGuard[] | undefined;
  /** @internal Is given the JSON of the arguments that an approver put in place of the call's own. */
  onEdit?: ((edit: string) => void) | undefined;
}

/** A call that has not started yet. */
export interface Attempt {
  tool: Tool | undefined;
  args: unknown;
  options: CallOptions;
  start: (args: unknown, options: CallOptions) => Promise<ToolResult>;
}

export interface Nesting {
  /** @param key The same whenever the enclosing call makes this very call. */
  call(key: string, attempt: Attempt & { tool: Tool }): Promise<ToolResult>;
  /** Set once nested work waits. Whatever the enclosing method then returns or throws counts for nothing. */
  readonly waitsFor: readonly PendingCall[] | undefined;
}
