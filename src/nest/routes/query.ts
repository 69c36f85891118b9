import { isRecord, type Constructor } from '../../core/json.js';
import { transformed } from '../../schema/index.js';

type Pair = [key: string, text: string];

const isNested = (value: unknown) => typeof value === 'object' && value !== null;

function inBrackets(key: string, value: unknown): Pair[] {
  if (value === undefined || value === null) return [];
  if (!isNested(value)) return [[key, typeof value === 'string' ? value : JSON.stringify(value)]];
  return Object.entries(value).flatMap(([inner, item]) =>
    inBrackets(`${key}[${Array.isArray(value) && !isNested(item) ? '' : inner}]`, item),
  );
}

/** A field with a `@Transform` may expect its list or object as one text, or `1` for true. The transform shows which. */
function textFor(key: string, value: unknown, Class: Constructor): string | undefined {
  if (typeof value === 'boolean') {
    const spellings = value ? ['true', '1', 'yes', 'on'] : ['false', '0', 'no', 'off'];
    return spellings.find((text) => transformed(Class, key, text) === value);
  }
  if (!isNested(value)) return undefined;
  const isFlat = Array.isArray(value) && !value.some((item) => isNested(item) || String(item).includes(','));
  return [...(isFlat ? [value.join()] : []), JSON.stringify(value)].find((text) => {
    const read = transformed(Class, key, text);
    if (!Array.isArray(value)) return isRecord(read);
    // One that only wraps a lone value in a list would also wrap this text.
    return Array.isArray(read) && read.length === value.length && (isFlat || read[0] !== text);
  });
}

/**
 * Writes a query as a client of this application would.
 *
 * @param readsBrackets Its parser takes `a[b]=1` for an object. Otherwise lists repeat their key, and objects are JSON.
 * @param classes The DTOs that will be made of it.
 */
export function queryText(query: object, readsBrackets: () => boolean, classes: Constructor[]): string {
  const pairs = Object.entries(query).flatMap(([key, value]: [string, unknown]): Pair[] => {
    const text = classes.map((Class) => textFor(key, value, Class)).find((it) => it !== undefined);
    if (text !== undefined) return [[key, text]];
    if (!isNested(value) || readsBrackets()) return inBrackets(key, value);
    const isFlat = Array.isArray(value) && !value.some(isNested);
    return isFlat ? value.flatMap((item) => inBrackets(key, item)) : [[key, JSON.stringify(value)]];
  });
  return pairs.length > 0 ? `?${new URLSearchParams(pairs).toString()}` : '';
}
