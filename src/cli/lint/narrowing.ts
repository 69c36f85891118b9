import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../../core/json.js';
import type { JsonSchema } from '../../index.js';

export interface Side {
  root: JsonSchema;
  /** In OpenAI's strict form, where an optional field is written as required and nullable. */
  isStrict?: boolean;
}

export type Narrowing = { path: string } & (
  | { kind: 'unknown_field' | 'required_field' | 'closed' }
  | { kind: 'value'; what: string }
  | { kind: 'keyword'; keyword: string; from: unknown; to: unknown }
);

const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'minProperties'];
const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties'];
const DEMANDS = ['pattern', 'format', 'uniqueItems', 'allOf', 'not', 'if', 'then', 'else', 'contains', 'propertyNames'];
const TYPE_OF_KEYWORD: [RegExp, string[]][] = [
  [/imum$|^multipleOf/, ['number', 'integer']],
  [/Length$|^pattern|^format/, ['string']],
  [/Items$|^contains/, ['array']],
  [/Properties$|^propertyNames/, ['object']],
];

const typeOfValue = (value: unknown) => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);

/** A schema as a list of plain alternatives, each with one type or one value. */
function alternativesOf(schema: JsonSchema, root: JsonSchema, depth = 0): JsonSchema[] {
  const { $ref, anyOf, oneOf, enum: values, ...rest } = schema;
  const target = $ref === '#' ? root : root.$defs?.[decodeURIComponent($ref?.split('/').at(-1) ?? '')];
  const branches = $ref === undefined ? (anyOf ?? oneOf) : [target ?? {}];
  if (branches) return depth > 16 ? [] : branches.flatMap((it) => alternativesOf({ ...rest, ...it }, root, depth + 1));
  const listed = rest.const === undefined ? values : [rest.const];
  if (listed) return listed.map((value) => ({ type: typeOfValue(value), const: value }) as JsonSchema);
  return [rest.type].flat().flatMap<JsonSchema>((type) =>
    type === 'boolean'
      ? [
          { type, const: true },
          { type, const: false },
        ]
      : { ...rest, type },
  );
}

function canHold(wide: JsonSchema, narrow: JsonSchema): boolean {
  if (wide.type === undefined || (wide.type === 'null' && narrow.type === 'null')) return true;
  if (wide.const !== undefined) return isDeepStrictEqual(wide.const, narrow.const);
  const isWhole = narrow.type === 'integer' || Number.isInteger(narrow.const);
  return wide.type === narrow.type || (isWhole && (wide.type === 'number' || wide.type === 'integer'));
}

/** The value itself, or its length, when a schema lists one value; else the schema's own bound. */
function boundOf(schema: JsonSchema, keyword: string): number | undefined {
  if (schema.const === undefined) return typeof schema[keyword] === 'number' ? schema[keyword] : undefined;
  return typeof schema.const === 'string' ? schema.const.length : Number(schema.const);
}

function tighterKeywords(before: JsonSchema, after: JsonSchema): string[] {
  const isTighter = (keyword: string): boolean => {
    const [from, to] = [before[keyword], after[keyword]];
    const types = TYPE_OF_KEYWORD.find(([pattern]) => pattern.test(keyword))?.[1];
    if (to === undefined || to === false || (before.type && types?.includes(before.type as string) === false))
      return false;
    if (LOWER_BOUNDS.includes(keyword))
      return Number(to) > (boundOf(before, keyword) ?? (keyword.endsWith('imum') ? -Infinity : 0));
    if (UPPER_BOUNDS.includes(keyword)) return Number(to) < (boundOf(before, keyword) ?? Infinity);
    if (keyword === 'multipleOf') return Number(before.const ?? from) % Number(to) !== 0;
    if (keyword === 'pattern' && typeof before.const === 'string')
      return !new RegExp(to as string, 'u').test(before.const);
    return !isDeepStrictEqual(from, to);
  };
  return [...LOWER_BOUNDS, ...UPPER_BOUNDS, ...DEMANDS, 'multipleOf'].filter(isTighter);
}

/** Lists the ways in which one schema refuses values that another accepts. */
export function findNarrowings(before: Side, after: Side): Narrowing[] {
  const compared = new Map<JsonSchema, Map<JsonSchema, Narrowing[]>>();
  const takesNull = (schema: JsonSchema, { root }: Side) =>
    alternativesOf(schema, root).some(({ type }) => type === 'null');
  const isRequired = (object: JsonSchema, name: string, side: Side) =>
    object.required?.includes(name) === true && !(side.isStrict && takesNull(object.properties?.[name] ?? {}, side));

  function compare(old: JsonSchema, current: JsonSchema, path: string, ignoreNull = false): Narrowing[] {
    const results = compared.get(old) ?? new Map<JsonSchema, Narrowing[]>();
    const known = results.get(current);
    if (known) return known;
    // A recursive type meets itself again, and is taken to fit until shown otherwise.
    compared.set(old, results.set(current, []));
    const choices = alternativesOf(current, after.root);
    const found = alternativesOf(old, before.root).flatMap((it): Narrowing[] => {
      if (ignoreNull && it.type === 'null') return [];
      const attempts = choices.filter((choice) => canHold(choice, it)).map((choice) => comparePlain(it, choice, path));
      const what = it.const === undefined ? String(it.type ?? 'any value') : JSON.stringify(it.const);
      return attempts.sort((a, b) => a.length - b.length)[0] ?? [{ kind: 'value', path, what }];
    });
    results.set(current, found);
    return found;
  }

  function comparePlain(old: JsonSchema, current: JsonSchema, path: string): Narrowing[] {
    const found = tighterKeywords(old, current).map((keyword): Narrowing => ({
      kind: 'keyword',
      path,
      keyword,
      from: old[keyword],
      to: current[keyword],
    }));
    if (old.type === 'object') found.push(...compareFields(old, current, path));
    const positions = Math.max(old.prefixItems?.length ?? 0, current.prefixItems?.length ?? 0);
    for (let index = 0; old.type === 'array' && index <= positions && index !== old.maxItems; index++) {
      const [from, to] = [old, current].map(({ prefixItems, items }) => prefixItems?.[index] ?? items ?? {});
      if (from && to) found.push(...compare(from, to, `${path}[${index < positions ? index : ''}]`));
    }
    return found;
  }

  function compareFields(old: JsonSchema, current: JsonSchema, parent: string): Narrowing[] {
    const [oldFields, fields] = [old, current].map(({ properties = {} }) => new Map(Object.entries(properties)));
    const others = current.additionalProperties ?? (fields?.size ? false : {});
    const found: Narrowing[] = [];
    for (const name of new Set([...(oldFields?.keys() ?? []), ...(current.required ?? [])])) {
      const path = parent ? `${parent}.${name}` : name;
      const from = oldFields?.get(name);
      const to = fields?.get(name) ?? (others === true ? {} : others);
      // The strict form cannot tell a nullable field from an optional one.
      const isAmbiguous = before.isStrict === true && from !== undefined && takesNull(from, before);
      const wasRequired = isRequired(old, name, before) || (isAmbiguous && to && takesNull(to, after));
      if (!wasRequired && isRequired(current, name, after)) found.push({ kind: 'required_field', path });
      if (from) found.push(...(to ? compare(from, to, path, isAmbiguous) : [{ kind: 'unknown_field', path } as const]));
      if (from?.default !== undefined && to && !isDeepStrictEqual(from.default, to.default)) {
        found.push({ kind: 'keyword', path, keyword: 'default', from: from.default, to: to.default });
      }
    }
    const oldOthers = old.additionalProperties ?? !oldFields?.size;
    if (oldOthers && !others) found.push({ kind: 'closed', path: parent });
    if (oldOthers && isRecord(others))
      found.push(...compare(oldOthers === true ? {} : oldOthers, others, `${parent}.*`));
    return found;
  }

  return compare(before.root, after.root, '');
}
