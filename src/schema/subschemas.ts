import { type Json, type JsonSchema, type JsonType, isRecord } from '../core/json.js';
import { fingerprint } from './fingerprint.js';

const ONE = ['items', 'additionalProperties', 'propertyNames', 'contains', 'not', 'if', 'then', 'else'];
const LIST = ['prefixItems', 'anyOf', 'oneOf', 'allOf'];
const NAMED = ['properties', 'patternProperties', '$defs', 'definitions'];

export function mapValues<T, U>(record: Record<string, T>, map: (value: T, key: string) => U): Record<string, U> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));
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

/** The target of `#` or `#/$defs/Name`. */
export function resolveRef(ref: string, root: JsonSchema): JsonSchema | undefined {
  if (ref === '#') return root;
  const name = /^#\/\$defs\/([^/]+)$/.exec(ref)?.[1];
  return name === undefined ? undefined : root.$defs?.[decodeURIComponent(name)];
}

export function distinct<T>(values: readonly T[]): T[] {
  return [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];
}

/** The values that a schema lists, if it lists any. */
export function valuesOf({ const: only, enum: values }: JsonSchema): Json[] | undefined {
  return only === undefined ? values : (values?.filter((value) => fingerprint(value) === fingerprint(only)) ?? [only]);
}

export const typesOf = (schema: JsonSchema): JsonType[] => [schema.type ?? []].flat();

/** Replaces a node's own `$ref` with its target. Providers need that at the root, even when its type is recursive. */
export function inlineRef(schema: JsonSchema, root = schema): JsonSchema {
  const { $ref, ...siblings } = schema;
  const target = $ref === undefined ? undefined : resolveRef($ref, root);
  return target ? { ...target, ...siblings } : schema;
}

/** The `type` that goes with a list of scalars. */
export function typeOfValues(values: readonly Json[]): JsonType | JsonType[] {
  const [first = 'null', ...others] = distinct(values.map((value) => (value === null ? 'null' : typeof value)));
  return (others.length > 0 ? [first, ...others] : first) as JsonType | JsonType[];
}

/** A union of one is that one, unless it is a `$ref`, which stays bare. */
export function unionOf(branches: JsonSchema[], siblings: JsonSchema = {}): JsonSchema {
  const [only] = branches;
  const keepsRefBare = only?.$ref !== undefined && Object.keys(siblings).length > 0;
  return branches.length === 1 && !keepsRefBare ? { ...only, ...siblings } : { anyOf: branches, ...siblings };
}
