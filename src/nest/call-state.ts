import { callOf, within } from '../core/scope.js';
import type { AnyContext } from '../core/tool.js';
import type { JsonObject } from '../index.js';
import type { CallerRequest } from './caller.js';
import { exchangeOf, type Exchange } from './exchange.js';

const STATE = Symbol('toolwright.nest');

/** What the stages of one call share. */
export class CallState {
  /** The method has started under an interceptor, and has not itself failed. */
  mayHaveWritten = false;
  /** A request-scoped enhancer has run, and may have left state in the caller's sub-tree. */
  usedSubTree = false;
  #exchange: Exchange | undefined;
  readonly #ctx: AnyContext;

  private constructor(ctx: AnyContext) {
    this.#ctx = ctx;
  }

  static of(ctx: AnyContext): CallState {
    // Kept on the context, since a WeakMap entry for every call is costly to collect.
    return ((ctx as { [STATE]?: CallState })[STATE] ??= new CallState(ctx));
  }

  /**
   * The request that was given to the call or its run. It is never the ambient HTTP request: a queue or an event
   * emitter would then run one user's work as whichever user happened to wake it.
   */
  get request(): CallerRequest | undefined {
    return callOf(this.#ctx)?.options.request;
  }

  exchange(args: JsonObject = {}): Exchange {
    return (this.#exchange ??= exchangeOf(this.request, args, this.#ctx));
  }

  /** Guards judge each set of arguments on a request of its own, since an approver may have edited them. */
  newExchange(args: JsonObject): Exchange {
    this.#exchange = undefined;
    return this.exchange(args);
  }

  /** The request that enhancers have seen, if any has run. */
  get seen(): CallerRequest | undefined {
    return this.#exchange?.[0];
  }

  /** An interceptor that queues calls may resume this one from inside another's, whose restraints are not its own. */
  reenter<T>(work: () => T): T {
    const call = callOf(this.#ctx);
    return call ? within(call, work) : work();
  }
}
