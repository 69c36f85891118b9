import { type Json, type JsonSchema, type JsonType } from '../core/json.js';
import { fingerprint } from './fingerprint.js';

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
