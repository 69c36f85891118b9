import { isRecord } from '../core/json.js';
import { memoise } from './memoise.js';
import { SchemaShape, type Shape } from './shape.js';

/** The objects that a type has at its top, or in the lists and records there. */
function topsOf(shape: Shape | undefined, seen = new Set<Shape>()): SchemaShape[] {
  if (!(shape instanceof SchemaShape) || seen.has(shape)) return [];
  seen.add(shape);
  const items = Array.from({ length: shape.positions + 1 }, (_, index) => shape.item(index));
  return [...(shape.names.size > 0 ? [shape] : []), ...[...items, shape.others].flatMap((it) => topsOf(it, seen))];
}

/** The share of a type's required fields that an object has; for a type with none, whether it has any field of it. */
function likeness(object: object, { objects, names }: SchemaShape): number {
  const shares = objects.map(({ required = [] }) => {
    if (required.length === 0) return Number([...names].some((key) => key in object));
    return required.filter((key) => key in object).length / required.length;
  });
  return Math.max(0, ...shares);
}

/**
 * The shape of a value that other code may have wrapped, as in `{ data, meta }`. An object that looks like the type is
 * held to it, and what stands around such objects passes.
 */
export const inEnvelope = memoise((shape: Shape): Shape => {
  const tops = topsOf(shape);
  if (tops.length === 0) return shape;
  const around: Shape = {
    field: () => around,
    item: () => around,
    narrow(object) {
      const scores = tops.map((top) => likeness(object, top));
      const best = Math.max(...scores);
      const top = tops[scores.indexOf(best)];
      if (!top || best < 0.5) return around;
      const holdsBetter = best < 1 && Object.values(object).some((part) => isRecord(part) && likeness(part, top) === 1);
      return holdsBetter && !hasOwnKind(object, top) ? around : top.narrow(object);
    },
  };
  return around;
});

/** Whether the type itself expects an object like the whole under one of these keys, as a manager in an employee. */
function hasOwnKind(object: object, top: SchemaShape): boolean {
  return Object.keys(object).some((key) => {
    const field = top.field(key);
    return field instanceof SchemaShape && [...top.names].every((name) => field.names.has(name));
  });
}
