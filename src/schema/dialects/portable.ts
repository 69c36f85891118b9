import type { JsonSchema } from '../../core/json.js';
import { mapSubschemas } from '../../core/map-subschemas.js';
import { memoise } from '../memoise.js';
import { keepKeywords, withSentences } from '../prose.js';
import { distinct, inlineRef } from '../subschemas.js';

const REFUSED_AT_ROOT = ['anyOf', 'oneOf', 'allOf', 'not', 'enum', 'const', '$schema'];

/** Providers want the root to be a plain object, so a union there offers the fields of all its branches. */
function flattenRoot(root: JsonSchema): JsonSchema {
  const { anyOf, oneOf, allOf = [], ...own } = root;
  const branches = (anyOf ?? oneOf ?? []).map((branch) => inlineRef(branch, root));
  const parts = [own, ...allOf.map((part) => inlineRef(part, root))];
  const fields = new Map<string, JsonSchema[]>();
  for (const [name, field] of [...parts, ...branches].flatMap((part) => Object.entries(part.properties ?? {}))) {
    fields.set(name, distinct([...(fields.get(name) ?? []), field]));
  }
  const properties = Object.fromEntries(
    [...fields].map(([name, forms]) => [name, forms.length > 1 ? { anyOf: forms } : (forms[0] ?? {})]),
  );
  const shared = branches[0]?.required?.filter((name) => branches.every(({ required }) => required?.includes(name)));
  const required = distinct([...parts.flatMap((part) => part.required ?? []), ...(shared ?? [])]);
  const forms = branches.map(summarise).join(' or ');
  return withSentences({ ...own, properties, ...(required.length > 0 && { required }) }, [forms && `Give ${forms}.`]);
}

/** `{kind: "card", number, note?}` */
function summarise({ properties = {}, required = [] }: JsonSchema): string {
  const fields = distinct([...Object.keys(properties), ...required]).map((name) => {
    const fixed = properties[name]?.const;
    return `${name}${required.includes(name) ? '' : '?'}${fixed === undefined ? '' : `: ${JSON.stringify(fixed)}`}`;
  });
  return `{${fields.join(', ')}}`;
}

/** OpenAI and Gemini refuse an array unless its `items` is a schema object. */
function withItems(schema: JsonSchema): JsonSchema {
  const node = mapSubschemas(schema, withItems);
  if (node.items === false) return { ...node, items: {}, maxItems: node.maxItems ?? node.prefixItems?.length ?? 0 };
  return [node.type].flat().includes('array') && node.items === undefined ? { ...node, items: {} } : node;
}

/** The schema as every provider takes it outside a strict mode. It accepts all that the original accepts. */
export const toPortableSchema = memoise((schema: JsonSchema): JsonSchema => {
  const root = inlineRef(schema, schema);
  const flat = (root.anyOf ?? root.oneOf ?? root.allOf) ? flattenRoot(root) : root;
  const object: JsonSchema = { type: 'object', properties: {}, ...flat };
  return withItems(keepKeywords(object, (keyword) => !REFUSED_AT_ROOT.includes(keyword)));
});
