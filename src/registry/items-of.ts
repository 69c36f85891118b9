import type { AnyContext } from '../core/tool.js';
import type { AnyIterator } from './iterators.js';
import { DEFAULT_MAX_RESULT_LENGTH } from './success.js';
import { toJson } from './to-json.js';

/** However short its text, an item takes about this much memory and time. */
const ITEM_OVERHEAD = 16;

/** Every item takes a character, so one more than `maxLength` makes a result that says it was cut. */
export async function itemsOf(
  iterator: AnyIterator,
  maxLength: number | undefined,
  ctx: AnyContext,
): Promise<unknown[]> {
  const items: unknown[] = [];
  let room = ctx.dataLimit ?? Infinity;
  const limit = maxLength ?? ctx.dataLimit ?? DEFAULT_MAX_RESULT_LENGTH;
  for await (const item of iterator) {
    if (room < Infinity) room -= JSON.stringify(toJson(item)).length + ITEM_OVERHEAD;
    if (items.push(item) > limit || room < 0 || ctx.aborted) {
      ctx.markPartial(`It stopped at ${items.length} items, so not all of its result could be read. Ask for less.`);
      break;
    }
  }
  return items;
}
