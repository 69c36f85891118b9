import type { Json } from '../core/json.js';
import { formatPath } from '../schema/issues.js';
import { OPEN, type Shape } from '../schema/shape.js';
import { MAX_DEPTH, TANGLED, TreeWriter } from './tree-writer.js';

/** An object up to about this many characters is repeated rather than referred to. */
const SMALL = 300;

export const isReference = (value: unknown): boolean =>
  typeof value === 'string' && (value === '[circular]' || value.startsWith('[same as '));

/** One place where an object occurs. */
class Place {
  parent?: Place;
  holder: Record<string | number, unknown> = {};
  key: string | number = 'root';
  depth = 0;
  /** It lies in a repeat of its parent. */
  isEcho = false;
  /** The length of its own level. */
  size = 0;
  /** The whole object, if it is a small tree; `null` if it is not. */
  small?: Json;
  reference?: string;

  constructor(
    readonly value: object,
    readonly shape: Shape,
  ) {}

  get path(): (string | number)[] {
    return this.parent ? [...this.parent.path, this.key] : [];
  }

  isInside(other: Place): boolean {
    return this.parent === other || (this.depth > other.depth && !!this.parent?.isInside(other));
  }
}

/**
 * Converts objects that are linked in any way, in linear time. It goes breadth first, so each is written whole where it
 * lies nearest to the top, and referred to elsewhere.
 */
export class GraphWriter extends TreeWriter {
  readonly #firsts = new Map<object, Place[]>();

  writeGraph(value: unknown, shape: Shape): Json | undefined {
    const root: unknown = this.write(value, shape);
    if (!(root instanceof Place)) return root as Json | undefined;
    const queue = [root];
    for (const place of queue) {
      const json = this.overflowed ? '[cut off]' : this.#fill(place, queue);
      if (json !== undefined || typeof place.key === 'number') place.holder[place.key] = json ?? null;
      else Reflect.deleteProperty(place.holder, place.key);
    }
    return root.holder.root as Json | undefined;
  }

  /** Stands in for the object until its turn comes. */
  protected override nested(value: object, shape: Shape): Json {
    return new Place(value, shape) as never;
  }

  protected override count(): void {
    // Nothing here is written often enough to need counting.
  }

  #fill(place: Place, queue: Place[]): Json | undefined {
    const { value, shape } = place;
    const known = this.#firsts.get(value) ?? [];
    const first = known.find((other) => other.shape === shape || (shape === OPEN && place.isInside(other)));
    if (first) return this.#again(place, first, queue);
    if (place.depth >= MAX_DEPTH) return '[too deep]';
    this.#firsts.set(value, [...known, place]);
    return this.#level(place, queue, false);
  }

  #level(place: Place, queue: Place[], isEcho: boolean): Json | undefined {
    let json: unknown = this.expand(place.value, place.shape);
    // What `toJSON` and the like give takes the same place.
    for (let hops = 0; json instanceof Place; hops++)
      json = hops < MAX_DEPTH ? this.expand(json.value, json.shape) : '[too deep]';
    if (typeof json !== 'object' || json === null) return json as Json | undefined;
    const holder = json as Place['holder'];
    for (const [key, child] of Array.isArray(json) ? json.entries() : Object.entries(json)) {
      place.size += typeof child === 'string' ? child.length : 10;
      if (!(child instanceof Place)) continue;
      queue.push(Object.assign(child, { parent: place, holder, key, depth: place.depth + 1, isEcho }));
    }
    return json as Json;
  }

  #again(place: Place, first: Place, queue: Place[]): Json | undefined {
    if (place.isInside(first)) return '[circular]';
    if (first.small === undefined) first.small = this.#smallTree(first);
    if (first.small !== null) return first.small;
    // The tag that two posts share reads the same in both. A link back to something higher up only points there.
    if (place.depth === first.depth && !place.isEcho && first.size <= SMALL) return this.#level(place, queue, true);
    return (first.reference ??= `[same as ${formatPath(['result', ...first.path])}]`);
  }

  #smallTree({ value, shape }: Place): Json {
    const writer = new TreeWriter({ room: SMALL, live: this.live });
    try {
      const json = writer.write(value, shape);
      return writer.overflowed || writer.attachments.length > 0 ? null : (json ?? null);
    } catch (error) {
      if (error !== TANGLED) throw error;
      return null;
    }
  }
}
