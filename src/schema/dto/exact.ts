import type { Constructor } from '../../core/json.js';
import type { TypeSchema } from '../signature.js';
import { typesOf } from '../subschemas.js';
import { isConditional } from './apply-rules.js';
import type { Field } from './fields.js';
import { initialValuesOf, instantiate } from './initial-values.js';
import { meaningOf } from './keywords.js';
import { loadedValidator } from './libraries.cjs';
import type { Rule } from './rules.js';

/** The rules whose keywords say all that they mean. A format, for one, is not the test that class-validator makes. */
const EXACT = new Set(
  `isDefined isNotEmpty equals isIn isEnum isBoolean isNumber isInt min max isPositive isNegative isString minLength
  maxLength isLength matches isDate isArray arrayNotEmpty arrayMinSize arrayMaxSize isObject`.split(/\s+/),
);

/** These read an emoji as one character in a schema's pattern, and as two in an expression without the `u` flag. */
const DEPENDS_ON_UNICODE = /(?<!\\)(\\\\)*\.|\[\^|\\[DPSWpu]|[^\0-\uD7FF]/;

function isStated(rule: Rule, schema: TypeSchema): boolean {
  const { limits, lenient } = meaningOf(rule) ?? {};
  if (!limits || lenient || rule.validateIf || !EXACT.has(rule.name)) return false;
  const target: TypeSchema = (rule.each && schema.items) || schema;
  if (target.type === undefined || schema.prefixItems || schema.instanceOf === Set || schema.instanceOf === Map)
    return false;
  if (limits.pattern !== undefined)
    return limits.pattern === target.pattern && !DEPENDS_ON_UNICODE.test(limits.pattern);
  return !limits.minLength || target.minLength !== undefined || !typesOf(target).includes('string');
}

/**
 * Whether JSON that fits the schema makes an instance that class-validator would pass, so that it need not be asked.
 *
 * @param shown The schemas of the fields that the JSON has.
 */
export function isExact(Class: Constructor, fields: Field[], shown: Map<Field, TypeSchema>): boolean {
  if (fields.some(({ transformed }) => transformed)) return false;
  const { values, defaults } = initialValuesOf(Class);
  const checked = fields.filter(({ rules, nested }) => rules.length > 0 || nested);
  const isSaid = (field: Field) => {
    const { property, rules } = field;
    const schema = shown.get(field);
    const varies = property in Class.prototype || (values[property] !== undefined && !defaults.has(property));
    return schema !== undefined && !varies && !isConditional(field) && rules.every((rule) => isStated(rule, schema));
  };
  if (!checked.every(isSaid)) return false;
  if (!checked.some(({ property }) => defaults.has(property))) return true;
  const faults = loadedValidator()?.validateSync(instantiate(Class)) ?? [];
  return !faults.some(({ property }) => defaults.has(property));
}
