import { OPEN, type Shape } from './shape.js';

/** The objects that a value has for one part of its type. */
interface Kind {
  sample: object;
  met: Set<object>;
  /** Their keys, by their plain spelling. */
  keys: Map<string, string>;
}

const plain = (key: string) => key.replace(/[_-]/g, '').toLowerCase();

function kindsIn(value: unknown, shape: Shape, kinds: Map<Shape, Kind>): void {
  if (shape === OPEN || typeof value !== 'object' || value === null) return;
  const json = (value as { toJSON?: () => unknown }).toJSON?.() ?? value;
  if (typeof json !== 'object') return;
  if (Array.isArray(json)) json.forEach((item, index) => kindsIn(item, shape.item(index), kinds));
  else {
    const narrowed = shape.narrow(json);
    const kind = kinds.get(narrowed) ?? { sample: json, met: new Set(), keys: new Map<string, string>() };
    if (kind.met.has(value)) return;
    kind.met.add(value);
    kinds.set(narrowed, kind);
    for (const [key, field] of Object.entries(json)) {
      kind.keys.set(plain(key), key);
      kindsIn(field, narrowed.field(key) ?? OPEN, kinds);
    }
  }
}

/** How much of the smaller of two objects' keys is in the other too, with a little for matching both. */
function likeness(keys: string[], kind: Kind | undefined): number {
  const shared = keys.filter((key) => kind?.keys.has(key)).length;
  if (!kind || shared === 0) return 0;
  const [fewer, more] = [Math.min(keys.length, kind.keys.size), Math.max(keys.length, kind.keys.size)];
  return shared / fewer + shared / more / 100;
}

/**
 * The shape of what other code has made of a value: wrapped it, taken it apart, or spelled its keys another way. Each
 * object is traced to the part of the value that it came from, and loses what the type does not name there. What the
 * other code has added stays.
 */
export function asReturned(value: unknown, shape: Shape): Shape {
  const kinds = new Map<Shape, Kind>();
  kindsIn(value, shape, kinds);

  const fieldsOf = (found: Shape, { sample, keys }: Kind): Shape => ({
    ...anywhere,
    field(key) {
      const own = keys.get(plain(key)) ?? (key in sample ? key : undefined);
      const inner = own === undefined ? undefined : found.field(own);
      return own === undefined ? anywhere : inner && expecting(inner);
    },
  });

  const expecting = (expected: Shape | undefined): Shape => {
    if (expected === OPEN) return OPEN;
    return {
      field: () => anywhere,
      item: (index) => expecting(expected?.item(index) === OPEN ? undefined : expected?.item(index)),
      narrow(object) {
        const keys = Object.keys(object).map(plain);
        const fits = (part: Shape) => likeness(keys, kinds.get(part));
        const likely = expected?.narrow(object);
        const best = likely && fits(likely) > 0.6 ? likely : [...kinds.keys()].sort((a, b) => fits(b) - fits(a))[0];
        const kind = best && fits(best) > 0.6 ? kinds.get(best) : undefined;
        return best && kind ? fieldsOf(best, kind) : anywhere;
      },
    };
  };
  const anywhere = expecting(undefined);
  return expecting(shape);
}
