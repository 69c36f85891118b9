import { formatNames } from 'ajv-formats/dist/formats.js';
import type { JsonType } from '../core/json.js';
import type { OpenSchema } from '../schema/stored-signature.js';
import { Unrepresentable } from './compiler.js';
import { defaultAsNote } from './code-defaults.js';

export interface Comment {
  text?: string;
  tags: [name: string, value: string][];
}

interface Keyword {
  /** The type that it limits; none for one that suits any. */
  on?: JsonType;
  expects: string;
  /** The tag's value, or `undefined` if the text is not one. */
  read: (text: string) => unknown;
}

const json = (text: string): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
};
const where = (test: (value: unknown) => boolean) => (text: string) => (test(json(text)) ? json(text) : undefined);
const unquoted = (text: string) => /^(['`])([^]*)\1$/.exec(text)?.[2];
const formats: string[] = formatNames;

const bound: Keyword = { on: 'number', expects: 'a number', read: where(Number.isFinite) };
const count = (on: JsonType): Keyword => ({
  on,
  expects: 'a whole number',
  read: where((value) => Number.isInteger(value) && Number(value) >= 0),
});
const flag = (on: JsonType): Keyword => ({
  on,
  expects: 'no value',
  read: (text) => (text === '' || text === 'true' ? true : undefined),
});
const words: Keyword = { expects: 'text', read: (text) => text || undefined };

const KEYWORDS = new Map<string, Keyword>(
  Object.entries({
    integer: flag('number'),
    minimum: bound,
    maximum: bound,
    exclusiveMinimum: bound,
    exclusiveMaximum: bound,
    multipleOf: { ...bound, expects: 'a positive number', read: where((n) => typeof n === 'number' && n > 0) },
    minLength: count('string'),
    maxLength: count('string'),
    pattern: { on: 'string', expects: 'a regular expression without flags', read: readPattern },
    format: { on: 'string', expects: `one of ${formats.join(', ')}`, read: (text) => formats.find((f) => f === text) },
    minItems: count('array'),
    maxItems: count('array'),
    uniqueItems: flag('array'),
    minProperties: count('object'),
    maxProperties: count('object'),
    groups: { expects: 'the names of validation groups', read: (text) => text.match(/[^\s,]+/g) ?? undefined },
    title: words,
    description: words,
    default: { expects: 'a value', read: (text) => (text === 'null' ? null : (json(text) ?? unquoted(text) ?? text)) },
    examples: { expects: 'a JSON array', read: where(Array.isArray) },
  } satisfies Record<string, Keyword>),
);

function readPattern(text: string): string | undefined {
  if (!text || /^\/.*\/[gimsuy]+$/.test(text)) return undefined;
  const pattern = /^\/(.+)\/$/.exec(text)?.[1] ?? text;
  try {
    new RegExp(pattern, 'u');
    return pattern;
  } catch {
    return undefined;
  }
}

export function isKeywordTag(name: string): boolean {
  return KEYWORDS.has(name.replace(/^(TJS-)?(items\.)?/, '')) || /^(TJS-|items\.)type$/.test(name);
}

/** Adds a comment's description and keyword tags to a schema. */
export function annotate(schema: OpenSchema, comment: Comment | undefined): OpenSchema {
  let result = comment?.text ? { ...schema, description: comment.text } : schema;
  for (const [tag, text] of comment?.tags ?? []) {
    const plain = tag.replace(/^(TJS-)?(items\.)?/, '');
    const isInteger = plain === 'type' && text === 'integer';
    const name = isInteger ? 'integer' : plain;
    const keyword = KEYWORDS.get(name);
    if (!keyword) {
      if (tag.startsWith('TJS-')) throw new Unrepresentable(`@${tag} ${text} is not supported. Say it in the type.`);
      continue;
    }
    const value = isInteger || keyword.read(text);
    if (value === undefined) throw new Unrepresentable(`\`@${tag} ${text}\` is not valid. Give it ${keyword.expects}.`);
    // `@default the current user` tells of a value, and is not one.
    if (name === 'default' && value === text && /[\s(]|^undefined$/.test(text) && !result.enum?.includes(text)) {
      result = defaultAsNote({ ...result, default: text });
    } else if (name === 'default' && typeof value !== 'string' && text !== 'null' && result.type === 'string') {
      result = { ...result, default: text };
    } else if (!keyword.on) {
      result = { ...result, [name]: value };
    } else {
      const limited = limit(result, keyword.on, name, value, tag.includes('items.'));
      if (!limited) throw new Unrepresentable(`@${tag} limits a ${keyword.on}, and the type has none. Remove the tag.`);
      result = limited;
    }
  }
  return result;
}

/** Puts a keyword on the part of a schema that it can limit: the schema, its branches, or else a collection's values. */
function limit(schema: OpenSchema, on: JsonType, name: string, value: unknown, inside = false): OpenSchema | undefined {
  if (schema.anyOf) {
    const limited = schema.anyOf.map((branch) => limit(branch, on, name, value, inside));
    return limited.some(Boolean)
      ? { ...schema, anyOf: schema.anyOf.map((branch, i) => limited[i] ?? branch) }
      : undefined;
  }
  const types = [schema.type ?? []].flat();
  const suits = types.some((type) => type.replace('integer', 'number') === on);
  if ((suits || schema.$generic !== undefined || schema.$ref) && !inside) {
    if (name !== 'integer') return { ...schema, [name]: value };
    const whole = types.map((type) => (type === 'number' ? 'integer' : type));
    return { ...schema, type: whole.length > 1 ? whole : 'integer' };
  }
  const key = schema.items ? 'items' : 'additionalProperties';
  const values = typeof schema[key] === 'object' && limit(schema[key], on, name, value);
  return values ? { ...schema, [key]: values } : undefined;
}
