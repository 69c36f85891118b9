import { andThen, type MaybePromise } from '../core/json.js';
import type { AnyContext, Checked, Invocation, Tool } from '../core/tool.js';
import { parseArguments } from './parse-arguments.js';

/**
 * Parses, normalises and validates a call's arguments.
 *
 * @param isJudged A guard, a predicate or a person will see them.
 */
export function bindCall(
  tool: Tool,
  args: unknown,
  ctx: AnyContext,
  isJudged: boolean,
): MaybePromise<Checked<Invocation>> {
  const parsed = parseArguments(args);
  if (parsed.issues) return parsed;
  return andThen(tool.bind(parsed.value, ctx), (bound) => {
    if (bound.issues) return bound;
    const { args: given, parameters } = bound.value;
    // Whoever judges a call must see the values that will apply, or leaving one out would get it past them.
    return { value: { tool, ctx, args: isJudged ? (tool.withDefaults?.(given) ?? given) : given, parameters } };
  });
}

/** Shows a call to one guard or predicate. */
export function judge<T>(call: Invocation, check: (call: Invocation) => MaybePromise<T>): MaybePromise<T> {
  return check(call);
}
