import type { JsonSchema } from '../../core/json.js';
import { mapSubschemas } from '../../core/map-subschemas.js';
import { toPortableSchema } from '../../schema/index.js';
import { memoise } from '../../schema/memoise.js';

/** Beyond this many optional fields or unions, Claude may refuse to compile a schema. */
const MAX_CHOICES = 10;

/**
 * Whether constrained decoding can hold the schema as it is. Providers close open objects and drop tuples, which
 * would force a wrong answer, and they refuse recursion.
 */
export const isPlainSchema = memoise((schema: JsonSchema): boolean => {
  let choices = 0;
  const count = (node: JsonSchema): JsonSchema => {
    const { type, properties, required = [], additionalProperties, anyOf = node.oneOf } = node;
    const isOpen = Boolean(additionalProperties) || ([type].flat().includes('object') && !properties);
    const isAnything = !(type ?? anyOf ?? node.enum ?? node.const);
    if (isOpen || isAnything || node.$ref || node.prefixItems || node.patternProperties) choices = Infinity;
    if (anyOf ?? Array.isArray(type)) choices++;
    choices += Object.keys(properties ?? {}).filter((name) => !required.includes(name)).length;
    return mapSubschemas(node, count);
  };
  count(toPortableSchema(schema));
  return choices <= MAX_CHOICES;
});

/** Many servers take a response format and ignore it, so the model is told as well. */
export const schemaInstruction = memoise(
  (schema: JsonSchema) => `Give your final answer as JSON alone, matching this schema:\n${JSON.stringify(schema)}`,
);
