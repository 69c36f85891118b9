import { types } from 'node:util';
import { isAttachment } from '../core/attachment.js';
import type { Json, JsonObject } from '../core/json.js';
import type { Attachment } from '../core/message.js';
import { redact } from '../core/secrets.js';
import { toPlain } from '../schema/dto/index.js';
import { isIterator } from './iterators.js';

const MAX_DEPTH = 200;

function isClassInstance(value: object): boolean {
  const prototype = Object.getPrototypeOf(value) as object | null;
  return prototype !== null && Object.getPrototypeOf(prototype) !== null;
}

/** Converts any value to JSON, and stops once its text would be longer than `room`, so cost follows the limit. */
export class JsonConverter {
  readonly attachments: Attachment[] = [];
  readonly #ancestors: object[] = [];

  constructor(private room: number) {}

  get overflowed(): boolean {
    return this.room < 0;
  }

  convert(value: unknown): Json | undefined {
    this.room -= typeof value === 'string' ? value.length : 1;
    switch (typeof value) {
      case 'string':
      case 'boolean':
        return value;
      case 'number':
        return Number.isFinite(value) ? value : String(value);
      case 'bigint':
        return value.toString();
      case 'object':
        return value && this.#object(value);
      default:
        // Left out of the text, so it takes no room.
        this.room++;
        return undefined;
    }
  }

  #object(value: object): Json | undefined {
    if (this.#ancestors.includes(value)) return '[circular]';
    if (this.#ancestors.length >= MAX_DEPTH) return '[too deep]';
    this.#ancestors.push(value);
    const json = Array.isArray(value) ? this.#items(value) : this.#record(value);
    this.#ancestors.pop();
    return json;
  }

  #record(value: object): Json | undefined {
    if (isAttachment(value)) return `[${value.type} ${this.attachments.push(value)} is attached]`;
    const plain = isClassInstance(value) ? this.#unwrap(value) : value;
    const { toJSON } = (plain ?? {}) as { toJSON?: unknown };
    const shown: unknown = plain === value && typeof toJSON === 'function' ? toJSON.call(value) : plain;
    return shown === value ? this.#fields(value) : this.convert(shown);
  }

  #unwrap(value: object): unknown {
    if (types.isDate(value)) return value;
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
    if ('toJSON' in value) return toPlain(value);
    if (isIterator(value)) return '[an iterator that the tool did not read]';
    if (Symbol.iterator in value && Object.keys(value).length === 0) return [...(value as Iterable<unknown>)];
    return toPlain(value);
  }

  #items(items: unknown[]): Json[] {
    const json: Json[] = [];
    for (let index = 0; index < items.length && !this.overflowed; index++)
      json.push(this.convert(items[index] ?? null) ?? null);
    return json;
  }

  #fields(object: object): JsonObject {
    const json: JsonObject = {};
    for (const key of Object.keys(object)) {
      if (this.overflowed) break;
      const value = this.convert((object as Record<string, unknown>)[key]);
      if (value === undefined) continue;
      if (key === '__proto__') Object.defineProperty(json, key, { value, enumerable: true });
      else json[key] = value;
    }
    return json;
  }
}

/**
 * The JSON form of a tool's value, by the rules that make a result's `text`, but never cut.
 *
 * @example
 * toJson({ id: 1n, tags: new Set(['a']) }); // { id: '1', tags: ['a'] }
 */
export function toJson(value: unknown): Json {
  return new JsonConverter(Infinity).convert(value) ?? null;
}
