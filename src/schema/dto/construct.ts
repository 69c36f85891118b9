import { type Constructor, type JsonSchema, isRecord } from '../../core/json.js';
import type { TypeSchema } from '../signature.js';
import { resolveRef } from '../subschemas.js';
import { patternTest } from '../validation/patterns.js';
import type { ResolvedClass } from './class-schema.js';
import { initialValuesOf, instantiate } from './initial-values.js';
import type { Make, Progress } from './make.js';
import { withTransform } from './transform.js';

/** Tells whether JSON fits a branch of a union. */
export type Matcher = (branch: TypeSchema) => (json: unknown) => boolean;

function at(key: string | number, make: Make | undefined, json: unknown, progress: Progress): unknown {
  if (!make) return json;
  progress.path.push(key);
  const value = make(json, progress);
  progress.path.pop();
  return value;
}

const makeDate: Make = (json, { path, issues }) => {
  if (typeof json !== 'string') return json;
  const date = new Date(json);
  if (Number.isNaN(date.getTime()))
    issues.push({ path: [...path], message: 'must be a date and time such as 2030-01-31T09:00:00Z' });
  return date;
};

const fromText =
  (Class: Constructor): Make =>
  (json) =>
    typeof json === 'string' ? (Reflect.construct(Class, [json]) as unknown) : json;

/** Compiles the function that makes a resolved type's values; `undefined` when its JSON is the value already. */
export function compileMaker(root: TypeSchema, injected: readonly string[], matcher: Matcher): Make | undefined {
  const definitions = new Map<TypeSchema, Make | undefined>();

  function forRef(ref: string): Make | undefined {
    const target = resolveRef(ref, root);
    if (!target) return undefined;
    if (!definitions.has(target)) {
      definitions.set(target, (json, progress) => {
        const make = definitions.get(target);
        return make ? make(json, progress) : json;
      });
      definitions.set(target, compile(target));
    }
    return definitions.get(target);
  }

  function forUnion(branches: JsonSchema[]): Make | undefined {
    const candidates = branches.filter(({ type }) => type !== 'null');
    if (candidates.length === 1) return compile(candidates[0]);
    const makers = candidates.flatMap((branch) => {
      const make = compile(branch);
      return make ? [{ make, fits: matcher(branch) }] : [];
    });
    if (makers.length === 0) return undefined;
    return (json, progress) => {
      const chosen = makers.find(({ fits }) => fits(json));
      return chosen ? chosen.make(json, progress) : json;
    };
  }

  function forArray({ prefixItems = [], items, instanceOf }: TypeSchema): Make | undefined {
    const leading = prefixItems.map((item) => compile(item));
    const rest = compile(items);
    if (!instanceOf && !rest && !leading.some(Boolean)) return undefined;
    return (json, progress) => {
      if (!Array.isArray(json)) return json;
      const made = json.map((item, index) => at(index, index < leading.length ? leading[index] : rest, item, progress));
      return instanceOf ? new Set(made) : made;
    };
  }

  function forObject(
    { properties = {}, patternProperties = {}, additionalProperties, instanceOf }: TypeSchema,
    kept: readonly string[],
  ): Make | undefined {
    const named = new Map(Object.entries(properties).map(([key, property]) => [key, compile(property)]));
    const rest = compile(additionalProperties);
    const patterned = Object.entries(patternProperties as Record<string, TypeSchema>).map(([pattern, property]) => ({
      matches: patternTest(pattern),
      make: compile(property),
    }));
    if (!instanceOf && ![rest, ...named.values(), ...patterned.map(({ make }) => make)].some(Boolean)) return undefined;
    const makerFor = (key: string) =>
      named.has(key) ? named.get(key) : (patterned.find(({ matches }) => matches(key)) ?? { make: rest }).make;
    for (const key of kept) named.set(key, undefined);
    return (json, progress) => {
      if (!isRecord(json) || json instanceof Map) return json;
      const entries = Object.keys(json).map((key) => [key, at(key, makerFor(key), json[key], progress)] as const);
      return instanceOf ? new Map(entries) : Object.fromEntries(entries);
    };
  }

  function forClass({ properties = {}, additionalProperties, fields }: ResolvedClass, Class: Constructor): Make {
    const { values, cleared } = initialValuesOf(Class);
    const steps = Array.from(fields ?? [], ([key, field]) => {
      const make = Object.hasOwn(properties, key) ? compile(properties[key]) : undefined;
      // As in class-transformer, the transform of an exposed field runs even when the field is left out.
      const always = field.exposed && field.transformed && values[field.property] === undefined;
      return { key, property: field.property, always, makeFrom: withTransform(Class, field, make), make };
    });
    // Deleting the newest property first keeps an object in V8's fast form for longest.
    const blanks = Object.keys(values)
      .filter((key) => values[key] === undefined)
      .reverse();
    const rest = compile(additionalProperties);

    const withoutBlanks = (instance: Record<string, unknown>) => {
      for (const key of blanks) if (instance[key] === undefined) Reflect.deleteProperty(instance, key);
      return instance;
    };

    /** class-transformer leaves as JSON the dates and objects that have no `@Type`. */
    function complete(instance: Record<string, unknown>, progress: Progress): unknown {
      if ((progress.entered ??= new Set()).has(instance)) return instance;
      progress.entered.add(instance);
      for (const { key, property, makeFrom, make } of steps) {
        if (make && !makeFrom && instance[property] !== undefined)
          Reflect.set(instance, property, at(key, make, instance[property], progress));
      }
      return withoutBlanks(instance);
    }

    return (json, progress) => {
      if (!isRecord(json)) return json;
      if (Object.prototype.isPrototypeOf.call(Class.prototype, json)) return complete(json, progress);
      const instance = instantiate(Class);
      for (const key of cleared) Reflect.deleteProperty(instance, key);
      for (const { key, property, always, makeFrom, make } of steps) {
        const given = Object.hasOwn(json, key) ? json[key] : undefined;
        if (given === undefined && !always) continue;
        const value = at(key, makeFrom ? makeFrom(json) : make, given, progress);
        if (value !== undefined) instance[property] = value;
      }
      if (!additionalProperties) return withoutBlanks(instance);
      for (const key of Object.keys(json)) {
        if (!fields?.has(key) && !(key in instance)) instance[key] = at(key, rest, json[key], progress);
      }
      return withoutBlanks(instance);
    };
  }

  function compile(node: ResolvedClass | boolean | undefined, kept: readonly string[] = []): Make | undefined {
    if (typeof node !== 'object') return undefined;
    if (node.$ref !== undefined) return forRef(node.$ref);
    if (node.instanceOf === Date) return makeDate;
    if (node.type === 'string' && node.instanceOf) return fromText(node.instanceOf);
    if (node.fields && node.instanceOf) return forClass(node, node.instanceOf);
    const branches = node.anyOf ?? node.oneOf;
    if (branches) return forUnion(branches);
    return (node.prefixItems ?? node.items) ? forArray(node) : forObject(node, kept);
  }

  return compile(root, injected);
}
