import type { Json, JsonObject, JsonSchema } from '../../core/json.js';
import { fingerprint } from '../fingerprint.js';
import { formatTest } from './formats.js';
import { patternTest } from './patterns.js';
import type { Check } from './walk.js';

type Rule<T> = readonly [holds: (value: T) => boolean, message: string];
type Rules<T> = Record<string, (limit: never) => Rule<T>>;

const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? '' : 's'}`;

/** JSON Schema counts code points. */
const lengthOf = (text: string): number => text.length - (text.match(/[\u{10000}-\u{10FFFF}]/gu)?.length ?? 0);

function isMultiple(value: number, step: number): boolean {
  // 19.99 / 0.01 is 1998.9999999999998.
  const steps = value / step;
  if (Number.isInteger(step)) return value % step === 0;
  return Math.abs(steps - Math.round(steps)) <= Math.abs(steps) * 4 * Number.EPSILON;
}

const FORMAT_EXAMPLES: Record<string, string> = {
  'date-time': ' with its time zone, such as 2030-01-31T09:30:00Z',
  date: ', such as 2030-01-31',
  time: ' with its time zone, such as 09:30:00Z',
  duration: ', such as P1DT12H',
  uri: ', such as https://example.com/page',
};

const NUMBER_RULES: Rules<number> = {
  minimum: (limit: number) => [(value) => value >= limit, `must be at least ${limit}`],
  maximum: (limit: number) => [(value) => value <= limit, `must be at most ${limit}`],
  exclusiveMinimum: (limit: number) => [(value) => value > limit, `must be greater than ${limit}`],
  exclusiveMaximum: (limit: number) => [(value) => value < limit, `must be less than ${limit}`],
  multipleOf: (step: number) => [(value) => isMultiple(value, step), `must be a multiple of ${step}`],
};

const STRING_RULES: Rules<string> = {
  minLength: (limit: number) => [
    (text) => text.length >= 2 * limit || lengthOf(text) >= limit,
    `must be at least ${count(limit, 'character')} long`,
  ],
  maxLength: (limit: number) => [
    (text) => text.length <= limit || lengthOf(text) <= limit,
    `must be at most ${count(limit, 'character')} long`,
  ],
  pattern: (pattern: string) => [patternTest(pattern), `must match the pattern ${pattern}`],
  format(format: string) {
    let test: ((text: string) => boolean) | undefined;
    return [(text) => (test ??= formatTest(format))(text), `must be a valid ${format}${FORMAT_EXAMPLES[format] ?? ''}`];
  },
};

const ARRAY_RULES: Rules<Json[]> = {
  minItems: (limit: number) => [(items) => items.length >= limit, `must have at least ${count(limit, 'item')}`],
  maxItems: (limit: number) => [(items) => items.length <= limit, `must have at most ${count(limit, 'item')}`],
  uniqueItems: (unique: boolean) => [
    (items) => !unique || new Set(items.map(fingerprint)).size === items.length,
    'must not repeat an item',
  ],
};

const OBJECT_RULES: Rules<JsonObject> = {
  minProperties: (limit: number) => [
    (o) => Object.keys(o).length >= limit,
    `must have at least ${count(limit, 'key')}`,
  ],
  maxProperties: (limit: number) => [(o) => Object.keys(o).length <= limit, `must have at most ${count(limit, 'key')}`],
};

const NON_NUMERIC_LIMITS: Record<string, string> = { pattern: 'string', format: 'string', uniqueItems: 'boolean' };

function limitsFrom<T extends Json>(table: Rules<T>): (schema: JsonSchema) => Check<T> | undefined {
  return (schema) => {
    const rules = Object.entries(table).flatMap(([keyword, toRule]) => {
      const limit = schema[keyword];
      if (limit === undefined) return [];
      const type = NON_NUMERIC_LIMITS[keyword] ?? 'number';
      if (typeof limit !== type) throw new Error(`${keyword} must be a ${type}, not ${JSON.stringify(limit)}`);
      return [toRule(limit as never)];
    });
    if (rules.length === 0) return undefined;
    return (value, walk) => {
      for (const rule of rules) if (!rule[0](value)) walk.fail(rule[1]);
      return value;
    };
  };
}

export const numberLimits = limitsFrom(NUMBER_RULES);
export const stringLimits = limitsFrom(STRING_RULES);
export const arrayLimits = limitsFrom(ARRAY_RULES);
export const objectLimits = limitsFrom(OBJECT_RULES);
