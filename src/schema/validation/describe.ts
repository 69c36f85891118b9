import type { Json, JsonSchema, JsonType } from '../../core/json.js';
import { clip } from '../../core/text.js';
import { typesOf, valuesOf } from '../subschemas.js';

const MAX_CHOICES_SHOWN = 30;

const TYPE_NAMES: Record<JsonType, string> = {
  null: 'null',
  boolean: 'a boolean',
  integer: 'an integer',
  number: 'a number',
  string: 'a string',
  array: 'an array',
  object: 'an object',
};

export function list(items: readonly string[]): string {
  const more = items.length - MAX_CHOICES_SHOWN;
  return items.slice(0, MAX_CHOICES_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** What a schema expects, as in "must be …". */
export function describeExpected(schema: JsonSchema): string {
  const choices = valuesOf(schema)?.map((choice) => JSON.stringify(choice));
  if (choices) return choices.length === 1 ? list(choices) : `one of ${list(choices)}`;
  const branches = schema.anyOf ?? schema.oneOf;
  const options = schema.type ? typesOf(schema).map((type) => TYPE_NAMES[type]) : branches?.map(describeExpected);
  return options ? [...new Set(options)].join(' or ') : 'a value';
}

export function mismatch(schema: JsonSchema, value: Json): string {
  const isContainer = typeof value === 'object' && value !== null;
  const got = isContainer ? TYPE_NAMES[Array.isArray(value) ? 'array' : 'object'] : clip(JSON.stringify(value));
  return `must be ${describeExpected(schema)}, not ${got}`;
}
