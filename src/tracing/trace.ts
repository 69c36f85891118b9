import { newTraceId } from '../core/ids.js';
import type { MaybePromise } from '../core/json.js';
import { scopes } from '../core/scope.js';
import { withSpan } from './tracer.js';

/**
 * Gives every run and tool call inside `work` one trace id. With an OpenTelemetry SDK, they also get one parent span.
 *
 * @example
 * await trace('Write and review', async () => {
 *   const draft = await writer.run(topic, { pause: false });
 *   return reviewer.run(draft.output);
 * });
 */
export function trace<T>(name: string, work: (trace: { traceId: string }) => MaybePromise<T>): Promise<T> {
  const outer = scopes.getStore();
  return withSpan({ kind: 'group', name }, async (ids) => {
    const traceId = ids?.traceId ?? outer?.traceId ?? newTraceId();
    return await scopes.run({ ...outer, traceId }, work, { traceId });
  });
}
