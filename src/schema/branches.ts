import { isRecord, type JsonSchema } from '../core/json.js';
import { resolveRef, typesOf, valuesOf } from './subschemas.js';

const CONDITIONAL = ['then', 'else', 'dependentSchemas', 'dependencies'];

function merge(a: JsonSchema, b: JsonSchema): JsonSchema {
  const properties = (a.properties ?? b.properties) && { ...a.properties, ...b.properties };
  return { ...a, ...b, properties, required: [...(a.required ?? []), ...(b.required ?? [])] };
}

/** The forms that a schema allows, each with no `$ref`, `allOf`, `anyOf` or `oneOf` at its top. */
export function branchesOf(schema: JsonSchema, root: JsonSchema, followed: readonly string[] = []): JsonSchema[] {
  const { $ref, allOf = [], anyOf = [], oneOf = [], ...own } = schema;
  if ($ref !== undefined) {
    const target = followed.includes($ref) ? undefined : resolveRef($ref, root);
    return target ? branchesOf(target, root, [...followed, $ref]) : [];
  }
  const flatten = (parts: JsonSchema[]) => parts.flatMap((part) => branchesOf(part, root, followed));
  const common = flatten(allOf).reduce(merge, own);
  const choices = flatten([...anyOf, ...oneOf]);
  return choices.length > 0 ? choices.map((choice) => merge(common, choice)) : [common];
}

const isUntyped = (branch: JsonSchema): boolean =>
  !(branch.type ?? branch.properties ?? branch.items ?? branch.prefixItems ?? valuesOf(branch));

export const mayBeObject = (branch: JsonSchema): boolean =>
  typesOf(branch).includes('object') || branch.properties !== undefined || isUntyped(branch);

export const mayBeArray = (branch: JsonSchema): boolean =>
  typesOf(branch).includes('array') || !!(branch.items ?? branch.prefixItems) || isUntyped(branch);

export const namesIn = ({ properties = {} }: JsonSchema): string[] => Object.keys(properties);

/** What an object's unnamed keys may hold. An object that names no field, and forbids none, may hold anything. */
export function otherValuesOf(branch: JsonSchema): JsonSchema[] {
  const { additionalProperties: others = namesIn(branch).length === 0, patternProperties } = branch;
  if (others === true || CONDITIONAL.some((keyword) => keyword in branch)) return [{}];
  return [others, ...Object.values(isRecord(patternProperties) ? patternProperties : {})].filter(isRecord);
}

export function fieldOf(branch: JsonSchema, key: string): JsonSchema[] {
  const { properties = {}, required } = branch;
  const named: unknown = Object.hasOwn(properties, key) ? properties[key] : undefined;
  if (named !== undefined) return named ? [isRecord(named) ? named : {}] : [];
  const others = otherValuesOf(branch);
  return others.length === 0 && required?.includes(key) ? [{}] : others;
}

export function itemOf({ prefixItems = [], items = {} }: JsonSchema, index: number): JsonSchema[] {
  const item: unknown = prefixItems[index] ?? items;
  return [isRecord(item) ? item : {}];
}

/** The branches that an object can be of, going by its tags and then by the fields that it has. */
export function fittingBranches(branches: JsonSchema[], object: Record<string, unknown>): JsonSchema[] {
  const hasTags = ({ properties = {}, required = [] }: JsonSchema) =>
    required.every((key) => valuesOf(properties[key] ?? {})?.some((tag) => tag === object[key]) ?? true);
  const hasFields = ({ required = [] }: JsonSchema) => required.every((key) => object[key] !== undefined);
  return [hasTags, hasFields].reduce((left, test) => (left.some(test) ? left.filter(test) : left), branches);
}
