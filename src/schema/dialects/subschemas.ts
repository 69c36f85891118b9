import { type JsonSchema, isRecord } from '../../core/json.js';

const ONE = ['items', 'additionalProperties', 'propertyNames', 'contains', 'not', 'if', 'then', 'else'];
const LIST = ['prefixItems', 'anyOf', 'oneOf', 'allOf'];
const NAMED = ['properties', 'patternProperties', '$defs', 'definitions'];

export function mapValues<T, U>(record: Record<string, T>, map: (value: T, key: string) => U): Record<string, U> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));
}

/** Copies a schema with each direct subschema replaced. */
export function mapSubschemas(schema: JsonSchema, map: (subschema: JsonSchema) => JsonSchema): JsonSchema {
  const visit = (value: unknown) => (isRecord(value) ? map(value) : value);
  return mapValues(schema, (value, keyword) => {
    if (ONE.includes(keyword)) return visit(value);
    if (LIST.includes(keyword) && Array.isArray(value)) return value.map(visit);
    return NAMED.includes(keyword) && isRecord(value) ? mapValues(value, visit) : value;
  });
}

/** The target of `#` or `#/$defs/Name`. */
export function resolveRef(ref: string, root: JsonSchema): JsonSchema | undefined {
  if (ref === '#') return root;
  const name = /^#\/\$defs\/([^/]+)$/.exec(ref)?.[1];
  return name === undefined ? undefined : root.$defs?.[decodeURIComponent(name)];
}

export function distinct<T>(values: readonly T[]): T[] {
  return [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];
}
