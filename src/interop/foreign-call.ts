import { type CallOptions, type Decision, type ToolFailure, type ToolRegistry, describeError } from '../index.js';
import { failure, toError } from '../registry/index.js';

/** These apply to every call. With `approve`, that callback decides in place of the runner's own approval flow. */
export type AdapterOptions = Pick<
  CallOptions,
  'parent' | 'context' | 'guards' | 'approve' | 'maskErrors' | 'onProgress' | 'signal' | 'agentName'
> & {
  /** `false` keeps toolsets' guidance out of the tools' descriptions, for you to place with `guidanceFor`. */
  guidance?: boolean;
};

/** Adds what the runner knows of one call. */
export function optionsFor(options: AdapterOptions, { callId, context, signal }: CallOptions): CallOptions {
  const either = signal && options.signal ? AbortSignal.any([signal, options.signal]) : (signal ?? options.signal);
  return { ...options, callId, context: options.context ?? context, signal: either };
}

/** Whether the runner should ask a person, which it need not for a call that is invalid or forbidden. */
export async function awaitsApproval(tools: ToolRegistry, name: string, args: unknown, options: CallOptions) {
  if (options.approve || !tools.get(name)?.needsApproval) return false;
  const result = await tools.call(name, args, { ...options, dryRun: true });
  return !result.ok && result.pending !== undefined;
}

/**
 * Hands the pipeline the decision that the runner has on record. That a runner executes a call is never taken for
 * approval, and a decision on a call is none on the calls nested in it.
 */
export function withDecision(options: CallOptions, decision: () => Decision | undefined): CallOptions {
  return { ...options, approve: options.approve ?? (({ id }) => (id === options.callId ? decision() : undefined)) };
}

/** For runners that show the model whatever a tool throws. The original is the `cause`. */
export class ShownError extends Error {
  constructor({ text, error }: ToolFailure) {
    super(text, { cause: error });
  }

  static from(thrown: unknown, { maskErrors }: AdapterOptions): ShownError {
    const error = toError(thrown);
    return new ShownError(failure(error, describeError(error, maskErrors)));
  }

  override toString(): string {
    return this.message;
  }
}
