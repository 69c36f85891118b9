import { isDeepStrictEqual } from 'node:util';
import { type Constructor, isPromise, isRecord } from '../../core/json.js';
import { memoise } from '../memoise.js';
import { classOf, isComputed } from './fields.js';
import type { PropertyMapping } from './mapping.js';
import { type Fields, type OutputMapping, outputMappingOf } from './one-level.js';

interface SubType {
  name: string;
  value: Constructor;
}

const hasToJson = (value: Fields): value is { toJSON(): unknown } => typeof value.toJSON === 'function';

/** A row with the decorators of a class that it is no instance of. One row has one stand-in, so a cycle stays a cycle. */
function standIns(Class: Constructor, tag?: Fields) {
  return memoise((row: Fields) => ({
    toJSON(): unknown {
      const own = toPlain(row);
      const json = own === row && hasToJson(row) ? row.toJSON() : own;
      if (!isRecord(json)) return json;
      return { ...tag, ...(row instanceof Class ? json : (convert(json, Class) as Fields)) };
    },
  }));
}

const standInsOf = memoise((Class: Constructor) => standIns(Class));
const taggedStandInsOf = memoise(({ property, subTypes }: { property: string; subTypes: SubType[] }) =>
  subTypes.map(({ name, value }) => standIns(value, { [property]: name })),
);

/** `@Type` applies its class's decorators also to a value that is not an instance, such as a row from a driver. */
function asDeclared(value: unknown, Class: unknown, type: NonNullable<PropertyMapping['type']>): unknown {
  if (Array.isArray(value) || value instanceof Set) return Array.from(value, (item) => asDeclared(item, Class, type));
  if (value instanceof Map) return new Map(Array.from(value, ([key, item]) => [key, asDeclared(item, Class, type)]));
  if (!isRecord(value) || isPromise(value)) return value;
  const { discriminator } = type.options ?? {};
  const index = discriminator?.subTypes.findIndex(
    (subType) => value.constructor === subType.value || value[discriminator.property] === subType.name,
  );
  const tagged = discriminator && taggedStandInsOf(discriminator)[index ?? -1];
  if (tagged) return tagged(value);
  const isReshaped = typeof Class === 'function' && !(value instanceof Class) && outputMappingOf(Class as Constructor);
  return isReshaped ? standInsOf(Class as Constructor)(value) : value;
}

/** What `toJSON()` gives, under the decorators: a field that either leaves out stays out. */
function withToJson(json: Fields, source: Fields, mapping: OutputMapping): Fields {
  const plain = mapping.apply(source);
  const entries = Object.entries(json).flatMap(([key, value]): [string, unknown][] => {
    // It may have called `instanceToPlain` itself, and a transform must not run on its own result.
    if (Object.hasOwn(plain, key) && isDeepStrictEqual(value, plain[key])) return [[key, plain[key]]];
    const { name = key, transformed, hidden } = mapping.properties.get(key) ?? {};
    if (hidden ?? (mapping.hidesOthers && !Object.hasOwn(plain, key))) return [];
    if (!transformed) return [[name, value]];
    return [[name, (value === source[key] ? plain : mapping.apply(source, { [key]: value }))[name]]];
  });
  const computed = [...mapping.properties].filter(([key, { hidden }]) => !hidden && isComputed(classOf(source), key));
  return Object.fromEntries([...entries, ...computed.map(([, { name }]) => [name, plain[name]] as const)]);
}

function convert(source: Fields, Class: Constructor): unknown {
  const mapping = outputMappingOf(Class);
  if (!mapping) return source;
  let plain: Fields;
  if (hasToJson(source)) {
    const json: unknown = source.toJSON();
    if (!isRecord(json) || Object.keys(json).length === 0) return json;
    plain = withToJson(outputMappingOf(classOf(json))?.apply(json) ?? json, source, mapping);
  } else plain = mapping.apply(source);

  for (const [property, { name, type, hidden }] of mapping.properties) {
    if (!type || hidden || typeof plain[name] !== 'object') continue;
    const Declared: unknown = type.typeFunction?.({ newObject: plain, object: source, property }) ?? type.reflectedType;
    plain[name] = asDeclared(plain[name], Declared, type);
  }
  return plain;
}

/**
 * Applies class-transformer's decorators, together with any `toJSON()`, to one instance, or returns it when its class
 * has none. Nested objects are left for the caller to meet in turn, so it must look for cycles among them.
 */
export function toPlain(instance: object): unknown {
  return convert(instance as Fields, classOf(instance));
}
