import { ToolContext, type ToolContextInit } from '../core/context.js';
import { onAbort } from '../core/abort.js';

/** The options of `testContext`. */
export interface TestContextInit<T> extends ToolContextInit<T> {
  /** Aborts the context's own signal. */
  signal?: AbortSignal;
}

/** A `ToolContext` for calling a tool's method directly in a test. */
export type TestContext<T> = ToolContext<T> & {
  /** Every message given to `progress`, in order. */
  readonly progressMessages: string[];
};

/**
 * A real `ToolContext`, for calling a tool's method directly.
 *
 * @example
 * const ctx = testContext({ context: { userId: 'u1' } });
 * await new OrderTools(orders).refund(dto, ctx);
 * expect(ctx.progressMessages).toEqual(['Refunding']);
 */
export function testContext<T = unknown>({ signal, onProgress, ...init }: TestContextInit<T> = {}): TestContext<T> {
  const progressMessages: string[] = [];
  const ctx = new ToolContext<T>({
    agentName: 'Test',
    toolName: 'test',
    ...init,
    onProgress(message) {
      progressMessages.push(message);
      onProgress?.(message);
    },
  });
  if (signal?.aborted) ctx.abort(signal.reason);
  else onAbort(signal, () => ctx.abort(signal?.reason));
  return Object.assign(ctx, { progressMessages });
}
