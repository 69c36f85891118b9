import { types } from 'node:util';
import { isRecord, type Constructor, type Json, type JsonObject } from '../core/json.js';
import type { Gap, Issue, Judged } from '../core/tool.js';
import { fieldsOf } from '../schema/dto/fields.js';
import { OPEN, type Shape } from '../schema/shape.js';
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

const holdsRecord = (json: Json | undefined): boolean => [json].flat().some(isRecord);

/**
 * What was built from a call's JSON, as JSON again. What was not changed keeps its spelling, so that it can be sent back.
 * Arguments are stored and shown in browsers, so a record that a transform loaded is shown as what it was loaded by.
 *
 * @param shape Says which fields are arguments.
 * @param mayReshape A transform may give any fields, in an object of any class.
 * @returns With it, the places that a transform has taken away, and those that JSON only stands for.
 */
export function asArguments(built: unknown, json: JsonObject, shape: Shape, mayReshape: boolean): Judged {
  const gaps: Gap[] = [];

  function standIn(value: unknown, given: Json | undefined, path: Path): Json {
    const json = toJson(value);
    const isLoaded = given !== undefined && given !== null && path.length > 0 && holdsRecord(json);
    if (isLoaded || plainCopy(value) === undefined) gaps.push({ path, cause: 'built', value });
    const isSameTime = types.isDate(value) && typeof given === 'string' && Date.parse(given) === value.getTime();
    return isLoaded || isSameTime ? given : json;
  }

  function read(value: unknown, given: Json | undefined, here: Shape, path: Path): Json | undefined {
    if (value === given) return given;
    if (value === undefined || typeof value === 'function') return undefined;
    if (Array.isArray(value) && Array.isArray(given) && (value.length === given.length || holdsRecord(given)))
      return value.map((item, index) => read(item, given[index], here.item(index), [...path, index]) ?? null);
    if (!isRecord(value) || !isRecord(given) || Symbol.iterator in value || types.isDate(value))
      return standIn(value, given, path);
    const isInstance = isClassInstance(value);
    if (isInstance && mayReshape && path.length > 0) return standIn(value, given, path);

    const entries = isInstance ? entriesOf(value, given, mayReshape ? OPEN : here) : Object.entries(value);
    const taken = isInstance ? [] : Object.keys(given).filter((key) => !(key in value));
    for (const key of taken) gaps.push({ path: [...path, key], cause: 'transform' });
    const fields = entries.flatMap(([key, field]): [string, Json][] => {
      const isAdded = mayReshape && taken.length === 0 && !here.field(key) && !Object.hasOwn(given, key);
      if (isAdded && holdsRecord(toJson(field))) {
        gaps.push({ path: [...path, key], cause: 'built', value: field });
        return [];
      }
      const input = Object.hasOwn(given, key) ? given[key] : undefined;
      const shown = read(field, input, here.field(key) ?? here, [...path, key]);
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
