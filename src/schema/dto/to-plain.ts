import { type Constructor, isRecord } from '../../core/json.js';
import { memoise } from '../memoise.js';
import { type DeclaredType, readMapping } from './mapping.js';

const outputMapping = memoise((Class: Constructor) => readMapping(Class, 'toPlain'));

/** Objects being converted, with their results, so that a cycle stays a cycle. */
type Converting = Map<object, object>;

/** `@Type` applies its class's decorators also to a value that is not an instance, such as a row from a driver. */
function asDeclared(value: unknown, Class: Constructor, declared: DeclaredType, converting: Converting): unknown {
  if (Array.isArray(value) || value instanceof Set) {
    return Array.from(value, (item) => asDeclared(item, Class, declared, converting));
  }
  if (value instanceof Map) {
    return new Map(Array.from(value, ([key, item]) => [key, asDeclared(item, Class, declared, converting)]));
  }
  if (!isRecord(value)) return value;
  const discriminator = declared.options?.discriminator;
  const subType = discriminator?.subTypes.find(
    ({ name, value: Sub }) => value.constructor === Sub || value[discriminator.property] === name,
  );
  if (discriminator && subType) {
    const plain = converting.get(value) ?? convert(value, subType.value, converting);
    return converting.has(value) ? plain : { [discriminator.property]: subType.name, ...plain };
  }
  if (value instanceof Class) return value;
  return converting.get(value) ?? convert(value, Class, converting);
}

function convert(source: Record<string, unknown>, Class: Constructor, converting?: Converting): object {
  const mapping = outputMapping(Class);
  if (!mapping) return source;
  const own = source.constructor === Class ? undefined : mappingOf(source);
  const plain: Record<string, unknown> = {};
  const keys = new Set(mapping.hidesOthers ? [] : Object.keys(source));
  for (const [key, { exposed }] of mapping.properties) if (exposed) keys.add(key);

  for (const key of keys) {
    const property = mapping.properties.get(key);
    if (property?.hidden || key === '__proto__' || (own?.properties.get(key)?.hidden ?? own?.hidesOthers)) continue;
    let value = source[key];
    if (property?.exposed && typeof value === 'function') value = value.call(source);
    if (property?.transform) value = property.transform(value, source);
    if (property?.type && typeof value === 'object') {
      const { typeFunction, reflectedType } = property.type;
      const Declared = typeFunction?.({ newObject: plain, object: source, property: key }) ?? reflectedType;
      converting = (converting ?? new Map<object, object>()).set(source, plain);
      if (typeof Declared === 'function') value = asDeclared(value, Declared as Constructor, property.type, converting);
    }
    plain[property?.name ?? key] = value;
  }
  converting?.delete(source);
  return plain;
}

function mappingOf(instance: object) {
  const Class = (Object.getPrototypeOf(instance) as object | null)?.constructor;
  return typeof Class === 'function' ? outputMapping(Class as Constructor) : undefined;
}

/**
 * Applies class-transformer's `@Exclude`, `@Expose` and `@Transform` to one instance, or returns it when its class has
 * none. Nested instances are left for the caller to meet in turn, so it must look for cycles among the instances.
 */
export function toPlain(instance: object): unknown {
  if (!mappingOf(instance)) return instance;
  const Class = (Object.getPrototypeOf(instance) as object).constructor as Constructor;
  return convert(instance as Record<string, unknown>, Class);
}
