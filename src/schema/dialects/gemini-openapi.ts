// Before version 4, `@ai-sdk/google` converts schemas to OpenAPI: it drops most keywords, and throws on a mixed enum.
import type { JsonSchema, JsonType } from '../../core/json.js';
import { mapSubschemas } from '../../core/map-subschemas.js';
import { memoise } from '../memoise.js';
import { keepKeywords, withSentences } from '../prose.js';
import { distinct, typeOfValues, typesOf, unionOf } from '../subschemas.js';
import { toGeminiSchema } from './gemini.js';

const KEYWORDS = new Set(['$defs', '$ref', 'type', 'anyOf', 'oneOf', 'items', 'properties', 'required']);
const OF_TYPE: Partial<Record<JsonType, string[]>> = { array: ['items'], object: ['properties', 'required'] };
/** The conversion follows only references into `$defs`. */
const ROOT = '__root';

function takes(keyword: string, value: unknown): boolean {
  if (keyword === 'enum') return (value as unknown[]).every((member) => typeof member === 'string');
  if (keyword === 'format') return value === 'date-time';
  return KEYWORDS.has(keyword) || (keyword === 'additionalProperties' && value === false);
}

/** The conversion splits several types into a union, and would leave an array's `items` outside its branch. */
function splitTypes(node: JsonSchema): JsonSchema {
  const types = typesOf(node);
  if (types.filter((type) => type !== 'null').length < 2) return node;
  const pick = (keywords: string[] = []) =>
    Object.fromEntries(Object.entries(node).filter(([key]) => keywords.includes(key)));
  return { anyOf: types.map((type) => ({ type, ...pick(OF_TYPE[type]) })), ...pick(['description', '$defs']) };
}

/** The conversion merges `X | null` into one schema, in which the description of `X` replaces that of the union. */
function describeInside(node: JsonSchema): JsonSchema {
  const [only, ...others] = node.anyOf?.filter(({ type }) => type !== 'null') ?? [];
  if (!node.description || !only?.description || others.length > 0) return node;
  const { description } = withSentences({ description: node.description }, [only.description]);
  return { ...node, anyOf: node.anyOf?.map((branch) => (branch === only ? { ...only, description } : branch)) };
}

function convert(schema: JsonSchema): JsonSchema {
  const node = { ...schema };
  if (node.enum) node.type ??= typeOfValues(node.enum);
  if (node.$ref === '#') node.$ref = `#/$defs/${ROOT}`;
  if (node.prefixItems) node.items = unionOf(distinct(node.prefixItems));
  return describeInside(splitTypes(mapSubschemas(keepKeywords(node, takes), convert)));
}

/** The schema in the keywords that survive that conversion, with the others said in descriptions. */
export const toGeminiOpenApiSchema = memoise((schema: JsonSchema): JsonSchema => {
  const gemini = toGeminiSchema(schema);
  const { $defs, ...root } = convert(gemini);
  const refersToRoot = JSON.stringify(gemini).includes('"$ref":"#"');
  return { ...root, ...(($defs ?? refersToRoot) && { $defs: { ...$defs, ...(refersToRoot && { [ROOT]: root }) } }) };
});
