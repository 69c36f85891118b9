import { andThen, type JsonSchema } from '../core/json.js';
import { callOf } from '../core/scope.js';
import type { Invocation, Tool } from '../core/tool.js';
import { asReturned } from '../schema/as-returned.js';
import { inEnvelope } from '../schema/envelope.js';
import { OPEN, shapeOf, type Shape } from '../schema/shape.js';
import { itemsOf } from './items-of.js';
import { isIterator } from './iterators.js';
import { UNREADABLE } from './success.js';
import { writeJson } from './to-json.js';

const ORIGINAL = Symbol.for('toolwright.original');
const CONFINES = Symbol.for('toolwright.confines');
const ANYTHING: JsonSchema = {};

function declaredShape({ returnType, omit }: Tool): Shape {
  return (returnType ?? omit) ? shapeOf(returnType ?? ANYTHING, omit) : OPEN;
}

/**
 * A value for code that may pass it on in any form. It is the value itself, unless that has fields which must not
 * leave: then it is a plain copy, in which those can be read by name but are not listed, spread or serialised.
 */
export function confine(value: unknown, shape: Shape): unknown {
  if (shape === OPEN || typeof value !== 'object' || value === null) return value;
  // An Observable is not yet a result.
  if (typeof (value as { subscribe?: unknown }).subscribe === 'function') return value;
  try {
    const { json, writer } = writeJson(value, shape, { live: true });
    if (!writer.differs || typeof json !== 'object' || json === null) return value;
    return Object.defineProperty(json, ORIGINAL, { value: originalOf(value) });
  } catch {
    return UNREADABLE;
  }
}

/**
 * Confines a method's value to its tool's return type, before middleware or an interceptor can reshape it.
 *
 * @param original What the method gave, where `value` has been reshaped already.
 */
export function confineResult(value: unknown, { tool, ctx }: Invocation, original?: unknown): unknown {
  const shape = tool.checkOutput ? OPEN : declaredShape(tool);
  if (shape === OPEN || value === undefined || value === null) return value;
  const call = callOf(ctx);
  if (call) call.isConfined = true;
  if (original !== undefined) return confine(value, asReturned(original, shape));
  return andThen(isIterator(value) ? itemsOf(value, tool.maxResultLength, ctx) : value, (read) => confine(read, shape));
}

export const originalOf = (value: unknown): unknown =>
  (value as { [ORIGINAL]?: unknown } | null | undefined)?.[ORIGINAL] ?? value;

/** Makes the `execute` of a tool. With nothing around it, its value is confined as it is serialised, in one pass. */
export function executing(run: (parameters: unknown[]) => unknown): Tool['execute'] {
  const execute = (call: Invocation): unknown => {
    const value = run(call.parameters);
    const isBare = call.tool.execute === execute && !call.tool.middleware;
    return isBare ? value : andThen(value, (settled) => confineResult(settled, call));
  };
  return Object.assign(execute, { [CONFINES]: 'when wrapped' });
}

/** Marks an `execute` that calls `confineResult` itself, before it reshapes the value. */
export const confining = (execute: Tool['execute']): Tool['execute'] =>
  Object.assign(execute, { [CONFINES]: 'always' });

/**
 * What the value at the end of a call is still to be held to.
 *
 * @param isConfined The method's own value was confined. If not, this one came from elsewhere, such as a cache.
 */
export function finalShape(tool: Tool, isConfined = false): Shape {
  const shape = declaredShape(tool);
  if (shape === OPEN || tool.external) return shape;
  const confines: unknown = Reflect.get(Reflect.get(tool, 'execute'), CONFINES);
  if (confines === 'when wrapped' && !tool.middleware) return shape;
  return confines && isConfined ? OPEN : inEnvelope(shape);
}
