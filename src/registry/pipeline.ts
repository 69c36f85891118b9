import { ToolContext } from '../core/context.js';
import { OUTCOME_UNKNOWN, ToolError } from '../core/errors.js';
import { newId } from '../core/ids.js';
import { andThen, type MaybePromise } from '../core/json.js';
import { scopes, type CallOptions } from '../core/scope.js';
import { redact } from '../core/secrets.js';
import { spans } from '../core/spans.js';
import type { AnyContext, Decision, Invocation, Issue, Tool, ToolFailure, ToolResult } from '../core/tool.js';
import { formatIssues } from '../schema/issues.js';
import { DEFAULT_TIMEOUT_MS, Interruption, withDeadline } from './deadline.js';
import { describeError, failure, refusal, toError } from './failure.js';
import { isIterator, itemsOf } from './iterators.js';
import { parseArguments } from './parse-arguments.js';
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

      const parsed = parseArguments(args);
      const bound = parsed.issues ? parsed : await this.#wait(tool.bind(parsed.value, ctx));
      if (bound.issues) return invalidArguments(tool, bound.issues);
      const { args: given, parameters } = bound.value;
      // Whoever judges a call must see the values that will apply, or leaving one out would get it past them.
      const isJudged = !!tool.needsApproval || !!(tool.guards ?? options.guards);
      call = { tool, ctx, args: isJudged ? (tool.withDefaults?.(given) ?? given) : given, parameters };

      if (tool.guards ?? options.guards) await this.#authorise(call);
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
    return tool.checkOutput ? await this.#checkOutput(value) : success(value, tool.maxResultLength);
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
    for (const guard of [...(this.tool.guards ?? []), ...(this.options.guards ?? [])]) {
      const verdict = await this.#wait(guard(call));
      // As with a guardrail, a string is the reason for a refusal.
      const reason = typeof verdict === 'string' && verdict ? ` ${verdict}` : '';
      // Returning nothing refuses too: `ctx.context.isStaff` is undefined for a caller who lacks the flag.
      if (verdict && !reason) continue;
      throw new ToolError(`You are not allowed to make this call to ${this.tool.name}.${reason}`, {
        code: 'forbidden',
      });
    }
  }

  async #approve({ args }: Invocation): Promise<ToolFailure | undefined> {
    const { tool, ctx, options } = this;
    if (typeof tool.needsApproval === 'function' && !(await this.#wait(tool.needsApproval(args, ctx))))
      return undefined;
    const pending = { id: ctx.callId, name: tool.name, arguments: structuredClone(args), agentName: ctx.agentName };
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

  async #checkOutput(value: unknown): Promise<ToolResult> {
    const { tool } = this;
    const ran = `${tool.name} ran${tool.readOnly ? '' : ' and may have taken effect'}, but its result`;
    try {
      const checked = (await this.#wait(tool.checkOutput?.(value))) ?? { value };
      if (!checked.issues) return success(checked.value, tool.maxResultLength);
      const message = `${ran} does not match its output schema`;
      const error = new ToolError(`${message}:\n${formatIssues(checked.issues, 'result')}`, { code: 'invalid_output' });
      // The faults quote the result, which is just what the schema was to hold back.
      return failure(error, `${message}.`);
    } catch (thrown) {
      return failure(toError(thrown), `${ran} could not be checked.`);
    }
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
