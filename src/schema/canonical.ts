import { isRecord, type JsonSchema } from '../core/json.js';
import { mapSubschemas } from '../core/map-subschemas.js';
import { inlineRef, typesOf } from './subschemas.js';

/** Inlining can grow a schema exponentially, and some come from other people's servers. */
const MAX_NODES = 50_000;
const ANNOTATIONS = new Set(['description', 'title', 'default', 'examples']);
const COMPOSITION = ['allOf', 'anyOf', 'oneOf', 'if', '$ref', 'dependentSchemas', 'dependencies'];
const EXCLUSIVE_LIMITS = Object.entries({ exclusiveMinimum: 'minimum', exclusiveMaximum: 'maximum' });
const OTHER_KEYS = ['additionalProperties', 'patternProperties', 'unevaluatedProperties'];

function follow(ref: string, root: JsonSchema): JsonSchema {
  if (!/^#(\/|$)/.test(ref)) throw new Error(`$ref ${ref} points outside the schema; inline it`);
  const steps = ref.split('/').slice(1);
  const keys = steps.map((step) => decodeURIComponent(step).replaceAll('~1', '/').replaceAll('~0', '~'));
  const target = keys.reduce<unknown>((node, key) => (node as JsonSchema | undefined)?.[key], root);
  if (!isRecord(target)) throw new Error(`$ref ${ref} points at nothing`);
  return target;
}

function orNull(schema: JsonSchema): JsonSchema {
  if ('const' in schema || COMPOSITION.some((keyword) => keyword in schema)) {
    const { description, ...rest } = schema;
    return { ...(description && { description }), anyOf: [rest, { type: 'null' }] };
  }
  if (schema.type) schema.type = [...new Set([...typesOf(schema), 'null' as const])];
  if (schema.enum && !schema.enum.includes(null)) schema.enum = [...schema.enum, null];
  return schema;
}

/** Respells what draft-07 and OpenAPI say differently from 2020-12. */
function modernise(node: JsonSchema): JsonSchema {
  const { $schema, $id, $defs, definitions, additionalItems, nullable, example, xml, externalDocs, ...schema } = node;
  if (Array.isArray(schema.items)) {
    schema.prefixItems = schema.items as JsonSchema[];
    if (additionalItems === undefined) delete schema.items;
    else schema.items = additionalItems as JsonSchema;
  }
  if (example !== undefined) schema.examples ??= [example];
  for (const [flag, limit] of EXCLUSIVE_LIMITS) {
    if (typeof schema[flag] !== 'boolean') continue;
    if (schema[flag] && limit in schema) schema[flag] = schema[limit];
    else Reflect.deleteProperty(schema, flag);
    if (flag in schema) Reflect.deleteProperty(schema, limit);
  }
  return nullable === true ? orNull(schema) : schema;
}

function inlineReferences(root: JsonSchema): JsonSchema {
  const names = new Map<string, string>();
  const $defs: Record<string, JsonSchema> = {};
  let nodes = 0;

  function nameFor(ref: string): string {
    const base = ref === '#' ? 'Root' : ref.replace(/.*\//, '').replace(/\W/g, '_');
    const name = names.get(ref) ?? ([...names.values()].includes(base) ? `${base}_${names.size}` : base);
    names.set(ref, name);
    return name;
  }

  function expandReference(ref: string, open: readonly string[]): JsonSchema {
    if (!open.includes(ref) && !names.has(ref)) {
      const target = expand(follow(ref, root), [...open, ref]);
      if (!names.has(ref)) return target;
      $defs[nameFor(ref)] = target;
    }
    return { $ref: `#/$defs/${nameFor(ref)}` };
  }

  function expand(node: JsonSchema, open: readonly string[]): JsonSchema {
    if (++nodes > MAX_NODES) throw new Error(`it has more than ${MAX_NODES} parts once references are inlined`);
    const { $ref, ...own } = mapSubschemas(modernise(node), (child) => expand(child, open));
    if ($ref === undefined) return own;
    const target = expandReference($ref, open);
    const clashes = Object.keys(own).some((keyword) => keyword in target && !ANNOTATIONS.has(keyword));
    return clashes ? { allOf: [target, own] } : { ...target, ...own };
  }

  const expanded = expandReference('#', []);
  return names.size === 0 ? expanded : { ...inlineRef({ ...expanded, $defs }), $defs };
}

/** Makes unknown keys an error wherever the listed properties are clearly all there are. */
function closeObjects(schema: JsonSchema, isRoot: boolean): JsonSchema {
  const { properties, required = [] } = schema;
  const isPlainUnion = !properties && !schema.allOf && !schema.if;
  if (schema.not ?? schema.contains) return schema;
  if (COMPOSITION.some((keyword) => keyword in schema) && !isPlainUnion) return schema;
  const closed = mapSubschemas(schema, (child) => closeObjects(child, false));
  const listsAll =
    properties && (isRoot || Object.keys(properties).length > 0) && required.every((k) => k in properties);
  if (listsAll && !OTHER_KEYS.some((keyword) => keyword in schema)) closed.additionalProperties = false;
  return closed;
}

/** Brings a schema written elsewhere into canonical form. Input is closed to unknown keys; output is left open. */
export function toCanonical(schema: JsonSchema, side: 'input' | 'output'): JsonSchema {
  const inlined = inlineReferences(schema);
  return side === 'input' ? closeObjects(inlined, true) : inlined;
}
