import { isOwn, type Json, type JsonObject, type JsonSchema } from '../../core/json.js';
import { describeExpected, list } from './describe.js';
import { nearest } from '../../core/nearest.js';
import { patternTest } from './patterns.js';
import { accepts, type Check, type Compiler, type Walk } from './walk.js';

export function itemsCheck(schema: JsonSchema, { compile }: Compiler): Check<Json[]> | undefined {
  if (schema.items === undefined && !schema.prefixItems) return undefined;
  const leading = schema.prefixItems?.map(compile) ?? [];
  const rest = compile(schema.items ?? true);
  return (items, walk) => {
    let result = items;
    for (let index = 0; index < items.length && !walk.full; index++) {
      const item = items[index] as Json;
      const checked = walk.enter(index, leading[index] ?? rest, item);
      if (checked === item) continue;
      if (result === items) result = [...items];
      result[index] = checked;
    }
    return result;
  };
}

function unknownKey(key: string, known: readonly string[]): string {
  const guess = nearest(key, known);
  if (guess) return `is not a known key; did you mean "${guess}"?`;
  return known.length > 0 ? `is not a known key; the keys are ${list(known)}` : 'is not a known key; none is expected';
}

export function propertiesCheck(schema: JsonSchema, { compile, resolve }: Compiler): Check<JsonObject> | undefined {
  const { properties = {}, required = [], additionalProperties = true, patternProperties, propertyNames } = schema;
  const open = additionalProperties === true && !patternProperties && propertyNames === undefined;
  if (open && !schema.properties && required.length === 0) return undefined;

  const named = new Map(
    Object.entries(properties).map(([key, property]) => [
      key,
      { check: compile(property), isRequired: required.includes(key) },
    ]),
  );
  const patterned = Object.entries((patternProperties ?? {}) as Record<string, JsonSchema>).map(
    ([pattern, property]) => [patternTest(pattern), compile(property)] as const,
  );
  const other = additionalProperties && compile(additionalProperties);
  const keyCheck = propertyNames === undefined ? undefined : compile(propertyNames as JsonSchema);
  const defaults = Object.entries(properties).filter(([, property]) => property.default !== undefined);

  const reportMissing = (object: JsonObject, walk: Walk) => {
    for (const key of required) {
      if (Object.hasOwn(object, key)) continue;
      walk.fail(`is required, and must be ${describeExpected(resolve(properties[key] ?? {}))}`, key);
    }
  };

  return (object, walk) => {
    let result = object;
    let lacking = required.length;
    for (const key in object) {
      if (walk.full) break;
      if (!isOwn(object, key)) continue;
      const value = object[key] as Json;
      const own = named.get(key);
      if (own?.isRequired) lacking--;
      // Strict mode has no way to leave a key out, so null stands for that.
      if (value === null && own && walk.lenient && !own.isRequired && !accepts(own.check, null)) {
        if (result === object) result = { ...object };
        Reflect.deleteProperty(result, key);
        continue;
      }
      if (keyCheck && !accepts(keyCheck, key))
        walk.fail(`is not an allowed key: ${JSON.stringify(propertyNames)}`, key);

      let checked = own ? walk.enter(key, own.check, value) : value;
      let described = own !== undefined;
      for (const [matches, check] of patterned) {
        if (matches(key)) [checked, described] = [walk.enter(key, check, checked), true];
      }
      if (!described && other) checked = walk.enter(key, other, value);
      else if (!described) walk.fail(unknownKey(key, [...named.keys()]), key);

      if (checked === value) continue;
      if (result === object) result = { ...object };
      result[key] = checked;
    }
    if (lacking > 0) reportMissing(object, walk);
    if (!walk.fills) return result;
    const absent = defaults.filter(([key]) => !Object.hasOwn(result, key));
    // Copied, since the schema is shared.
    const filled = absent.map(([key, property]) => [key, structuredClone(property.default) as Json] as const);
    return filled.length > 0 ? { ...result, ...Object.fromEntries(filled) } : result;
  };
}
