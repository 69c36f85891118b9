import { messageOf } from '../core/errors.js';
import type { Json } from '../core/json.js';
import type { Checked, Issue } from '../core/tool.js';

export const MAX_JSON_BYTES = 1024 * 1024;
export const MAX_JSON_DEPTH = 64;

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|[-\d][\d.eE+-]*/g;

const significantDigits = (digits: string): string => digits.replace(/e.*|\D/g, '').replace(/^0+|0+$/g, '');

/** Whether `literal` is a whole number that would come out of `Number` with other digits. */
export function isRoundedInteger(literal: string): boolean {
  if (!/^-?\d{16,}(\.0+)?$/.test(literal)) return false;
  return literal.length > 400 || significantDigits(literal) !== significantDigits(Number(literal).toExponential());
}

/** Where the digits that were sent are lost, a whole number that uses all of a float's was most likely rounded. */
const looksRounded = (literal: string): boolean => /^-?\d+$/.test(literal) && significantDigits(literal).length > 15;

function roundedIntegersIn(text: string, rewritten: boolean): Set<number> {
  const literals = text.match(STRING_OR_NUMBER) ?? [];
  return new Set(literals.filter(rewritten ? looksRounded : isRoundedInteger).map(Number));
}

/** Finds what `JSON.parse` lets through but a tool must not get. */
function findHazard(root: Json, text: string, maxDepth: number, rewritten: boolean): Issue | undefined {
  let rounded: Set<number> | undefined;

  function visit(value: Json, depth: number): Issue | undefined {
    if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
      if (Number.isFinite(value) && !(rounded ??= roundedIntegersIn(text, rewritten)).has(value)) return undefined;
      return { path: [], message: 'is too large to be held exactly as a number; if it is an id, send it as a string' };
    }
    if (typeof value !== 'object' || value === null) return undefined;
    if (depth > maxDepth) return { path: [], message: `is nested more than ${MAX_JSON_DEPTH} levels deep` };
    if (Object.hasOwn(value, '__proto__')) return { path: ['__proto__'], message: 'is not allowed as a key' };
    const items = Array.isArray(value) ? value : Object.values(value);
    for (let index = 0; index < items.length; index++) {
      const hazard = visit(items[index] as Json, depth + 1);
      if (!hazard) continue;
      const key = items === value ? index : (Object.keys(value)[index] as string);
      return { path: [key, ...hazard.path], message: hazard.message };
    }
    return undefined;
  }

  return visit(root, 1);
}

/**
 * Parses JSON from a model, within the size and depth limits.
 *
 * @param depth How deep the text itself already sits.
 * @param rewritten The text was made from a value, which another parser may have read from the model's own.
 */
export function parseJson(text: string, depth = 0, rewritten = false): Checked<Json> {
  if (text.length > MAX_JSON_BYTES / 3 && Buffer.byteLength(text) > MAX_JSON_BYTES) {
    return { issues: [{ path: [], message: 'must be at most 1 MiB of JSON; send less at a time' }] };
  }
  let value: Json;
  try {
    value = JSON.parse(text) as Json;
  } catch (error) {
    return { issues: [{ path: [], message: `must be complete, valid JSON (${messageOf(error)})` }] };
  }
  const hazard = findHazard(value, text, MAX_JSON_DEPTH - depth, rewritten);
  return hazard ? { issues: [hazard] } : { value };
}
