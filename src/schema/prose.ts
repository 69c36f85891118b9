import type { JsonSchema } from '../core/json.js';

/** How a keyword reads in a description, given its value as JSON. */
const SENTENCES: Record<string, (value: string) => string> = {
  default: (value) => `Default: ${value}.`,
  examples: (list) => `Examples: ${list.slice(1, -1)}.`,
  const: (value) => `Must be ${value}.`,
  enum: (list) => `One of ${list.slice(1, -1)}.`,
  minLength: (count) => (count === '1' ? 'Not empty.' : `At least ${count} characters.`),
  maxLength: (count) => `At most ${count} characters.`,
  minimum: (limit) => `At least ${limit}.`,
  maximum: (limit) => `At most ${limit}.`,
  exclusiveMinimum: (limit) => `Greater than ${limit}.`,
  exclusiveMaximum: (limit) => `Less than ${limit}.`,
  multipleOf: (step) => `A multiple of ${step}.`,
  uniqueItems: () => 'No duplicates.',
  minProperties: (count) => `At least ${count} of its fields must be given.`,
  maxProperties: (count) => `At most ${count} of its fields may be given.`,
  deprecated: () => 'Deprecated.',
};

/** Keywords that tell a model nothing about what to send. */
const SILENT = /^(\$|x-|title$|readOnly$|writeOnly$|discriminator$)/;

function sentenceFor(keyword: string, value: unknown): string | undefined {
  if (value === undefined || SILENT.test(keyword)) return undefined;
  if (value === false && (keyword === 'uniqueItems' || keyword === 'deprecated')) return undefined;
  if (keyword === 'format') return `Format: ${value as string}.`;
  if (keyword === 'pattern') return `Must match /${value as string}/.`;
  const json = JSON.stringify(value);
  return Object.hasOwn(SENTENCES, keyword) ? SENTENCES[keyword]?.(json) : `Must satisfy {"${keyword}":${json}}.`;
}

/** Appends sentences to a schema's description. */
export function withSentences<S extends JsonSchema>(schema: S, sentences: readonly (string | undefined)[]): S {
  const added = sentences.filter(Boolean).join(' ');
  if (!added) return schema;
  const own = schema.description?.trim().replace(/(?<![.!?。])$/, '.');
  return { ...schema, description: own && own !== '.' ? `${own} ${added}` : added };
}

/** Keeps the keywords that a provider takes, and says the others in the description. */
export function keepKeywords(schema: JsonSchema, takes: (keyword: string, value: unknown) => boolean): JsonSchema {
  const kept: JsonSchema = {};
  const sentences: (string | undefined)[] = [];
  for (const [keyword, value] of Object.entries(schema)) {
    if (value !== undefined && (keyword === 'description' || takes(keyword, value))) kept[keyword] = value;
    else sentences.push(sentenceFor(keyword, value));
  }
  return withSentences(kept, sentences);
}

/** Says every keyword in the description. */
export function inProse(schema: JsonSchema): JsonSchema {
  return keepKeywords(schema, () => false);
}
