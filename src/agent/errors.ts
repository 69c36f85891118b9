import { ToolwrightError, brand, messageOf } from '../core/errors.js';
import type { Message } from '../core/message.js';
import { shared } from '../core/shared.js';
import type { Usage } from '../core/usage.js';
import type { RunState } from './loop/state.js';

const failuresByOriginal = shared('failures', () => new WeakMap<object, RunError>());

/**
 * A run that ended without an answer. Its history is whole, so it can go on without repeating a finished call.
 *
 * @example
 * if (error instanceof RunError) await agent.run(error.messages);
 */
export class RunError extends ToolwrightError {
  override readonly name: string = 'RunError';
  readonly #state: RunState;

  constructor(code: string, message: string, state: RunState, options?: ErrorOptions) {
    super(code, message, options);
    this.#state = state;
  }

  /** The history behind an error from a run, also when `onError: 'throw'` let a tool's own error through. */
  static of(error: unknown): RunError | undefined {
    return error instanceof RunError ? error : failuresByOriginal.get(error as object);
  }

  // Getters, so that logging the error does not log the conversation.
  get state(): RunState {
    return this.#state;
  }

  get messages(): Message[] {
    return this.#state.messages;
  }

  get usage(): Usage {
    return this.#state.usage;
  }
}
brand(RunError, Symbol.for('toolwright.RunError'));

/** The model was still calling tools after `maxIterations` turns. */
export class MaxIterationsError extends RunError {
  override readonly name = 'MaxIterationsError';
}
brand(MaxIterationsError, Symbol.for('toolwright.MaxIterationsError'));

/** A guardrail blocked the input or the answer. */
export class GuardrailError extends RunError {
  override readonly name = 'GuardrailError';
}
brand(GuardrailError, Symbol.for('toolwright.GuardrailError'));

/** Named as the platform names it, so that the usual `error.name === 'AbortError'` works. */
class AbortError extends RunError {
  override readonly name = 'AbortError';
}

const CLASS_BY_CODE: Record<string, typeof RunError | undefined> = {
  max_iterations: MaxIterationsError,
  input_blocked: GuardrailError,
  output_blocked: GuardrailError,
  aborted: AbortError,
};

export function aborted(signal: AbortSignal): ToolwrightError {
  const reason: unknown = signal.reason;
  if (reason instanceof ToolwrightError && reason.code === 'time_budget_exceeded') return reason;
  return new ToolwrightError('aborted', 'The run was cancelled.', { cause: reason });
}

/** What the caller of a failed run catches. */
export function errorOfRun(error: unknown, state: RunState): unknown {
  if (!(error instanceof ToolwrightError)) return new RunError('run_failed', messageOf(error), state, { cause: error });
  const { code, message, cause } = error;
  const failure = new (CLASS_BY_CODE[code] ?? RunError)(code, message, state, 'cause' in error ? { cause } : undefined);
  if (code !== 'tool_threw' || !cause) return failure;
  failuresByOriginal.set(cause, failure);
  return cause;
}
