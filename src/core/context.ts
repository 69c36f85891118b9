import { brand } from './errors.js';
import { newId, newSpanId, newTraceId } from './ids.js';

/** What instructions, guardrails and tools know of the run they are part of. */
export interface RunContext<T = unknown> {
  /** Empty when a tool is called outside an agent. */
  readonly agentName: string;
  /** The model turn, from 1. */
  readonly iteration: number;
  readonly traceId: string;
  /** The application's own value, given as `{ context }`. The model never sees it. */
  readonly context: T;
}

/** The fields of a {@link ToolContext} that is made by hand. Ids that are left out are generated. */
export interface ToolContextInit<T = unknown> extends Partial<RunContext<T>> {
  toolName?: string;
  callId?: string;
  spanId?: string;
  idempotencyKey?: string;
  dataLimit?: number;
  onProgress?: (message: string) => void;
}

/**
 * Describes one call. A parameter of this type, in any position, is injected and never shown to the model.
 *
 * @example
 * whoAmI(ctx: ToolContext<{ userId: string }>) {
 *   return ctx.context.userId;
 * }
 */
export class ToolContext<T = unknown> implements RunContext<T> {
  readonly agentName: string;
  readonly iteration: number;
  readonly traceId: string;
  readonly context: T;
  /** This call's W3C span id. */
  readonly spanId: string;
  readonly toolName: string;
  readonly callId: string;
  /** The same each time this call is retried or resumed, and different for every other call. */
  readonly idempotencyKey: string;
  /** Set when code, such as a script, will read the result instead of a model: the characters that it has room for. */
  declare readonly dataLimit?: number;
  /** @internal What `markPartial` was told. */
  declare partial?: { reason: string; texts?: { shown: string; whole: string } };
  // Not #private: the ESM and CommonJS copies of this class must be able to stand in for each other.
  /** @internal The call behind it. A function, so that logging the context shows no request. */
  declare link?: () => object;
  /** @internal */
  declare private controller?: AbortController;
  /** @internal */
  declare private readonly onProgress?: (message: string) => void;

  constructor(init: ToolContextInit<T> = {}) {
    this.agentName = init.agentName ?? '';
    this.iteration = init.iteration ?? 1;
    this.traceId = init.traceId ?? newTraceId();
    this.context = init.context as T;
    this.spanId = init.spanId ?? newSpanId();
    this.toolName = init.toolName ?? '';
    this.callId = init.callId ?? newId('call');
    this.idempotencyKey = init.idempotencyKey ?? newId('key');
    if (init.dataLimit !== undefined) this.dataLimit = init.dataLimit;
    if (init.onProgress) this.onProgress = init.onProgress;
  }

  /** Aborts when the call times out or its run is cancelled. */
  get signal(): AbortSignal {
    // Made on first use: most tools never ask, and a signal is costly.
    return (this.controller ??= new AbortController()).signal;
  }

  /** Reports to whoever follows the run. The model does not see it. */
  progress(message: string): void {
    this.onProgress?.(message);
  }

  /**
   * Says that the result will hold only part of what was asked for. A model gets it as it is, and a script gets an error.
   *
   * @param reason What is missing and how to get it, for that error.
   * @param texts The text that is returned, which ends in a `\n[note]`, and all of it, for the model to page through.
   */
  markPartial(reason: string, texts?: { shown: string; whole: string }): void {
    this.partial = { reason, texts };
  }

  /** @internal Like `signal.aborted`, without making the signal. */
  get aborted(): boolean {
    return this.controller?.signal.aborted ?? false;
  }

  /** @internal */
  abort(reason: unknown): void {
    (this.controller ??= new AbortController()).abort(reason);
  }
}

/** Present on the prototype of every copy of {@link ToolContext}. */
export const TOOL_CONTEXT = Symbol.for('toolwright.ToolContext');
brand(ToolContext, TOOL_CONTEXT);
