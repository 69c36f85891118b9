import { isRecord } from '../core/json.js';
import type { JsonSchema, ToolSuccess } from '../index.js';
import { jsonIn } from '../registry/index.js';
import { mapSubschemas } from '../schema/index.js';
import type { ServerSdk } from './sdk.js';

/**
 * Clients fail a call whose structured content is missing or does not match the schema. A result that was cut to size,
 * or that belies its return type, has still happened, so every schema admits this field in place of the others.
 */
export const TEXT_FIELD = '_text';

const TEXT_SCHEMA: JsonSchema = {
  type: 'string',
  description: 'The result as text, in place of the other fields, when it is too long or does not fit them.',
};

export interface StructuredOutput {
  schema: JsonSchema;
  of(result: ToolSuccess): Record<string, unknown>;
}

/** A draft-07 validator, as in older clients, would apply `items` to a tuple's fixed positions too. */
function withOpenTuples(schema: JsonSchema): JsonSchema {
  const node = mapSubschemas(schema, withOpenTuples);
  if (node.prefixItems) delete node.items;
  return node;
}

function orText({ type, description, properties, additionalProperties, patternProperties, ...rest }: JsonSchema) {
  const { $defs, ...demands } = rest;
  return {
    type,
    description,
    properties: { ...properties, [TEXT_FIELD]: TEXT_SCHEMA },
    patternProperties,
    additionalProperties,
    anyOf: [demands, { required: [TEXT_FIELD] }],
    $defs,
  };
}

/** Clients before 2026-07-28 take only objects, and the official servers give them anything else as `result`. */
function asResult({ $defs, ...result }: JsonSchema): JsonSchema {
  return { type: 'object', properties: { result }, required: ['result'], $defs };
}

function create(sdk: ServerSdk, declared: JsonSchema): StructuredOutput {
  const isObject = declared.type === 'object';
  const whole = withOpenTuples(orText(isObject ? declared : asResult(declared)));
  const schema = Object.fromEntries(Object.entries(whole).filter(([, value]) => value !== undefined));
  // The validator that clients use, so that both reach the same verdict.
  let check: ReturnType<ServerSdk['fromJsonSchema']> | undefined;
  return {
    schema,
    of(result) {
      try {
        // The text, and not the whole data, so that a client gets no more than the result's limit.
        const json = jsonIn(result);
        const content = isObject ? json : { result: json };
        check ??= sdk.fromJsonSchema(schema);
        if (isRecord(content) && 'value' in check['~standard'].validate(content)) return content;
      } catch {
        // Not JSON: cut to size, or no value at all.
      }
      return { [TEXT_FIELD]: result.text };
    },
  };
}

const hasStructure = (schema: JsonSchema): boolean =>
  schema.$ref !== undefined ||
  [schema.type].flat().some((type) => type === 'object' || type === 'array') ||
  (schema.anyOf ?? schema.oneOf ?? schema.allOf ?? []).some(hasStructure);

const bySchema = new WeakMap<JsonSchema, StructuredOutput | undefined>();
/** The validator keeps all it compiles, so tools made anew for each request must share one. */
const byText = new Map<string, StructuredOutput>();

/** Nothing for a string or number, whose text says it all. */
export function structuredOutput(sdk: ServerSdk, declared: JsonSchema | undefined): StructuredOutput | undefined {
  if (!declared) return undefined;
  if (!bySchema.has(declared)) {
    const text = JSON.stringify(declared);
    if (hasStructure(declared) && !byText.has(text)) byText.set(text, create(sdk, declared));
    bySchema.set(declared, byText.get(text));
  }
  return bySchema.get(declared);
}
