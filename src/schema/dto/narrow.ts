import type { JsonSchema, JsonType } from '../../core/json.js';
import { inProse, withSentences } from '../prose.js';
import type { TypeSchema } from '../signature.js';
import { typesOf, unionOf, valuesOf } from '../subschemas.js';

/** Nothing is known of it: `unknown` in source, or a field that only metadata describes. */
export const isUntyped = (node: TypeSchema) =>
  (node.type ?? node.anyOf ?? node.$ref ?? node.instanceOf ?? valuesOf(node)) === undefined;

/** Whether it, or a branch of it, holds elements that `each` and `@Type` speak of. */
export const isCollection = (node: TypeSchema): boolean =>
  node.anyOf?.some(isCollection) ?? (typesOf(node).includes('array') || node.instanceOf === Map);

function commonTypes(node: JsonSchema, shape: JsonSchema): JsonType[] {
  const offered = node.$ref === undefined ? typesOf(node) : ['object' as const, 'array' as const];
  const demanded = typesOf(shape);
  const isNumeric = (type: JsonType) => type === 'number' || type === 'integer';
  return offered.flatMap((type) => {
    if (type === 'null' || demanded.includes(type)) return [type];
    return isNumeric(type) && demanded.some(isNumeric) ? ['integer' as const] : [];
  });
}

/** Applies a change to each branch of a union, and drops those that it gives nothing for. `null` is left as it is. */
export function mapBranches(
  node: TypeSchema,
  change: (branch: TypeSchema) => TypeSchema | undefined,
): TypeSchema | undefined {
  const { anyOf, ...others } = node;
  if (!anyOf) return change(node);
  const branches = anyOf.flatMap<TypeSchema>((branch) =>
    branch.type === 'null' ? branch : (mapBranches(branch, change) ?? []),
  );
  return branches.some(({ type }) => type !== 'null') ? unionOf(branches, others) : undefined;
}

/** The part of a type that also has the given shape, if there is any. Whether it takes `null` is left alone. */
export function narrow(node: TypeSchema, shape: TypeSchema): TypeSchema | undefined {
  return mapBranches(node, (branch) => {
    if (isUntyped(branch)) return { ...shape, ...branch };
    if (shape.instanceOf === Date && branch.instanceOf !== Date) return undefined;
    const [type, ...more] = commonTypes(branch, shape);
    if (type === undefined || (type === 'null' && more.length === 0)) return undefined;
    if (branch.$ref !== undefined) return branch;
    const narrowed = { ...branch, type: more.length > 0 ? [type, ...more] : type };
    const listed = valuesOf(branch);
    const allowed = shape.enum;
    if (!allowed) return narrowed;
    const values = listed?.filter((value) => value === null || allowed.includes(value));
    if (values?.length === 0) return undefined;
    if (branch.const !== undefined) return narrowed;
    return {
      ...narrowed,
      enum: values ?? (typesOf(narrowed).includes('null') ? [...new Set([...allowed, null])] : allowed),
    };
  });
}

/** Which type each limit speaks of. The rest are for numbers. */
const SUBJECTS: [RegExp, JsonType[]][] = [
  [/Length$|^pattern$|^format$/, ['string']],
  [/Items$/, ['array']],
  [/Properties$/, ['object']],
  [/./, ['number', 'integer']],
];

function addLimit(node: TypeSchema, keyword: string, value: unknown): TypeSchema {
  const subjects = SUBJECTS.find(([pattern]) => pattern.test(keyword))?.[1];
  if (!typesOf(node).some((type) => subjects?.includes(type))) return node;
  if (keyword === 'minLength' && value === 1 && (node.format ?? valuesOf(node))) return node;
  const existing = node[keyword];
  if (existing === undefined || existing === value) return { ...node, [keyword]: value };
  const tighter = /^min|Minimum$/.test(keyword) ? Math.max : /^max|Maximum$/.test(keyword) ? Math.min : undefined;
  if (tighter) return { ...node, [keyword]: tighter(existing as number, value as number) };
  return withSentences(node, [inProse({ [keyword]: value }).description]);
}

/** Adds limits to the branches that they speak of. Of two bounds the tighter stays; a second pattern is put in words. */
export function addLimits(node: TypeSchema, limits: JsonSchema): TypeSchema {
  const add = (branch: TypeSchema) =>
    Object.entries(limits).reduce((limited, [keyword, value]) => addLimit(limited, keyword, value), branch);
  return mapBranches(node, add) ?? node;
}

/** Applies a change to the elements of a collection, or to the value itself when it is not one, as `each` does. */
export function mapElements(
  node: TypeSchema,
  change: (element: TypeSchema) => TypeSchema | undefined,
): TypeSchema | undefined {
  return mapBranches(node, (branch) => {
    if (branch.prefixItems) return { ...branch, prefixItems: branch.prefixItems.map((item) => change(item) ?? item) };
    const key = branch.instanceOf === Map ? 'additionalProperties' : typesOf(branch).includes('array') && 'items';
    if (!key) return change(branch);
    const element = change((branch[key] ?? {}) as TypeSchema);
    return element && { ...branch, [key]: element };
  });
}
