import { isRecord, type JsonSchema } from '../../../src/core/json.js';
import { mapSubschemas, mapValues } from '../../../src/core/map-subschemas.js';
import { branchesOf, fieldOf, fittingBranches, itemOf } from '../../../src/schema/branches.js';
import { typesOf, valuesOf } from '../../../src/schema/subschemas.js';

const DIGITS = '[1-9]\\d{15,19}$';
const LONG = new RegExp(`^-?${DIGITS}`);

const isNumeric = (node: JsonSchema) => typesOf(node).some((type) => type === 'integer' || type === 'number');
const isText = (node: JsonSchema) => typesOf(node).includes('string');

/** Lets integers past 2^53 be given as results give them, in strings: where `format` is 64 bits, or `anywhere` they fit. */
export function withLongIntegers(schema: JsonSchema, anywhere: boolean): JsonSchema {
  const node = mapSubschemas(schema, (child) => withLongIntegers(child, anywhere));
  const { format = '', minimum, maximum, exclusiveMinimum, exclusiveMaximum } = node;
  const fits = format.endsWith('int64') || (anywhere && !format);
  const isBounded = Number(maximum ?? exclusiveMaximum) <= Number.MAX_SAFE_INTEGER;
  if (!fits || isBounded || !isNumeric(node) || isText(node) || valuesOf(node)) return node;
  const sign = Number(minimum ?? exclusiveMinimum) >= Number.MIN_SAFE_INTEGER ? '' : '-?';
  const { description, ...number } = node;
  return { ...(description && { description }), anyOf: [number, { type: 'string', pattern: `^${sign}${DIGITS}` }] };
}

export const hasLongInteger = (value: unknown): boolean =>
  typeof value === 'string'
    ? LONG.test(value)
    : typeof value === 'object' && Object.values(value ?? {}).some(hasLongInteger);

/** Makes a bigint of each such string that stands for a number. */
export function withBigints(value: unknown, root: JsonSchema, schemas = [root]): unknown {
  if (!hasLongInteger(value)) return value;
  const branches = [...new Set(schemas)].flatMap((schema) => branchesOf(schema, root));
  const below = (item: unknown, from: JsonSchema[], step: (branch: JsonSchema) => JsonSchema[]) =>
    withBigints(item, root, from.flatMap(step));
  if (Array.isArray(value)) return value.map((item, index) => below(item, branches, (it) => itemOf(it, index)));
  if (!isRecord(value)) return branches.some(isNumeric) && !branches.some(isText) ? BigInt(value as string) : value;
  const fitting = fittingBranches(branches, value);
  return mapValues(value, (item, key) => below(item, fitting, (it) => fieldOf(it, key)));
}
