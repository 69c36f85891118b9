import { types } from 'node:util';
import { isRecord, type Constructor, type Json, type JsonObject } from '../core/json.js';
import type { Gap, Issue } from '../core/tool.js';
import { fieldsOf } from '../schema/dto/fields.js';
import type { Shape } from '../schema/shape.js';
import { plainCopy } from './plain-copy.js';
import { isClassInstance } from './plain-form.js';
import { toJson } from './to-json.js';

type Path = Issue['path'];
type Fields = Record<string, unknown>;

export const valueAt = (root: unknown, path: Path): unknown =>
  path.reduce((value, key) => (value as Fields | null | undefined)?.[key], root);

/** An instance's fields by their keys in JSON. Those that no model could give are the class's own business. */
function entriesOf(instance: Fields, given: Fields, shape: Shape): [string, unknown][] {
  const { field } = fieldsOf(instance.constructor as Constructor);
  const accessors = Object.keys(given).filter((key) => key in instance && !Object.hasOwn(instance, key));
  return [...Object.keys(instance), ...accessors].flatMap((property): [string, unknown][] => {
    const { name } = field(property);
    return shape.field(name) ? [[name, instance[property]]] : [];
  });
}

/**
 * What was built from a call's JSON, as JSON again. What was not changed keeps its spelling, so that it can be sent back.
 *
 * @param shape Says which fields of an instance are arguments.
 * @returns With it, the places that a transform has taken away, and those that JSON only stands for.
 */
export function asArguments(built: unknown, json: JsonObject, shape: Shape): { args: JsonObject; gaps: Gap[] } {
  const gaps: Gap[] = [];

  function standIn(value: unknown, given: Json | undefined, path: Path): Json {
    const json = toJson(value);
    const isScalar = given !== undefined && typeof given !== 'object';
    // Arguments are stored and shown in browsers, so a record that was loaded by its id stays that id.
    const isLoaded = isScalar && [json].flat().some(isRecord);
    if (isLoaded || plainCopy(value) === undefined) gaps.push({ path, cause: 'built', value });
    const isSameTime = types.isDate(value) && typeof given === 'string' && Date.parse(given) === value.getTime();
    return isLoaded || isSameTime ? given : json;
  }

  function read(value: unknown, given: Json | undefined, here: Shape, path: Path): Json | undefined {
    if (value === given) return given;
    if (value === undefined || typeof value === 'function') return undefined;
    if (Array.isArray(value) && Array.isArray(given))
      return value.map((item, index) => read(item, given[index], here.item(index), [...path, index]) ?? null);
    if (!isRecord(value) || !isRecord(given) || Symbol.iterator in value || types.isDate(value))
      return standIn(value, given, path);

    const isInstance = isClassInstance(value);
    const entries = isInstance ? entriesOf(value, given, here) : Object.entries(value);
    for (const key of isInstance ? [] : Object.keys(given))
      if (!(key in value)) gaps.push({ path: [...path, key], cause: 'transform' });
    const fields = entries.flatMap(([key, field]): [string, Json][] => {
      const shown = read(field, Object.hasOwn(given, key) ? given[key] : undefined, here.field(key) ?? here, [
        ...path,
        key,
      ]);
      return shown === undefined ? [] : [[key, shown]];
    });
    // Such an instance keeps its state in private fields.
    return isInstance && entries.length === 0 && 'toJSON' in value
      ? standIn(value, given, path)
      : Object.fromEntries(fields);
  }

  const args = read(built, json, shape, []);
  return { args: isRecord(args) ? args : json, gaps };
}

/** The places where two JSON values differ. */
export function differences(a: unknown, b: unknown, path: Path = []): Path[] {
  if (a === b) return [];
  const areAlike = Array.isArray(a) ? Array.isArray(b) : isRecord(a) && isRecord(b);
  if (!areAlike) return [path];
  const keys = new Set([...Object.keys(a as Fields), ...Object.keys(b as Fields)]);
  return [...keys].flatMap((key) =>
    differences((a as Fields)[key], (b as Fields)[key], [...path, Array.isArray(a) ? Number(key) : key]),
  );
}
