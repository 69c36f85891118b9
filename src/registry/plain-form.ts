import { types } from 'node:util';
import { redact } from '../core/secrets.js';
import { toPlain } from '../schema/dto/index.js';
import { isIterator } from './iterators.js';

export function isClassInstance(value: object): boolean {
  const prototype = Object.getPrototypeOf(value) as object | null;
  return prototype !== null && Object.getPrototypeOf(prototype) !== null;
}

/** What stands for an object in JSON, or the object itself if its own fields do. */
export function plainForm(value: object): unknown {
  const { toJSON } = value as { toJSON?: unknown };
  const hasOwnForm = typeof toJSON === 'function';
  if (!isClassInstance(value) || types.isDate(value)) return hasOwnForm ? toJSON.call(value) : value;
  if (types.isSet(value)) return [...value];
  if (types.isMap(value)) {
    const hasTextKeys = [...value.keys()].every((key) => typeof key === 'string');
    return hasTextKeys ? Object.fromEntries(value as Map<string, unknown>) : [...value];
  }
  if (types.isUint8Array(value) || types.isAnyArrayBuffer(value)) return `[${value.byteLength} bytes of binary data]`;
  if (types.isTypedArray(value)) return [...value];
  if (types.isNativeError(value)) return { name: value.name, message: redact(value.message) };
  if (types.isRegExp(value)) return String(value);
  // These have no fields, and would pass for an empty result.
  if (types.isPromise(value)) return '[a promise that the tool did not await]';
  if (hasOwnForm) {
    const decorated = toPlain(value);
    return decorated === value ? toJSON.call(value) : decorated;
  }
  if (isIterator(value)) return '[an iterator that the tool did not read]';
  if (Symbol.iterator in value && Object.keys(value).length === 0) return [...(value as Iterable<unknown>)];
  return toPlain(value);
}
