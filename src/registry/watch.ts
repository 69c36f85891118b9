import { isRecord, type Json, type JsonObject } from '../core/json.js';
import type { Gap, Issue } from '../core/tool.js';
import { OPEN, type Shape } from '../schema/shape.js';
import { valueAt } from './judged-arguments.js';

type Path = Issue['path'];

/** What promises, serialisers and test libraries ask of any object. */
const PROBE = /^(then|toJSON|asymmetricMatch|nodeType|tagName|_isMockFunction|\$\$.*|@@.*)$/;
const PLAIN = Object.defineProperty({}, 'constructor', { value: Object, writable: true });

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
    for (const [name, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(original)))
      if (!descriptor.enumerable) Object.defineProperty(this.args, name, descriptor);
    for (const gap of gaps) this.#trap(gap);
  }

  /** Leaves plain data behind, and says whether the check changed it. */
  end(): { isChanged: boolean } {
    for (const undo of this.#undo) undo();
    return { isChanged: JSON.stringify(this.args) !== JSON.stringify(this.original) };
  }

  #copy(json: Json, shape: Shape, path: Path): Json {
    if (Array.isArray(json)) return json.map((item, index) => this.#copy(item, shape.item(index), [...path, index]));
    if (!isRecord(json)) return json;
    const copy = { ...json };
    for (const [key, value] of Object.entries(copy))
      if (typeof value === 'object') copy[key] = this.#copy(value, shape.field(key) ?? OPEN, [...path, key]);
    if (shape === OPEN) return copy;

    const get = (target: object, key: string | symbol, receiver: unknown): unknown => {
      if (typeof key === 'string' && !(key in target) && !PROBE.test(key) && !shape.field(key))
        this.unknown ??= { path: [...path, key], holder: shape };
      return Reflect.get(target, key, receiver);
    };
    this.#undo.push(() => Reflect.setPrototypeOf(copy, Object.prototype));
    return Object.setPrototypeOf(copy, new Proxy(PLAIN, { get })) as Json;
  }

  #trap({ path, cause }: Gap): void {
    const holder = valueAt(this.args, path.slice(0, -1));
    const key = path.at(-1) ?? '';
    if (typeof holder !== 'object' || holder === null || Object.hasOwn(holder, key)) return;
    const note = () => void (cause === 'default' ? this.wanted.add(path) : (this.unknown ??= { path, holder: OPEN }));
    // Enumerable, so that a check which goes over all the arguments does not miss this one.
    Object.defineProperty(holder, key, { get: note, set: note, enumerable: cause === 'default', configurable: true });
    this.#undo.push(() => Reflect.deleteProperty(holder, key));
  }
}
