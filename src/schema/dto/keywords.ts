import type { Json, JsonSchema } from '../../core/json.js';
import type { TypeSchema } from '../signature.js';
import { typeOfValues } from '../subschemas.js';
import type { Rule } from './rules.js';

/** What a built-in rule means in JSON Schema. */
export interface Meaning {
  /** The type that it demands. */
  shape?: TypeSchema;
  /** Its limits as keywords. Without these, the rule is put in words. */
  limits?: JsonSchema;
  /** What the keywords leave unsaid, or words of our own where class-validator's message would not do. */
  sentence?: string;
  /** It passes `null` and `undefined`. */
  lenient?: true;
}

const STRING: TypeSchema = { type: 'string' };
const NUMBER: TypeSchema = { type: 'number' };
const ARRAY: TypeSchema = { type: 'array' };
export const DATE: TypeSchema = { type: 'string', format: 'date-time', instanceOf: Date };

const isScalar = (value: unknown): value is Json =>
  value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);

function oneOf(values: unknown): Meaning {
  if (!Array.isArray(values) || values.length === 0 || !values.every(isScalar)) return {};
  return { shape: { type: typeOfValues(values), enum: [...new Set(values)] }, limits: {}, ...nullAmong(values) };
}

const nullAmong = (values: unknown[]) => values.includes(null) && { lenient: true as const };

/** A numeric enum also maps its values back to their names. */
function enumValues(entity: Record<string, unknown>): unknown[] {
  const isReverse = ([key, value]: [string, unknown]) => typeof value === 'string' && entity[value] === Number(key);
  return Object.entries(entity).flatMap((entry) => (isReverse(entry) ? [] : [entry[1]]));
}

function matches(source: RegExp | string, modifiers = ''): Meaning {
  const regex = typeof source === 'string' ? new RegExp(source, modifiers) : source;
  try {
    // A JSON Schema pattern has no flags, and is read in Unicode mode.
    const plain = /^[gu]*$/.test(regex.flags) && new RegExp(regex.source, 'u');
    if (plain) return { shape: STRING, limits: { pattern: regex.source } };
  } catch {
    // Not valid in Unicode mode, so it is put in words.
  }
  return { shape: STRING, sentence: `Must match ${String(regex)}.` };
}

const limit = (shape: TypeSchema, limits: JsonSchema): Meaning => ({ shape, limits });
const bound = (keyword: string, value: number) => (Number.isFinite(value) ? { [keyword]: value } : {});
/** A limit given as a function moves, and a description must not. */
const dateBound = (side: 'earlier' | 'later', date: Date | (() => Date)): Meaning => ({
  shape: DATE,
  sentence: `No ${side} than ${typeof date === 'function' ? 'a limit set at the time of the call' : date.toISOString()}.`,
});

/** By name in lower case, since class-validator's spelling varies. Its other rules are all for text. */
const MEANINGS: Record<string, (...constraints: never[]) => Meaning> = {
  isdefined: () => ({ limits: {} }),
  isnotempty: () => ({ limits: { minLength: 1 } }),
  isempty: () => ({ lenient: true }),
  equals: (value: unknown) => ({ ...oneOf([value]), ...(value === undefined && { lenient: true }) }),
  notequals: () => ({ lenient: true }),
  isin: oneOf,
  isnotin: () => ({ lenient: true }),
  isenum: (entity: Record<string, unknown>) => oneOf(enumValues(entity)),
  isboolean: () => limit({ type: 'boolean' }, {}),

  isnumber: ({ maxDecimalPlaces }: { maxDecimalPlaces?: number } = {}) =>
    maxDecimalPlaces === undefined
      ? limit(NUMBER, {})
      : { shape: NUMBER, sentence: `At most ${maxDecimalPlaces} decimal places.` },
  isint: () => limit({ type: 'integer' }, {}),
  min: (minimum: number) => limit(NUMBER, bound('minimum', minimum)),
  max: (maximum: number) => limit(NUMBER, bound('maximum', maximum)),
  ispositive: () => limit(NUMBER, { exclusiveMinimum: 0 }),
  isnegative: () => limit(NUMBER, { exclusiveMaximum: 0 }),
  isdivisibleby: (step: number) =>
    Number.isInteger(step) && step > 0 ? limit(NUMBER, { multipleOf: step }) : { shape: NUMBER },
  islatitude: () => ({ sentence: 'A latitude, from -90 to 90.' }),
  islongitude: () => ({ sentence: 'A longitude, from -180 to 180.' }),

  isstring: () => limit(STRING, {}),
  minlength: (minLength: number) => limit(STRING, { minLength }),
  maxlength: (maxLength: number) => limit(STRING, bound('maxLength', maxLength)),
  islength: (minLength: number, maxLength: number) => limit(STRING, { minLength, ...bound('maxLength', maxLength) }),
  matches,
  // Options may admit addresses that the format refuses.
  isemail: (options: object = {}) =>
    Object.keys(options).length > 0 ? { shape: STRING } : limit(STRING, { format: 'email' }),
  isuuid: (version: unknown = 'all') =>
    version === 'all'
      ? limit(STRING, { format: 'uuid' })
      : { ...limit(STRING, { format: 'uuid' }), sentence: `UUID version: ${String(version)}.` },
  isip: (version: unknown) => (version ? limit(STRING, { format: `ipv${version as string}` }) : { shape: STRING }),
  isrfc3339: () => limit(STRING, { format: 'date-time' }),
  isdecimal: (options?: object) => ({
    shape: STRING,
    sentence: `A decimal number${options ? ` (${JSON.stringify(options)})` : ''}.`,
  }),
  isstrongpassword: (options?: object) => ({
    shape: STRING,
    sentence: `A strong password: ${options ? JSON.stringify(options) : '8 or more characters, with both cases, a digit and a symbol'}.`,
  }),

  isdate: () => limit(DATE, {}),
  mindate: (date: Date | (() => Date)) => dateBound('earlier', date),
  maxdate: (date: Date | (() => Date)) => dateBound('later', date),

  isarray: () => limit(ARRAY, {}),
  arraynotempty: () => limit(ARRAY, { minItems: 1 }),
  arrayminsize: (minItems: number) => limit(ARRAY, { minItems }),
  arraymaxsize: (maxItems: number) => limit(ARRAY, bound('maxItems', maxItems)),
  arrayunique: () => limit(ARRAY, { uniqueItems: true }),
  arraycontains: () => ({ shape: ARRAY }),
  arraynotcontains: () => ({ shape: ARRAY }),

  isobject: () => limit({ type: 'object' }, {}),
  isnotemptyobject: () => limit({ type: 'object' }, { minProperties: 1 }),
  isinstance: () => ({ limits: {} }),
};

/** `undefined` for a custom rule. */
export function meaningOf({ name, builtIn, constraints = [] }: Rule): Meaning | undefined {
  const key = name.toLowerCase();
  if (!builtIn) return undefined;
  return MEANINGS[key]?.(...(constraints as never[])) ?? { shape: STRING };
}
