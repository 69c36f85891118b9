import { isDeepStrictEqual } from 'node:util';
import { isRecord, type JsonSchema } from '../../../src/core/json.js';
import { mapSubschemas } from '../../../src/core/map-subschemas.js';
import type { Description } from './description.js';

const MAX_NODES = 50_000;
/** Keywords that refuse no value, so that the last word on them counts. */
const NOTES = /^(description|default|examples?|deprecated|nullable|readOnly|writeOnly)$/;
/** Keywords that a schema has in a request. Any other is a vendor's, or a slip. */
const RULES =
  /^(type|enum|const|format|pattern|required|(min|max)(imum|Length|Items|Properties)|exclusiveM(in|ax)imum|multipleOf|uniqueItems|items|prefixItems|contains|properties|(additional|pattern)Properties|propertyNames|dependentRequired|not|if|then|else|anyOf|oneOf|content(MediaType|Encoding))$/;

const pick = (schema: JsonSchema, keywords: RegExp): JsonSchema =>
  Object.fromEntries(Object.entries(schema).filter(([keyword]) => keywords.test(keyword)));

/** One schema for `allOf: [a, b]`, since a model reads that better, and only then are unknown keys refused. */
function merge(a: JsonSchema, b: JsonSchema): JsonSchema {
  const both = { ...a, ...b };
  if ([a, b].some((it) => !it.nullable && Object.keys(pick(it, RULES)).length > 0)) delete both.nullable;
  for (const keyword of Object.keys(b)) {
    if (!(keyword in a) || NOTES.test(keyword) || isDeepStrictEqual(a[keyword], b[keyword])) continue;
    if (keyword === 'required') both.required = [...new Set([a.required ?? [], b.required ?? []].flat())];
    else if (keyword === 'properties') {
      const own = new Map(Object.entries(a.properties ?? {}));
      for (const [key, it] of Object.entries(b.properties ?? {}))
        own.set(key, own.has(key) ? merge(own.get(key) ?? {}, it) : it);
      both.properties = Object.fromEntries(own);
    } else if (keyword === 'enum')
      both.enum = a.enum?.filter((x) => b.enum?.some((y) => isDeepStrictEqual(x, y))) ?? [];
    else return { ...pick(both, NOTES), allOf: [a, b] };
  }
  return both;
}

/** Writes out the schemas of one operation, with `$ref` left only for recursion. */
export class Schemas {
  readonly $defs: Record<string, JsonSchema> = {};
  size = 0;
  private readonly open: JsonSchema[] = [];
  private readonly names = new Map<JsonSchema, string>();

  constructor(private readonly description: Description) {}

  /** @param above The schemas that already apply to the same value. */
  expand(node: JsonSchema, above: readonly JsonSchema[] = []): JsonSchema {
    if (!isRecord(node) || above.includes(node)) return this.build(node, above);
    if (!this.open.includes(node) && !this.names.has(node)) {
      this.open.push(node);
      const built = this.build(node, above);
      this.open.pop();
      const name = this.names.get(node);
      if (!name) return built;
      this.$defs[name] = built;
    }
    if (!this.names.has(node)) this.names.set(node, `Shape${this.names.size + 1}`);
    return { $ref: `#/$defs/${this.names.get(node)}` };
  }

  private build(node: JsonSchema, above: readonly JsonSchema[], isPart = false): JsonSchema {
    if (++this.size > MAX_NODES) throw new Error(`its schemas have more than ${MAX_NODES} parts`);
    if (!isRecord(node)) return (node as unknown) === false ? { not: {} } : {};
    const rules = pick(node, RULES);
    // Swagger marked a property itself as required.
    if (!Array.isArray(rules.required)) delete rules.required;
    const { anyOf, oneOf, ...plain } = rules;
    const own = { ...pick(node, NOTES), ...mapSubschemas(plain, (child) => this.expand(child)) };
    // A parent lists its variants, and each of them extends the parent.
    if (above.includes(node)) return own;

    const here = [...above, node];
    const parts = (node.allOf ?? []).map((part) => this.build(part, here, true));
    const recursion = node.$recursiveRef ? this.open.filter((it) => it.$recursiveAnchor).at(-1) : undefined;
    if (recursion) parts.push(this.expand(recursion));
    if (typeof node.$ref === 'string') {
      const target = this.description.target(node) as JsonSchema;
      const isExtended = isPart || parts.length > 0 || Object.keys(rules).length > 0;
      parts.push(isExtended ? this.build(target, here, true) : this.expand(target, here));
    }
    for (const branches of [anyOf, oneOf]) {
      if (!branches) continue;
      // The branches of a real `oneOf` often overlap, which would refuse every value. "This key or that" is meant.
      const isExclusive = branches === oneOf && branches.every((it) => Object.keys(it).join() === 'required');
      parts.push({ [isExclusive ? 'oneOf' : 'anyOf']: branches.map((it) => this.variant(it, node, here)) });
    }
    return { ...[...parts, own].reduce(merge), ...(node.nullable === true && { nullable: true }) };
  }

  /** A branch of a union, with the tag that a `discriminator` gives it. */
  private variant(branch: JsonSchema, { discriminator }: JsonSchema, above: readonly JsonSchema[]): JsonSchema {
    const schema = this.expand(branch, above);
    const { propertyName: key, mapping = {} } = (discriminator ?? {}) as { propertyName?: string; mapping?: object };
    const tag = key && schema.properties?.[key];
    if (!tag || !branch.$ref || Object.keys(pick(tag, RULES)).join() !== 'type') return schema;
    const name = branch.$ref.replace(/.*\//, '');
    const mapped = Object.entries(mapping).flatMap(([value, to]) => (to === branch.$ref || to === name ? [value] : []));
    return merge(schema, { properties: { [key]: { enum: mapped.length > 0 ? mapped : [name] } }, required: [key] });
  }
}

/**
 * Takes out what only the server sets. Defaults move into descriptions: one that was filled in would make an update
 * overwrite a field that the model left alone.
 */
export function forRequest(schema: JsonSchema, inherited: readonly string[] = []): JsonSchema {
  const { default: usual, readOnly, writeOnly, ...rest } = schema;
  const fields = Object.entries(schema.properties ?? {});
  const servers = [...inherited, ...fields.flatMap(([key, field]) => (field.readOnly ? [key] : []))];
  if (rest.properties) rest.properties = Object.fromEntries(fields.filter(([key]) => !servers.includes(key)));
  if (rest.required) rest.required = rest.required.filter((key) => !servers.includes(key));
  if (usual != null) rest.description = `${rest.description ?? ''} Default: ${JSON.stringify(usual)}.`.trim();
  return mapSubschemas(rest, (child, [keyword]) => forRequest(child, keyword.endsWith('Of') ? servers : []));
}
