import { isRecord, type Json, type JsonObject } from '../core/json.js';

/** Fields whose text arrives in pieces. Any other string, such as a signature or a format's name, arrives whole. */
const PIECEMEAL = /^(?!.*(signature|_id$|type|format)).*(reason|think|thought|content|text|summary)/;

/** OpenRouter streams each block of `reasoning_details` as many entries that share a type and an index. */
function continues(last: Json | undefined, next: Json): next is JsonObject {
  return (
    isRecord(last) &&
    isRecord(next) &&
    (next.type === 'reasoning.text' || next.type === 'reasoning.summary') &&
    last.type === next.type &&
    last.index === next.index
  );
}

/** Adds a delta's unknown fields to those gathered so far, as a plain reply would have held them. */
export function mergeDelta(into: JsonObject, delta: JsonObject): void {
  for (const [key, value] of Object.entries(delta)) {
    if (key === '__proto__') continue;
    const known = Object.hasOwn(into, key) ? into[key] : undefined;
    if (typeof known === 'string' && typeof value === 'string') {
      into[key] = PIECEMEAL.test(key) ? known + value : value || known;
    } else if (Array.isArray(known) && Array.isArray(value)) {
      for (const entry of value) {
        if (continues(known.at(-1), entry)) mergeDelta(known.at(-1) as JsonObject, entry);
        else known.push(entry);
      }
    } else if (isRecord(known) && isRecord(value)) {
      mergeDelta(known, value);
    } else {
      into[key] = value ?? known ?? null;
    }
  }
}
