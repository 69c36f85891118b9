import { type Json, type JsonSchema, isRecord } from '../../core/json.js';
import { mapValues } from '../../core/map-subschemas.js';
import { memoise } from '../memoise.js';
import { acceptsNull, orNull } from '../nullable.js';
import { inProse, keepKeywords } from '../prose.js';
import { exceededLimit } from './strict-limits.js';
import { inlineRef, distinct, resolveRef, typeOfValues, unionOf, valuesOf } from '../subschemas.js';

const KEYWORDS = new Set([
  ...['type', 'enum', 'const', 'anyOf', '$ref', 'properties', 'required', 'additionalProperties'],
  ...['items', 'minItems', 'maxItems', 'minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
]);
const FORMATS = new Set(['date-time', 'time', 'date', 'duration', 'email', 'hostname', 'ipv4', 'ipv6', 'uuid']);
/** Lookaround, named groups, back-references, word boundaries and Unicode escapes. */
const ADVANCED_REGEX = /\(\?[=!<]|\\[1-9kbBpP]|\\u\{/;
/** These may admit fields that `properties` does not list, which closing the object would shut out. */
const RESHAPING = ['allOf', 'if', 'dependentSchemas', 'patternProperties'];

function takes(keyword: string, value: unknown): boolean {
  if (keyword === 'format') return FORMATS.has(value as string);
  return keyword === 'pattern' ? !ADVANCED_REGEX.test(value as string) : KEYWORDS.has(keyword);
}

class NotStrict extends Error {
  constructor(path: string, problem: string) {
    super(`${path ? `\`${path}\`` : 'the root'} ${problem}`);
  }
}

function checkValues(values: readonly Json[], path: string): void {
  if (values.some((value) => typeof value === 'object' && value !== null)) {
    throw new NotStrict(path, 'lists objects or arrays as its allowed values');
  }
  if (values.some((value) => typeof value === 'string' && /["\n]/.test(value))) {
    throw new NotStrict(path, 'has a quotation mark or a line break in a name or an allowed value');
  }
}

function strictObject(node: JsonSchema, path: string, root: JsonSchema): JsonSchema {
  const { properties = {}, required = [], additionalProperties } = node;
  const listsFields = Object.keys(properties).length > 0 || (path === '' && node.properties !== undefined);
  if (additionalProperties ?? !listsFields) throw new NotStrict(path, 'takes keys that are not known in advance');
  const reshaping = RESHAPING.find((keyword) => keyword in node);
  if (reshaping) throw new NotStrict(path, `uses ${reshaping}`);
  const undeclared = required.find((name) => !Object.hasOwn(properties, name));
  if (undeclared !== undefined) throw new NotStrict(path, `requires \`${undeclared}\` without giving its type`);

  checkValues(Object.keys(properties), path);

  const needed = new Set(required);
  const fields = mapValues(properties, (field, name) => {
    const fieldPath = path ? `${path}.${name}` : name;
    const strict = strictNode(field, fieldPath, root);
    if (needed.has(name)) return strict;
    if (!acceptsNull(field, root)) return orNull(strict);
    throw new NotStrict(fieldPath, 'is both optional and nullable, so null could mean "leave alone" or "clear"');
  });
  return { ...node, properties: fields, required: Object.keys(fields), additionalProperties: false };
}

function strictArray({ prefixItems = [], ...node }: JsonSchema, path: string, root: JsonSchema): JsonSchema {
  const maxItems = node.maxItems ?? (node.items === false ? prefixItems.length : undefined);
  const hasRest = prefixItems.length === 0 || maxItems !== prefixItems.length;
  const rest = hasRest && node.items !== false ? [node.items ?? {}] : [];
  const [item = {}, ...others] = distinct([...prefixItems, ...rest]);
  if (others.length > 0) throw new NotStrict(path, 'is a tuple of different types');
  return { ...node, items: strictNode(item, `${path}[]`, root), maxItems };
}

function strictUnion({ anyOf, oneOf, type, ...node }: JsonSchema, path: string, root: JsonSchema): JsonSchema {
  if ((anyOf && oneOf) ?? node.properties ?? node.items) throw new NotStrict(path, 'combines a union with a shape');
  const branches = (anyOf ?? oneOf ?? []).map((branch) =>
    strictNode(type && branch.$ref === undefined ? { type, ...branch } : branch, path, root),
  );
  return { anyOf: branches, ...inProse(node) };
}

function strictNode(schema: JsonSchema, path: string, root: JsonSchema): JsonSchema {
  if (!isRecord(schema)) throw new NotStrict(path, 'has no type');
  const { $ref, ...siblings } = schema;
  if ($ref !== undefined) {
    if (!resolveRef($ref, root)) throw new NotStrict(path, `refers to ${$ref}, which is not under $defs`);
    return unionOf([{ $ref }], inProse(siblings));
  }
  if (schema.anyOf ?? schema.oneOf) return strictUnion(schema, path, root);

  const values = valuesOf(schema);
  if (values) checkValues(values, path);
  const implied = values ? typeOfValues(values) : schema.properties && 'object';
  const type = schema.type ?? implied;
  if (type === undefined) throw new NotStrict(path, schema.allOf ? 'uses allOf' : 'takes a value of any type');
  let node: JsonSchema = { type, ...schema };
  if ([type].flat().includes('object')) node = strictObject(node, path, root);
  if ([type].flat().includes('array')) node = strictArray(node, path, root);
  return keepKeywords(node, takes);
}

const convert = memoise((schema: JsonSchema): { schema: JsonSchema } | { reason: string } => {
  try {
    const { $defs, ...root } = inlineRef(schema, schema);
    const strict = strictNode(root, '', schema);
    if (strict.type !== 'object') throw new NotStrict('', 'is not a single object');
    if ($defs) strict.$defs = mapValues($defs, (definition, name) => strictNode(definition, name, schema));
    const reason = exceededLimit(strict);
    return reason === undefined ? { schema: strict } : { reason };
  } catch (error) {
    if (error instanceof NotStrict) return { reason: error.message };
    throw error;
  }
});

/**
 * Says a schema in OpenAI's strict subset, or gives the reason why it cannot be said there. An optional field becomes
 * required and nullable, and a limit that the subset lacks moves into the description. The result is shared.
 *
 * @example
 * const strict = toStrictSchema(tool.inputSchema);
 * if ('reason' in strict) console.log(`${tool.name} is not strict: ${strict.reason}`);
 */
export function toStrictSchema(schema: JsonSchema): { schema: JsonSchema } | { reason: string } {
  return convert(schema);
}
