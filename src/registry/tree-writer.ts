import { types } from 'node:util';
import { isAttachment } from '../core/attachment.js';
import type { Json, JsonObject } from '../core/json.js';
import type { Attachment } from '../core/message.js';
import { OPEN, SchemaShape, type Shape } from '../schema/shape.js';
import { isClassInstance, isStream, plainForm, plainShape } from './plain-form.js';

export const MAX_DEPTH = 200;
/** Shared objects are written out each time, until that has cost this much and many times more than all else. */
const FREE_VALUES = 20_000;
const MAX_REPEATS = 100;

/** Thrown at a cycle, or at sharing that multiplies the work. */
export const TANGLED = new Error('The value is not a tree.');

export interface WriteOptions {
  /** Writing stops once the text would be longer, so cost follows the limit. */
  room?: number;
  /** For code to read: dates, bytes, bigints, streams and attachments stay, and what is left out is only not enumerable. */
  live?: boolean;
}

/** Converts a value to JSON depth first, with only the fields that its shape has. */
export class TreeWriter {
  readonly attachments: Attachment[] = [];
  /** Some field was left out, or read from a getter. */
  differs = false;
  protected room: number;
  protected readonly live: boolean;
  readonly #ancestors: object[] = [];
  readonly #shapes: Shape[] = [];
  #seen?: Set<object>;
  #values = 0;
  #repeated = 0;

  constructor({ room = Infinity, live = false }: WriteOptions) {
    this.room = room;
    this.live = live;
  }

  get overflowed(): boolean {
    return this.room < 0;
  }

  write(value: unknown, shape: Shape): Json | undefined {
    this.room -= typeof value === 'string' ? value.length : 1;
    switch (typeof value) {
      case 'string':
      case 'boolean':
        return value;
      case 'number':
        return Number.isFinite(value) || this.live ? value : String(value);
      case 'bigint':
        return this.live ? (value as never) : value.toString();
      case 'object':
        return value && this.nested(value, shape);
      default:
        // Left out of the text, so it takes no room.
        this.room++;
        return undefined;
    }
  }

  protected nested(value: object, shape: Shape): Json | undefined {
    const ancestors = this.#ancestors;
    // Under another shape it is another view of the object, and a type has only so many.
    for (let at = ancestors.indexOf(value); at >= 0; at = ancestors.indexOf(value, at + 1))
      if (shape === OPEN || shape === this.#shapes[at]) throw TANGLED;
    if (ancestors.length >= MAX_DEPTH) throw TANGLED;
    ancestors.push(value);
    this.#shapes.push(shape);
    const json = this.expand(value, shape);
    ancestors.pop();
    this.#shapes.pop();
    return json;
  }

  /** Writes one level of an object, and leaves the objects in it to `nested`. */
  protected expand(value: object, shape: Shape): Json | undefined {
    if (Array.isArray(value)) return this.#items(value, shape);
    if (this.live && (isAttachment(value) || types.isDate(value) || ArrayBuffer.isView(value) || isStream(value)))
      return value as never;
    if (isAttachment(value)) return `[${value.type} ${this.attachments.push(value)} is attached]`;
    const plain = plainForm(value);
    return plain === value
      ? this.#fields(value as Record<string, unknown>, shape.narrow(value))
      : this.write(plain, plainShape(value, shape));
  }

  protected count(container: object, size: number): void {
    this.#values += size + 1;
    if (this.#values < FREE_VALUES) return;
    const seen = (this.#seen ??= new Set());
    if (seen.size === seen.add(container).size) this.#repeated += size + 1;
    if (this.#repeated > MAX_REPEATS * (this.#values - this.#repeated)) throw TANGLED;
  }

  #items(items: unknown[], shape: Shape): Json[] {
    this.count(items, items.length);
    const json: Json[] = [];
    for (let index = 0; index < items.length && !this.overflowed; index++)
      json.push(this.write(items[index] ?? null, shape.item(index)) ?? null);
    return json;
  }

  #fields(object: Record<string, unknown>, shape: Shape): JsonObject {
    const keys = Object.keys(object);
    if (shape instanceof SchemaShape && isClassInstance(object)) {
      const getters = shape.required.filter((key) => key in object && !Object.hasOwn(object, key));
      this.differs ||= keys.length < keys.push(...getters);
    }
    this.count(object, keys.length);
    const json: JsonObject = {};
    for (const own of keys) {
      if (this.overflowed) break;
      let key = own;
      let field = shape.field(key);
      if (!field) {
        this.differs = true;
        if (this.live)
          Object.defineProperty(json, own, { get: () => object[own], set: () => undefined, configurable: true });
        // The type names the getter `id`, and the object keeps it as `_id`.
        key = own.slice(1);
        field = own.startsWith('_') && key in object && !Object.hasOwn(object, key) ? shape.field(key) : undefined;
      }
      const value = field && this.write(object[key], field);
      if (value === undefined) continue;
      if (key === '__proto__') Object.defineProperty(json, key, { value, enumerable: true, writable: true });
      else json[key] = value;
    }
    return json;
  }
}
