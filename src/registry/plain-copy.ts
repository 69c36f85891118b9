import { isOwn, type Json } from '../core/json.js';
import { MAX_JSON_BYTES, MAX_JSON_DEPTH } from '../schema/parse-json.js';

/** The most bytes of JSON that one character, and any value but a string's content, can take. */
const CHARACTER_BYTES = 6;
const VALUE_BYTES = 32;

/**
 * Copies a value that is plainly JSON and well within the limits, several times faster than the way through text.
 * For anything else it gives `undefined`, and leaves the verdict to that way.
 */
export function plainCopy(root: unknown): Json | undefined {
  let room = MAX_JSON_BYTES;

  function copy(value: unknown, depth: number): Json | undefined {
    room -= VALUE_BYTES + (typeof value === 'string' ? value.length * CHARACTER_BYTES : 0);
    if (room < 0) return undefined;
    if (typeof value === 'string' || typeof value === 'boolean' || value === null) return value;
    // Adding zero turns -0 into 0, as JSON does.
    if (typeof value === 'number') return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value + 0 : undefined;
    if (typeof value !== 'object' || depth > MAX_JSON_DEPTH || 'toJSON' in value) return undefined;
    if (Array.isArray(value)) {
      const items = Array.from(value) as Json[];
      for (let index = 0; index < items.length; index++) {
        const copied = copy(items[index], depth + 1);
        if (copied === undefined) return undefined;
        items[index] = copied;
      }
      return items;
    }
    if (Object.getPrototypeOf(value) !== Object.prototype) return undefined;
    const fields: Record<string, Json> = {};
    for (const key in value) {
      if (!isOwn(value, key)) continue;
      room -= key.length * CHARACTER_BYTES;
      const copied = key === '__proto__' ? undefined : copy((value as Record<string, unknown>)[key], depth + 1);
      if (copied === undefined) return undefined;
      fields[key] = copied;
    }
    return fields;
  }

  const copied = copy(root, 1);
  return room < 0 ? undefined : copied;
}
