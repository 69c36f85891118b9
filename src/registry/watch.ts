import { types } from 'node:util';
import { ToolwrightError } from '../core/errors.js';
import { isRecord, type Json, type JsonObject } from '../core/json.js';
import type { Gap, Issue } from '../core/tool.js';
import { formatPath } from '../schema/issues.js';
import { OPEN, type Shape } from '../schema/shape.js';
import { valueAt } from './judged-arguments.js';

type Path = Issue['path'];

/** What promises, serialisers and test libraries ask of any object. */
const PROBE = /^(then|toJSON|asymmetricMatch|nodeType|tagName|_isMockFunction|\$\$.*|@@.*)$/;
const PLAIN = Object.defineProperty({}, 'constructor', { value: Object, writable: true });

/** Where each object that is being watched reports a name that it lacks. */
const reporters = new WeakMap<object, (key: string) => void>();

const WATCHED = new Proxy(PLAIN, {
  get(target, key, receiver: object): unknown {
    if (typeof key === 'string' && !(key in target) && !PROBE.test(key)) reporters.get(receiver)?.(key);
    return Reflect.get(target, key, receiver);
  },
});

function isSame(a: unknown, b: Json | undefined): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return a === b;
  const keys = Object.keys(b);
  return (
    keys.length === Object.keys(a).length && keys.every((key) => isSame((a as JsonObject)[key], (b as JsonObject)[key]))
  );
}

/** `<` between a date and text is always false, and the other side cannot be seen from here. */
function explicitDate(date: Date, path: Path): Date {
  const value = (hint: string) => {
    if (hint !== 'number') return date.toISOString();
    const name = formatPath(path);
    throw new ToolwrightError(
      'ambiguous_date',
      `A check compares the Date "${name}". Compare ${name}.getTime() instead.`,
    );
  };
  // The inherited `toJSON` would ask for a number.
  return Object.defineProperties(new Date(date), {
    [Symbol.toPrimitive]: { value },
    toJSON: { value: () => date.toJSON() },
  });
}

/**
 * A copy of a call's arguments for one check, which notes any reading of what is not there. Its objects are ordinary
 * ones that inherit from a proxy, so only a missing name reaches the proxy, and they can still be cloned.
 */
export class Watch {
  readonly args: JsonObject;
  /** The first name read that the tool does not have. */
  unknown?: { path: Path; holder: Shape };
  /** The places read that the function will fill with defaults of its own. */
  readonly wanted = new Set<Path>();
  readonly #undo: (() => void)[] = [];

  constructor(
    private readonly original: JsonObject,
    shape: Shape,
    gaps: readonly Gap[] = [],
  ) {
    this.args = this.#copy(original, shape, []) as JsonObject;
    for (const name of Object.getOwnPropertyNames(original))
      if (!Object.hasOwn(this.args, name)) Object.defineProperty(this.args, name, { value: original[name] });
    for (const gap of gaps) {
      if (gap.cause === 'built') this.#lend(gap);
      else this.#trap(gap);
    }
  }

  /** Leaves plain data behind, and says whether the check changed it. */
  end(): { isChanged: boolean } {
    for (const undo of this.#undo) undo();
    return { isChanged: !isSame(this.args, this.original) };
  }

  #copy(json: Json, shape: Shape, path: Path): Json {
    if (Array.isArray(json)) return json.map((item, index) => this.#copy(item, shape.item(index), [...path, index]));
    if (!isRecord(json)) return json;
    const copy: JsonObject = shape === OPEN ? { ...json } : { __proto__: WATCHED, ...json };
    for (const key of Object.keys(json)) {
      const value = json[key];
      if (typeof value === 'object') copy[key] = this.#copy(value, shape.field(key) ?? OPEN, [...path, key]);
    }
    if (shape === OPEN) return copy;
    reporters.set(copy, (key) => {
      if (!shape.field(key)) this.unknown ??= { path: [...path, key], holder: shape };
    });
    this.#undo.push(() => Reflect.setPrototypeOf(copy, Object.prototype));
    return copy;
  }

  /** Puts what the function will get in the place of its JSON, while the check lasts. */
  #lend({ path, value }: Gap): void {
    const holder = valueAt(this.args, path.slice(0, -1)) as Record<string | number, unknown> | undefined;
    const key = path.at(-1);
    if (!holder || key === undefined) return;
    const json = Object.getOwnPropertyDescriptor(holder, key);
    // An injected value is in its place already.
    if (json && !json.enumerable) return;
    const lent = (holder[key] = types.isDate(value) ? explicitDate(value, path) : value);
    const restore = () => (json ? Reflect.defineProperty(holder, key, json) : Reflect.deleteProperty(holder, key));
    this.#undo.push(() => Object.is(holder[key], lent) && restore());
  }

  #trap({ path, cause }: Gap): void {
    const holder = valueAt(this.args, path.slice(0, -1));
    const key = path.at(-1) ?? '';
    if (typeof holder !== 'object' || holder === null || Object.hasOwn(holder, key)) return;
    const note = () => {
      if (cause === 'default') this.wanted.add(path);
      else this.unknown ??= { path, holder: OPEN };
    };
    // Enumerable, so that a check which goes over all the arguments does not miss this one.
    Object.defineProperty(holder, key, { get: note, set: note, enumerable: cause === 'default', configurable: true });
    this.#undo.push(() => Reflect.deleteProperty(holder, key));
  }
}
