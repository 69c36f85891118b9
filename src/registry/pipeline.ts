import type { CallOptions } from '../core/call-options.js';
import { ToolContext } from '../core/context.js';
import { OUTCOME_UNKNOWN } from '../core/errors.js';
import { digestOf, newId } from '../core/ids.js';
import { andThen, type MaybePromise } from '../core/json.js';
import { within, type EnclosingCall } from '../core/scope.js';
import { redact } from '../core/secrets.js';
import type { AnyContext, Invocation, Tool, ToolFailure, ToolGuard, ToolResult } from '../core/tool.js';
import { objectionOf } from '../core/verdict.js';
import { fingerprint } from '../schema/fingerprint.js';
import { withSpan } from '../tracing/index.js';
import { admit, approve, fromOutside, type Site } from './checks.js';
import { DEFAULT_TIMEOUT_MS, Interruption, withDeadline } from './deadline.js';
import { waiting } from './decide.js';
import { describeError, failure, toError } from './failure.js';
import { itemsOf } from './items-of.js';
import { isIterator } from './iterators.js';
import { parseArguments } from './parse-arguments.js';
import { resultOf } from './result.js';
import { success } from './success.js';
import { wholeOrMarked } from './whole.js';

export function isEnabled({ enabled = true }: Tool, ctx: AnyContext): MaybePromise<boolean> {
  return andThen(typeof enabled === 'function' ? enabled(ctx) : enabled, (it) => objectionOf(it) === undefined);
}

/** A generator's body runs only as it is read, so reading it is part of the call. */
function execute(call: Invocation): unknown {
  const { tool, ctx } = call;
  return andThen(tool.execute(call), (value) =>
    isIterator(value) ? itemsOf(value, tool.maxResultLength, ctx) : value,
  );
}

/** One call on its way: parse → normalise → validate → authorise → approve → execute → check output → serialise. */
class Call implements EnclosingCall, Site {
  stage: EnclosingCall['stage'] = 'checking';
  judging: ToolGuard | undefined;
  isConfined = false;
  /** The tool has started under middleware, and has not itself failed. */
  #mayHaveWritten = false;
  #repeats?: Map<string, number>;

  constructor(
    readonly tool: Tool,
    readonly ctx: AnyContext,
    readonly options: CallOptions,
  ) {
    ctx.link = () => this;
  }

  async run(args: unknown, unknownTool: () => Promise<ToolFailure>): Promise<ToolResult> {
    const { tool, ctx, options } = this;
    let call: Invocation | ToolFailure;
    try {
      if (options.signal?.aborted) throw Interruption.cancelled(options.signal);
      if (tool.enabled !== undefined && !(await this.wait(isEnabled(tool, ctx)))) return await unknownTool();
      call = await admit(this, args);
      if (!('ok' in call) && tool.needsApproval) call = await approve(this, call);
      if ('ok' in call) return call;
      if (tool.external) return await fromOutside(this, call);
      if (options.signal?.aborted) throw Interruption.cancelled(options.signal);
      if (options.dryRun) return success(undefined);
      this.stage = 'running';
    } catch (thrown) {
      const error = toError(thrown);
      const description = describeError(error, options.maskErrors);
      return failure(error, error instanceof Interruption ? `${description} It did not run.` : description);
    } finally {
      if (this.stage === 'checking') this.stage = 'ended';
    }

    let value: unknown;
    try {
      value = await this.wait(tool.middleware ? this.#throughMiddleware(call, 0) : execute(call));
    } catch (thrown) {
      if (!options.nesting?.waitsFor) return await this.#failed(toError(thrown));
    } finally {
      this.stage = 'ended';
    }
    return this.#conclude(value);
  }

  keyFor(name: string, args: unknown): string {
    const digest = digestOf(name, fingerprint(parseArguments(args)));
    const count = ((this.#repeats ??= new Map<string, number>()).get(digest) ?? 0) + 1;
    this.#repeats.set(digest, count);
    return `${digest}_${count}`;
  }

  wait<T>(work: T | PromiseLike<T>, timeoutMs = this.tool.timeoutMs ?? DEFAULT_TIMEOUT_MS): MaybePromise<T> {
    return withDeadline(work, this.ctx, this.options.signal, timeoutMs);
  }

  #conclude(value: unknown): MaybePromise<ToolResult> {
    const pending = this.options.nesting?.waitsFor;
    if (pending) return pending[0] ? waiting(pending[0]) : success(undefined);
    const result = resultOf(this.tool, value, (work) => this.wait(work), this.isConfined);
    return andThen(result, (it) => wholeOrMarked(it, this.ctx));
  }

  async #throughMiddleware(call: Invocation, index: number): Promise<unknown> {
    const middleware = this.tool.middleware?.[index];
    if (middleware) return await middleware(call, () => this.#throughMiddleware(call, index + 1));
    // Middleware that queues or retries may get here after the caller was told that the call is over.
    if (this.ctx.aborted) throw Interruption.cancelled(this.ctx.signal);
    this.#mayHaveWritten = true;
    try {
      return await within(this, () => execute(call));
    } catch (error) {
      this.#mayHaveWritten = false;
      throw error;
    }
  }

  async #failed(error: Error): Promise<ToolFailure> {
    const { onError, readOnly } = this.tool;
    const interrupted = error instanceof Interruption;
    const caution = !readOnly && (interrupted || this.#mayHaveWritten) ? ` ${OUTCOME_UNKNOWN}` : '';
    let description = describeError(error, this.options.maskErrors);
    if (onError && !(interrupted && error.code === 'cancelled')) {
      if (onError === 'throw') throw interrupted ? new Interruption(error.message + caution, error) : error;
      try {
        description = redact(await onError(error, this.ctx));
      } catch {
        // The handler's own fault must not hide the tool's.
      }
    }
    return failure(error, description + caution);
  }
}

export function callTool(
  tool: Tool,
  args: unknown,
  options: CallOptions,
  unknownTool: () => Promise<ToolFailure>,
): Promise<ToolResult> {
  const { callId = newId('call'), agentName, iteration, context, idempotencyKey, onProgress, dataLimit } = options;
  const start = (ids?: { traceId: string; spanId: string }): Promise<ToolResult> => {
    const init = {
      toolName: tool.name,
      spanId: ids?.spanId,
      traceId: ids?.traceId ?? options.traceId,
      callId,
      agentName,
      iteration,
      context,
      idempotencyKey,
      onProgress,
      dataLimit,
    };
    const call = new Call(tool, new ToolContext(init), options);
    return within(call, () => call.run(args, unknownTool));
  };
  return options.dryRun ? start() : withSpan({ kind: 'tool', tool, callId, args, idempotencyKey }, start);
}
