import { isRecord, type Json, type JsonObject, type JsonSchema } from '../core/json.js';
import { mapSubschemas } from '../core/map-subschemas.js';
import { fieldsOf } from './dto/fields.js';
import { initialValuesOf } from './dto/initial-values.js';
import type { TypeSchema } from './signature.js';
import { inlineRef } from './subschemas.js';
import { createValidator } from './validation/validator.js';

export type Fill = (json: JsonObject) => JsonObject;

const hasDefaults = (schema: unknown): boolean => JSON.stringify(schema ?? {}).includes('"default":');

/** A class's own initialiser is what runs for its field, and a value given in its place would be transformed. */
function isLeftToClass({ instanceOf: Class }: TypeSchema, key: string): boolean {
  if (!Class) return false;
  const { hidden, name } = fieldsOf(Class).field(key);
  return hidden || name !== key || initialValuesOf(Class).values[key] !== undefined;
}

/**
 * Gives arguments the defaults that their schema shows, so that what is shown is what runs.
 *
 * @param mayFill Says whether a default that fits its field is to be filled in.
 */
export function defaultsFiller(type: TypeSchema, mayFill: (value: unknown) => boolean = () => true): Fill | undefined {
  if (!hasDefaults(type)) return undefined;
  const fits = (field: JsonSchema) =>
    createValidator({ ...field, $defs: type.$defs }).verify(field.default as Json).issues.length === 0;

  function keepUsable(node: TypeSchema): JsonSchema {
    return mapSubschemas(node, (child, [keyword, key]) => {
      const { default: value, ...rest } = keepUsable(child);
      const isField = keyword === 'properties' && value !== undefined;
      return isField && mayFill(value) && !isLeftToClass(node, String(key)) && fits(child)
        ? { ...rest, default: value }
        : rest;
    });
  }

  function compile(): Fill {
    const schema = keepUsable(inlineRef(type));
    const fields = Object.entries(schema.properties ?? {}).filter(([, field]) => isRecord(field));
    const atTop = fields.flatMap(([key, { default: value }]) =>
      value === undefined ? [] : [[key, value as Json] as const],
    );
    const { properties, ...beside } = schema;
    const isDeep = hasDefaults([beside, fields.map(([, { default: _, ...field }]) => field)]);
    const deep = isDeep ? createValidator(schema) : undefined;
    return (given) => {
      let json = given;
      for (const [key, value] of atTop) {
        if (Object.hasOwn(given, key)) continue;
        if (json === given) json = { ...given };
        // Copied, since the schema is shared.
        json[key] = typeof value === 'object' ? (JSON.parse(JSON.stringify(value)) as Json) : value;
      }
      return deep ? (deep.withDefaults(json) as JsonObject) : json;
    };
  }

  let fill: Fill | undefined;
  return (json) => (fill ??= compile())(json);
}
