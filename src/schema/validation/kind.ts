import { isRecord, type Json, type JsonSchema, type JsonType } from '../../core/json.js';
import { fingerprint } from '../fingerprint.js';
import { isRoundedInteger, parseJson } from '../parse-json.js';
import { typesOf, valuesOf } from '../subschemas.js';
import type { Walk } from './walk.js';

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

const IS_TYPE: Record<JsonType, (value: Json) => boolean> = {
  null: (value) => value === null,
  boolean: (value) => typeof value === 'boolean',
  integer: Number.isInteger,
  number: Number.isFinite,
  string: (value) => typeof value === 'string',
  array: Array.isArray,
  object: isRecord,
};

/** Tests the `type`, `enum` and `const` of a schema. */
export function kindTest(schema: JsonSchema): (value: Json) => boolean {
  const tests = typesOf(schema).map((type) => {
    if (!Object.hasOwn(IS_TYPE, type)) throw new Error(`"${type}" is not a JSON Schema type`);
    return IS_TYPE[type];
  });
  const onlyTest = tests.length === 1 ? tests[0] : undefined;
  const hasType = onlyTest ?? ((value: Json) => tests.length === 0 || tests.some((test) => test(value)));
  const choices = valuesOf(schema);
  if (!choices) return hasType;
  const scalars = new Set(choices);
  const containers = new Set(choices.filter((choice) => typeof choice === 'object').map(fingerprint));
  return (value) =>
    hasType(value) && (typeof value === 'object' ? containers.has(fingerprint(value)) : scalars.has(value));
}

/** The one choice that `text` spells in another letter case. */
export function choiceInAnyCase(text: string, choices: readonly Json[]): Json | undefined {
  const lower = text.toLowerCase();
  const matches = choices.filter((choice) => typeof choice === 'string' && choice.toLowerCase() === lower);
  return matches.length === 1 ? matches[0] : undefined;
}

/** What a model that sent `text` in the wrong form can only have meant, if anything. */
export function meaningOf(text: string, schema: JsonSchema, walk: Walk): Json | undefined {
  const choice = choiceInAnyCase(text, valuesOf(schema) ?? []);
  if (choice !== undefined) return choice;
  const trimmed = text.trim();
  if (/^(true|false)$/i.test(trimmed)) return trimmed.toLowerCase() === 'true';
  if (JSON_NUMBER.test(trimmed)) return isRoundedInteger(trimmed) ? undefined : Number(trimmed);
  if (!/^[[{]/.test(trimmed)) return undefined;
  const parsed = parseJson(trimmed, walk.path.length);
  return parsed.issues ? undefined : parsed.value;
}
