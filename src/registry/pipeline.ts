import { ToolContext } from '../core/context.js';
import { OUTCOME_UNKNOWN, ToolError } from '../core/errors.js';
import { newId } from '../core/ids.js';
import { andThen, type MaybePromise } from '../core/json.js';
import { scopes, type CallOptions } from '../core/scope.js';
import { redact } from '../core/secrets.js';
import { spans } from '../core/spans.js';
import type { Decision } from '../core/decision.js';
import type { AnyContext, Invocation, Issue, Tool, ToolFailure, ToolResult } from '../core/tool.js';
import { objectionOf } from '../core/verdict.js';
import { formatIssues } from '../schema/issues.js';
import { bindCall, judge } from './bind-call.js';
import { DEFAULT_TIMEOUT_MS, Interruption, withDeadline } from './deadline.js';
import { describeError, failure, refusal, toError } from './failure.js';
import { isIterator, itemsOf } from './iterators.js';
import { resultOf } from './result.js';
import { DEFAULT_MAX_RESULT_LENGTH, success } from './success.js';

export function isEnabled({ enabled = true }: Tool, ctx: AnyContext): MaybePromise<boolean> {
  return typeof enabled === 'function' ? enabled(ctx) : enabled;
}

/** The failure that a decision amounts to, unless it is an approval. */
export function denial(decision: Decision): ToolFailure | undefined {
  const { approved, reason } = Object(decision) as { approved?: unknown; reason?: string };
  if (decision === true || approved === true) return undefined;
  return refusal(
    'approval_denied',
    `The user refused this call, so it did not run.${reason ? ` Reason: ${reason}` : ''}`,
  );
}

function invalidArguments({ name }: Tool, issues: Issue[]): ToolFailure {
  const faults = formatIssues(issues, 'arguments');
  return refusal('invalid_arguments', `${name} did not run. Fix these arguments and call it again:\n${faults}`);
}

/** A generator's body runs only as it is read, so reading it is part of the call. */
function execute(call: Invocation): unknown {
  const { tool, ctx } = call;
  return andThen(tool.execute(call), (value) =>
    isIterator(value) ? itemsOf(value, tool.maxResultLength ?? DEFAULT_MAX_RESULT_LENGTH, ctx) : value,
  );
}

/** One call on its way: parse → normalise → validate → authorise → approve → execute → check output → serialise. */
class Call {
  ended = false;
  /** The tool has started under middleware, and has not itself failed. */
  #mayHaveWritten = false;

  constructor(
    private readonly tool: Tool,
    readonly ctx: AnyContext,
    readonly options: CallOptions,
  ) {}

  async run(args: unknown, unknownTool: () => Promise<ToolFailure>): Promise<ToolResult> {
    const { tool, ctx, options } = this;
    let call: Invocation;
    try {
      if (options.signal?.aborted) throw Interruption.cancelled(options.signal);
      if (tool.enabled !== undefined && !(await this.#wait(isEnabled(tool, ctx)))) return await unknownTool();

      const isGuarded = !!(tool.authorise ?? tool.guards ?? options.guards);
      const bound = await this.#wait(bindCall(tool, args, ctx, isGuarded || !!tool.needsApproval));
      if (bound.issues) return invalidArguments(tool, bound.issues);
      call = bound.value;

      if (isGuarded) await this.#authorise(call);
      const withheld = tool.needsApproval ? await this.#approve(call) : undefined;
      if (withheld) return withheld;
      if (options.signal?.aborted) throw Interruption.cancelled(options.signal);
    } catch (thrown) {
      const error = toError(thrown);
      const description = describeError(error, options.maskErrors);
      return failure(error, error instanceof Interruption ? `${description} It did not run.` : description);
    }
    if (options.dryRun) return success(undefined);

    let value: unknown;
    try {
      value = await this.#wait(tool.middleware ? this.#throughMiddleware(call, 0) : execute(call));
    } catch (thrown) {
      return await this.#failed(toError(thrown));
    } finally {
      this.ended = true;
    }
    return await resultOf(tool, value, (work) => this.#wait(work));
  }

  #wait<T>(work: T | PromiseLike<T>, timeoutMs = this.tool.timeoutMs ?? DEFAULT_TIMEOUT_MS): MaybePromise<T> {
    return withDeadline(work, this.ctx, this.options.signal, timeoutMs);
  }

  async #throughMiddleware(call: Invocation, index: number): Promise<unknown> {
    const middleware = this.tool.middleware?.[index];
    if (middleware) return await middleware(call, () => this.#throughMiddleware(call, index + 1));
    // Middleware that queues or retries may get here after the caller was told that the call is over.
    if (this.ctx.aborted) throw Interruption.cancelled(this.ctx.signal);
    this.#mayHaveWritten = true;
    try {
      return await execute(call);
    } catch (error) {
      this.#mayHaveWritten = false;
      throw error;
    }
  }

  async #authorise(call: Invocation): Promise<void> {
    const { authorise, guards = [] } = this.tool;
    for (const guard of [...(authorise ? [authorise] : []), ...guards, ...(this.options.guards ?? [])]) {
      const reason = objectionOf(await this.#wait(judge(call, guard)));
      if (reason === undefined) continue;
      throw new ToolError(`You are not allowed to make this call to ${this.tool.name}. ${reason}`.trimEnd(), {
        code: 'forbidden',
      });
    }
  }

  async #approve(call: Invocation): Promise<ToolFailure | undefined> {
    const { tool, ctx, options } = this;
    const { needsApproval } = tool;
    if (typeof needsApproval === 'function') {
      const isNeeded: unknown = await this.#wait(judge(call, ({ args }) => needsApproval(args, ctx)));
      if (isNeeded === false) return undefined;
    }
    const pending = {
      id: ctx.callId,
      name: tool.name,
      arguments: structuredClone(call.args),
      agentName: ctx.agentName,
    };
    // A person's time to decide is not the tool's time to run.
    const decision = await this.#wait(options.approve?.(pending), Infinity);
    if (decision !== undefined) return denial(decision);
    return { ...refusal('approval_required', `${tool.name} needs a person's approval, so it has not run.`), pending };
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
  const { callId = newId('call'), agentName, iteration, context, idempotencyKey, onProgress } = options;
  const start = (ids?: { traceId: string; spanId: string }): Promise<ToolResult> => {
    const traceId = ids?.traceId ?? options.traceId;
    const init = {
      toolName: tool.name,
      spanId: ids?.spanId,
      traceId,
      callId,
      agentName,
      iteration,
      context,
      idempotencyKey,
      onProgress,
    };
    const ctx = new ToolContext(init);
    const call = new Call(tool, ctx, options);
    return scopes.run({ traceId: ctx.traceId, call }, () => call.run(args, unknownTool));
  };
  return options.dryRun ? start() : spans.tracer({ kind: 'tool', tool, callId, args }, start);
}
