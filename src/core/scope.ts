import { AsyncLocalStorage } from 'node:async_hooks';
import type { CallOptions } from './call-options.js';
import { ToolContext } from './context.js';
import { ToolwrightError } from './errors.js';
import { shared } from './shared.js';
import type { AnyContext, Tool, ToolGuard } from './tool.js';

/** A call, as the calls and runs inside it see it. */
export interface EnclosingCall {
  readonly tool: Tool;
  readonly ctx: AnyContext;
  readonly options: CallOptions;
  readonly stage: 'checking' | 'running' | 'ended';
  /** The guard that is deciding on it at this moment. */
  readonly judging: ToolGuard | undefined;
  /** Its method has given a value, which was held to the return type before other code saw it. */
  isConfined: boolean;
  /** Names a call nested in it: alike when it is run again, even if it then makes its calls in another order. */
  keyFor(name: string, args: unknown): string;
}

/**
 * What surrounds running code. A queue or a cache runs one user's job inside another's scope, so nothing is ever
 * granted from here: it lends only a trace id and restraints.
 */
export const scopes = shared('scopes', () => new AsyncLocalStorage<{ traceId: string; call?: EnclosingCall }>());

export const callOf = (ctx: AnyContext): EnclosingCall | undefined => ctx.link?.() as EnclosingCall | undefined;

/** Middleware that queues calls may go on with this one from inside another's, whose restraints are not its own. */
export const within = <T>(call: EnclosingCall, work: () => T): T =>
  scopes.run({ traceId: call.ctx.traceId, call }, work);

function joined<T>(...lists: (readonly T[] | undefined)[]): readonly T[] | undefined {
  const items = new Set(lists.flatMap((list) => list ?? []));
  return items.size > 0 ? [...items] : undefined;
}

function restraints({ tool, options: outer }: EnclosingCall, options: CallOptions): CallOptions {
  return {
    guards: joined(tool.guards, outer.guards, options.guards),
    maskErrors: options.maskErrors ?? outer.maskErrors,
    depthLeft: Math.min(options.depthLeft ?? Infinity, outer.depthLeft ?? Infinity),
  };
}

const exemptions = ({ options, judging }: EnclosingCall) => joined(options.exempt, judging && [judging]);

function fromParent<O extends CallOptions>(options: O, parent: AnyContext): O {
  if (!((parent as unknown) instanceof ToolContext)) {
    throw new ToolwrightError('invalid_option', "The option parent takes the calling tool's ToolContext, or null.");
  }
  const call = callOf(parent);
  const outer = call?.options ?? {};
  return {
    ...options,
    ...(call && { ...restraints(call, options), exempt: exemptions(call) }),
    context: options.context === undefined ? (parent.context as unknown) : options.context,
    request: options.request ?? outer.request,
    signal: options.signal ? AbortSignal.any([options.signal, parent.signal]) : parent.signal,
    onProgress: options.onProgress ?? outer.onProgress,
    traceId: options.traceId ?? parent.traceId,
    agentName: options.agentName ?? parent.agentName,
    iteration: options.iteration ?? parent.iteration,
    dataLimit: options.dataLimit ?? (call?.stage === 'running' ? parent.dataLimit : undefined),
    // What a guard looks up is no part of the call's work, and is looked up afresh after a pause.
    plugins: call?.stage === 'running' ? outer.plugins : undefined,
  };
}

const isAnonymous = ({ context, request }: CallOptions): boolean => context === undefined && !request;

function fromSurroundings(options: CallOptions, call: EnclosingCall): CallOptions {
  const isLive = call.stage !== 'ended';
  if (isLive && isAnonymous(options) && !isAnonymous(call.options)) {
    throw new ToolwrightError(
      'missing_parent',
      `A call or run was started inside ${call.tool.origin} without saying for whom. Pass { parent: ctx } to act ` +
        'for its caller, or { parent: null } if the two are unrelated.',
    );
  }
  const isSameCaller = isLive && options.context === call.options.context && options.request === call.options.request;
  return { ...restraints(call, options), exempt: isSameCaller ? exemptions(call) : undefined };
}

/** Completes the options of a call or run that may be nested in another. */
export function inherit<O extends CallOptions>(options: O): O {
  if (options.parent) return fromParent(options, options.parent);
  const scope = scopes.getStore();
  if (!scope) return options;
  const call = options.parent === null ? undefined : scope.call;
  return { ...options, ...(call && fromSurroundings(options, call)), traceId: options.traceId ?? scope.traceId };
}
