export type AnyIterator = Iterable<unknown> | AsyncIterable<unknown>;

/** A generator, a cursor or the likes of `map.values()`: what can be read only once. */
export function isIterator(value: unknown): value is AnyIterator {
  if (typeof (value as { next?: unknown } | null | undefined)?.next !== 'function') return false;
  return Symbol.iterator in Object(value) || Symbol.asyncIterator in Object(value);
}
