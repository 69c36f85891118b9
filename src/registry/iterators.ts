import type { AnyContext } from '../core/tool.js';

type AnyIterator = Iterable<unknown> | AsyncIterable<unknown>;

const UNFINISHED = Symbol.for('toolwright.unfinished');

/** A generator, a cursor or the likes of `map.values()`: what can be read only once. */
export function isIterator(value: unknown): value is AnyIterator {
  if (typeof (value as { next?: unknown } | null | undefined)?.next !== 'function') return false;
  return Symbol.iterator in Object(value) || Symbol.asyncIterator in Object(value);
}

/** Every item takes a character, so one more than `limit` makes a result that says it was cut. */
export async function itemsOf(iterator: AnyIterator, limit: number, ctx: AnyContext): Promise<unknown[]> {
  const items: unknown[] = [];
  for await (const item of iterator) {
    if (items.push(item) > limit || ctx.aborted) return Object.defineProperty(items, UNFINISHED, { value: true });
  }
  return items;
}

/** Whether a value is the items of an iterator that was not read to its end. */
export const isUnfinished = (value: unknown): boolean => Array.isArray(value) && UNFINISHED in value;
