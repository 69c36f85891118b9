import { type JsonSchema, isRecord } from './json.js';

const ONE = ['items', 'additionalProperties', 'propertyNames', 'contains', 'not', 'if', 'then', 'else'];
const LIST = ['prefixItems', 'anyOf', 'oneOf', 'allOf'];
const NAMED = ['properties', 'patternProperties', '$defs', 'definitions'];

export function mapValues<T, U>(record: Record<string, T>, map: (value: T, key: string) => U): Record<string, U> {
  // Spreading keeps a key named __proto__ as a field, and is several times faster than going through entries.
  const mapped: Record<string, unknown> = { ...record };
  for (const key of Object.keys(record)) mapped[key] = map(record[key] as T, key);
  return mapped as Record<string, U>;
}

/** What leads from a schema to a direct subschema: a keyword, and a key or index where that holds several. */
export type Step = [keyword: string, key?: string | number];

/** Copies a schema with each direct subschema replaced. */
export function mapSubschemas(schema: JsonSchema, map: (subschema: JsonSchema, step: Step) => JsonSchema): JsonSchema {
  return mapValues(schema, (value, keyword) => {
    const visit = (child: unknown, key?: string | number) => (isRecord(child) ? map(child, [keyword, key]) : child);
    if (ONE.includes(keyword)) return visit(value);
    if (LIST.includes(keyword) && Array.isArray(value)) return value.map(visit);
    return NAMED.includes(keyword) && isRecord(value) ? mapValues(value, visit) : value;
  });
}
