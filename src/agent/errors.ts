import { ToolwrightError, brand, messageOf } from '../core/errors.js';
import type { Message } from '../core/message.js';
import type { Usage } from '../core/usage.js';
import type { RunState } from './loop/state.js';

const ENDED = Symbol.for('toolwright.ended');

/** A tool's own error. It names the run that it ended, or none once it has ended unrelated ones. */
type Original = Error & { [ENDED]?: { failure?: RunError; within?: string } };

/**
 * A run that ended without an answer. Its history is whole, so it can go on without repeating a finished call.
 *
 * @example
 * if (error instanceof RunError) await agent.run(error.messages);
 */
export class RunError extends ToolwrightError {
  override readonly name: string = 'RunError';
  readonly #state: RunState;
  readonly #usage: Usage;

  constructor(code: string, message: string, state: RunState, options?: ErrorOptions & { usage?: Usage }) {
    super(code, message, options);
    this.#state = state;
    this.#usage = options?.usage ?? state.usage;
  }

  /**
   * The history behind an error from a run, also when `onError: 'throw'` let a tool's own error through. An error
   * object that has ended several runs, as a cached rejection does, gives none.
   */
  static of(error: unknown): RunError | undefined {
    return error instanceof RunError ? error : (Object(error) as Original)[ENDED]?.failure;
  }

  // Getters, so that logging the error does not log the conversation.
  get state(): RunState {
    return this.#state;
  }

  get messages(): Message[] {
    return this.#state.messages;
  }

  /** Spent since the run started or was last resumed. */
  get usage(): Usage {
    return this.#usage;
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

/**
 * What the caller of a failed run catches.
 *
 * @param within The idempotency key of the call that the run is nested in.
 */
export function errorOfRun(error: unknown, state: RunState, usage: Usage, within?: string): unknown {
  if (!(error instanceof ToolwrightError))
    return new RunError('run_failed', messageOf(error), state, { cause: error, usage });
  const { code, message, cause } = error;
  const failure = new (CLASS_BY_CODE[code] ?? RunError)(
    code,
    message,
    state,
    'cause' in error ? { cause, usage } : { usage },
  );
  if (code !== 'tool_threw' || !cause) return failure;
  const earlier = (cause as Original)[ENDED];
  const isOwn = !earlier || earlier.within?.startsWith(`${state.runId}:`);
  // Not enumerable, so that logging the error does not log the conversation.
  Reflect.defineProperty(cause, ENDED, { value: isOwn ? { failure, within } : {}, configurable: true });
  return cause;
}
