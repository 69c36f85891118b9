import type { Constructor } from '../../core/json.js';
import { mapValues } from '../../core/map-subschemas.js';
import { memoise } from '../memoise.js';
import { type ClassMapping, readMapping } from './mapping.js';

export type Fields = Record<string, unknown>;

export interface OutputMapping extends ClassMapping {
  /** Applies the class's decorators to the fields of `source`, or to `changes` in their place, and enters none of them. */
  apply(source: Fields, changes?: Fields): Fields;
}

/**
 * `instanceToPlain` follows every path through an object graph, and never returns from one that is linked both ways.
 * It passes a function by, though. So it is shown a subclass whose last `@Transform` wraps each field in one.
 */
export const outputMappingOf = memoise((Class: Constructor): OutputMapping | undefined => {
  const mapping = readMapping(Class, 'CLASS_TO_PLAIN');
  if (!mapping) return undefined;
  const { Transform, Type, instanceToPlain } = mapping.library;
  class Shallow extends (Class as new () => object) {}
  const wrapped = new Set<string>();
  const wrap = (key: string) => {
    wrapped.add(key);
    Transform(
      ({ value }) =>
        (): unknown =>
          value,
    )(Shallow.prototype, key);
    // A discriminator would write its tag into the application's object.
    Type(() => Object)(Shallow.prototype, key);
  };
  const exposed = [...mapping.properties].flatMap(([key, field]) => (field.exposed && !field.hidden ? [key] : []));
  const options = { strategy: mapping.hidesOthers ? 'excludeAll' : 'exposeAll' } as const;

  function apply(source: Fields, changes?: Fields): Fields {
    // Bound, so that a getter or a method can reach private fields.
    const read = (key: string, value = source[key]): unknown =>
      typeof value === 'function' ? value.bind(source) : value;
    const fields: Fields = { ...source, ...changes };
    for (const key of exposed) if (!Object.hasOwn(fields, key)) fields[key] = read(key);
    for (const [key, value] of Object.entries(fields)) {
      if (!wrapped.has(key)) wrap(key);
      if (typeof value !== 'function') continue;
      // The library would call a function that a field merely holds.
      if (exposed.includes(key)) fields[key] = value.call(source);
      else Reflect.deleteProperty(fields, key);
    }
    const view = new Proxy(fields, {
      getPrototypeOf: () => Shallow.prototype,
      get: (_, key: string) => (key === 'constructor' ? Shallow : Object.hasOwn(fields, key) ? fields[key] : read(key)),
    });
    return mapValues(instanceToPlain(view, options) as Record<string, () => unknown>, (unwrap) => unwrap());
  }
  return { ...mapping, apply };
});
