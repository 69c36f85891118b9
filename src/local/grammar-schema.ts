import type { GbnfJsonSchema } from 'node-llama-cpp' with { 'resolution-mode': 'import' };
import { isRecord, type Json, type JsonSchema, type JsonType } from '../core/json.js';

/** Each combination of an object's optional fields is one alternative of the grammar. */
const MOST_OPTIONAL_FIELDS = 6;
/** llama.cpp unrolls a bounded repetition, and refuses a long one. */
const LONGEST_REPETITION = 256;
/** node-llama-cpp turns any other format into an empty string. */
const FORMATS = ['date', 'time', 'date-time'];
const EVERY_TYPE: JsonType[] = ['string', 'number', 'boolean', 'null', 'array', 'object'];

/**
 * Restates a schema in the subset from which node-llama-cpp builds a grammar. Every valid value stays possible; what a
 * grammar cannot say (a pattern, a minimum) is left to validation.
 */
export function toGrammarSchema(root: JsonSchema): GbnfJsonSchema {
  const $defs: Record<string, JsonSchema> = {};
  const names = new Map<JsonSchema, string>();

  /** Defines each schema once, however many alternatives or cycles lead to it. */
  function refer(schema: JsonSchema): JsonSchema {
    if (schema.$ref !== undefined) return refer(targetOf(schema.$ref, root));
    let name = names.get(schema);
    if (name === undefined) {
      names.set(schema, (name = `s${names.size}`));
      $defs[name] = { oneOf: alternativesOf(schema) };
    }
    return { $ref: `#/$defs/${name}` };
  }

  function alternativesOf(schema: JsonSchema): JsonSchema[] {
    const values = schema.const === undefined ? schema.enum : [schema.const];
    if (values?.every(isPrimitive)) return [{ enum: values }];
    const members = schema.anyOf ?? schema.oneOf;
    if (members && !schema.properties) return members.map(refer);
    return [schema.type ?? EVERY_TYPE].flat().flatMap((type) => {
      if (type === 'object') return objectsOf(schema);
      if (type === 'array') return arraysOf(schema);
      if (type !== 'string') return { type };
      if (FORMATS.includes(schema.format ?? '')) return { type, format: schema.format };
      return { type, minLength: short(schema.minLength), maxLength: short(schema.maxLength) };
    });
  }

  function arraysOf({ items, prefixItems = [], minItems = 0, maxItems }: JsonSchema): JsonSchema[] {
    const [fewest, most] = [short(minItems) ?? 0, items === false ? prefixItems.length : short(maxItems)];
    const leading = prefixItems.slice(0, most).map(refer);
    // The grammar demands every item of a tuple, so each shorter tuple is an alternative.
    const shorter = leading.map((_, length) => ({ prefixItems: leading.slice(0, length), maxItems: length }));
    const whole = { prefixItems: leading, items: items ? refer(items) : undefined, minItems: fewest, maxItems: most };
    return [...shorter.slice(fewest), whole].map((array) => ({ type: 'array', ...array }));
  }

  /** The grammar demands every property it knows, which would make a model invent values for optional ones. */
  function objectsOf(schema: JsonSchema): JsonSchema[] {
    const { properties = {}, required = [], additionalProperties: rest = !schema.properties } = schema;
    const fields = Object.entries(properties).map(([name, field]) => [name, refer(field)] as const);
    const optional = fields.filter(([name]) => !required.includes(name));
    const additional = isRecord(rest) ? refer(rest) : rest || Boolean(schema.patternProperties);
    const without = (absent: typeof fields, additionalProperties: JsonSchema | boolean): JsonSchema => ({
      type: 'object',
      properties: Object.fromEntries(fields.filter((field) => !absent.includes(field))),
      additionalProperties,
    });

    if (optional.length > MOST_OPTIONAL_FIELDS) {
      return [without(optional, additional === false ? { oneOf: optional.map(([, field]) => field) } : true)];
    }
    return subsetsOf(optional).map((absent) => without(absent, additional));
  }

  return { ...refer(root), $defs } as GbnfJsonSchema;
}

function targetOf(reference: string, root: JsonSchema): JsonSchema {
  const keys = reference.split('/').slice(1).map(decodeURIComponent);
  const target = keys.reduce<unknown>((parent, key) => (isRecord(parent) ? parent[key] : undefined), root);
  return isRecord(target) ? target : {};
}

const isPrimitive = (value: Json) => value === null || typeof value !== 'object';

const short = (bound: unknown) => (typeof bound === 'number' && bound <= LONGEST_REPETITION ? bound : undefined);

const subsetsOf = <T>(items: T[]): T[][] =>
  items.reduce<T[][]>((subsets, item) => subsets.flatMap((subset) => [subset, [...subset, item]]), [[]]);
