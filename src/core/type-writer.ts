import type { JsonSchema } from './json.js';

/** What a type cannot say, and a comment therefore does. */
const REMARKS = [
  'format',
  'pattern',
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'multipleOf',
].concat(['minLength', 'maxLength', 'minItems', 'maxItems', 'default']);

export const comment = (text: string) => (text ? `/** ${text.replaceAll('*/', '*\\/')} */ ` : '');

export const propertyName = (name: string) =>
  /^[A-Za-z_$][\w$]*$/.test(name) && name !== 'new' ? name : JSON.stringify(name);

function remarksOn(schema: JsonSchema): string {
  const rules = REMARKS.filter((keyword) => keyword in schema).map((key) => `@${key} ${JSON.stringify(schema[key])}`);
  return comment([schema.description, schema.type === 'integer' && '@integer', ...rules].filter(Boolean).join(' '));
}

/** Writes one schema as a type. What it refers to becomes an alias, named after `owner`. */
export class TypeWriter {
  private readonly names = new Map<string, string>();

  constructor(
    private readonly root: JsonSchema,
    private readonly owner: string,
    private readonly aliases: Map<string, string>,
  ) {}

  type(schema: JsonSchema | boolean = this.root): string {
    return this.alternatives(schema).join(' | ') || 'never';
  }

  /** A type that can stand beside `[]` or `&`. */
  private tight(schema: JsonSchema | boolean): string {
    const type = this.type(schema);
    return /^\w+$|^\{[^|&]*\}$/.test(type) ? type : `(${type})`;
  }

  private alternatives(schema: JsonSchema | boolean): string[] {
    if (typeof schema === 'boolean') return schema ? ['unknown'] : [];
    if (schema.$ref) return [this.alias(schema.$ref)];
    const values = schema.const === undefined ? schema.enum : [schema.const];
    if (values) return values.map((value) => JSON.stringify(value));

    const { anyOf, oneOf, allOf = [], ...own } = schema;
    const union = anyOf ?? oneOf;
    const parts = [...allOf, ...(union ? [{ anyOf: union }] : []), ...(own.properties ? [own] : [])];
    if (allOf.length > 0 || parts.length > 1) return [parts.map((part) => this.tight(part)).join(' & ')];
    if (union) return [...new Set(union.flatMap((branch) => this.alternatives(branch)))];

    return [schema.type ?? (schema.properties ? 'object' : 'unknown')].flat().map((type) => {
      if (type === 'object') return this.object(schema);
      if (type === 'array') return this.array(schema);
      return type === 'integer' ? 'number' : type;
    });
  }

  private object({
    properties = {},
    required = [],
    additionalProperties: others,
    patternProperties,
  }: JsonSchema): string {
    const additionalProperties = patternProperties ? true : others;
    const fields = Object.entries(properties).map(([name, field]) => {
      const optional = required.includes(name) ? '' : '?';
      return `${remarksOn(Object(field) as JsonSchema)}${propertyName(name)}${optional}: ${this.type(field)}`;
    });
    if (fields.length === 0)
      return additionalProperties === false ? '{}' : `Record<string, ${this.type(additionalProperties ?? true)}>`;
    return `{ ${[...fields, ...(additionalProperties ? ['[key: string]: unknown'] : [])].join('; ')} }`;
  }

  private array({ prefixItems, items, minItems = 0 }: JsonSchema): string {
    const rest = `${this.tight(items ?? true)}[]`;
    if (!prefixItems) return rest;
    const start = prefixItems.map((item, index) =>
      index < Number(minItems) ? this.type(item) : `${this.tight(item)}?`,
    );
    return `[${[...start, ...(items ? [`...${rest}`] : [])].join(', ')}]`;
  }

  private alias(ref: string): string {
    let name = this.names.get(ref);
    if (name) return name;
    const key = ref.replace(/^#(\/\$defs\/)?/, '');
    name = `${this.owner}_${key}`.replace(/\W|^(?=\d)/g, '_');
    while (this.aliases.has(name)) name += '_';
    // Both are set before the target is written, since it refers to itself.
    this.names.set(ref, name);
    this.aliases.set(name, '').set(name, this.type(key ? (this.root.$defs?.[key] ?? true) : this.root));
    return name;
  }
}

export const declareAliases = (aliases: Map<string, string>) =>
  Array.from(aliases, ([name, type]) => `type ${name} = ${type};`);
