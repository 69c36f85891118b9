import type { JsonSchema } from '../../core/json.js';
import { mapSubschemas, mapValues } from '../../core/map-subschemas.js';
import { memoise } from '../memoise.js';
import { toPortableSchema } from './portable.js';
import { keepKeywords, withSentences } from '../prose.js';
import { unionOf } from '../subschemas.js';

const KEYWORDS = new Set([
  ...['$defs', '$ref', 'type', 'format', 'anyOf', 'oneOf', 'minimum', 'maximum'],
  ...['items', 'prefixItems', 'minItems', 'maxItems', 'properties', 'additionalProperties', 'required'],
]);

const isEnumerable = (value: unknown) => typeof value === 'string' || typeof value === 'number';

function takes(keyword: string, value: unknown): boolean {
  return keyword === 'enum' ? (value as unknown[]).every(isEnumerable) : KEYWORDS.has(keyword);
}

/** Gemini unrolls a cycle a few times and then leaves the field out, so no required field may close one. */
function breakCycles(node: JsonSchema, insideDefinition: boolean): JsonSchema {
  const { properties, required } = node;
  if (!properties || !required) return node;
  const reference = insideDefinition ? '"$ref":"' : '"$ref":"#"';
  const cyclic = required.filter((name) => JSON.stringify(properties[name] ?? {}).includes(reference));
  return {
    ...node,
    properties: mapValues(properties, (field, name) =>
      cyclic.includes(name) ? bareRef(withSentences(field, ['Required.'])) : field,
    ),
    required: required.filter((name) => !cyclic.includes(name)),
  };
}

function bareRef(node: JsonSchema): JsonSchema {
  const { $ref, ...siblings } = node;
  return $ref === undefined ? node : unionOf([{ $ref }], siblings);
}

function convert(schema: JsonSchema, insideDefinition: boolean): JsonSchema {
  const { const: fixed, ...others } = schema;
  const { $defs, ...node } = keepKeywords(isEnumerable(fixed) ? { ...others, enum: [fixed] } : schema, takes);
  const converted = mapSubschemas(node, (child) => convert(child, insideDefinition));
  const result = bareRef(breakCycles(converted, insideDefinition));
  return $defs ? { ...result, $defs: mapValues($defs, (definition) => convert(definition, true)) } : result;
}

/** The schema in the keywords that Gemini reads in `parametersJsonSchema`. */
export const toGeminiSchema = memoise((schema: JsonSchema) => convert(toPortableSchema(schema), false));
