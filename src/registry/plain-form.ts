import { types } from 'node:util';
import { redact } from '../core/secrets.js';
import { classOf } from '../schema/dto/fields.js';
import { toPlain } from '../schema/dto/index.js';
import { outputMappingOf } from '../schema/dto/one-level.js';
import { SchemaShape, type Shape } from '../schema/shape.js';
import { isIterator } from './iterators.js';

/** Names a method that is to a tool's result what `toJSON` is to `JSON.stringify`. */
export const LEAVES_AS = Symbol.for('toolwright.leavesAs');

export function isClassInstance(value: object): boolean {
  const prototype = Object.getPrototypeOf(value) as object | null;
  return prototype !== null && Object.getPrototypeOf(prototype) !== null;
}

/** A stream, socket or HTTP message, of Node or the web, whose fields are its connection's headers and credentials. */
export function isStream(value: object): boolean {
  if (!isClassInstance(value)) return false;
  const has = (method: string) => typeof Reflect.get(value, method) === 'function';
  return (has('pipe') && has('on')) || has('getReader') || has('getWriter') || (has('text') && 'bodyUsed' in value);
}

/** The shape of an instance's plain form, in which `@Expose` may have renamed a field that the type names. */
export function plainShape(value: object, shape: Shape): Shape {
  const mapping = shape instanceof SchemaShape && shape.names.size > 0 && outputMappingOf(classOf(value));
  if (!mapping) return shape;
  const ownName = (key: string) =>
    shape.names.has(key) ? key : ([...mapping.properties].find(([, { name }]) => name === key)?.[0] ?? key);
  const renaming = (inner: Shape): Shape => ({
    field: (key) => inner.field(ownName(key)),
    item: (index) => inner.item(index),
    narrow: (plain) => renaming(inner.narrow(plain)),
  });
  return renaming(shape);
}

/** What stands for an object in JSON, or the object itself if its own fields do. */
export function plainForm(value: object): unknown {
  const { toJSON, [LEAVES_AS]: leavesAs } = value as { toJSON?: unknown; [LEAVES_AS]?: unknown };
  if (typeof leavesAs === 'function') return leavesAs.call(value);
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
  if (isStream(value)) return '[a stream that the tool did not read]';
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
