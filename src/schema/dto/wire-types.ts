import { ToolwrightError } from '../../core/errors.js';
import type { Constructor } from '../../core/json.js';
import { mapSubschemas } from '../../core/map-subschemas.js';
import { presenceOf } from './apply-rules.js';
import type { ClassNode } from './declared-classes.js';
import { fieldSchema } from './field-schema.js';
import { fieldsOf, isComputed, type Field } from './fields.js';
import { initialValuesOf } from './initial-values.js';
import { readMapping } from './mapping.js';
import { groupedProperties, noRules } from './rules.js';
import { toCanonical } from '../canonical.js';
import { acceptsNull, orNull } from '../nullable.js';
import { withSentences } from '../prose.js';
import type { TypeSchema } from '../signature.js';
import { isStandardSchema, jsonSchemaOf, type StandardSchema } from '../standard-schema.js';
import { resolveRef } from '../subschemas.js';

/** How the `ValidationPipe`s of a parameter depart from the plain reading of its rules. */
export interface Leniency {
  /** They choose groups, so any rule may be off. */
  groups?: boolean;
  skipsMissing?: boolean;
}

const BUILT_IN = new Set<unknown>([Date, Set, Map]);

function defaultsOf(Class: Constructor): ReadonlyMap<string, unknown> {
  try {
    return initialValuesOf(Class).defaults;
  } catch {
    return new Map();
  }
}

function refuse(code: string, problem: string): never {
  throw new ToolwrightError(code, problem);
}

/**
 * Turns a handler's types into those of the JSON that a client sends. Nothing is built from them, and where they
 * cannot say what the application's own pipes accept they stay open and leave the verdict to those.
 */
export class WireTypes {
  readonly $defs: Record<string, TypeSchema> = {};
  /** The types that had a default. It is not sent for the model, since only the route knows whether it applies. */
  readonly defaulted = new Set<TypeSchema>();
  readonly #open: Constructor[] = [];

  constructor(private readonly root: TypeSchema) {}

  of(node: ClassNode, leniency: Leniency = {}): TypeSchema {
    const { instanceOf: Class, problem, default: initial, tag, tightened, partial, groups, ...rest } = node;
    if (problem) return {};
    // No pipe sees a class in `Partial<Dto>`.
    const isClass = Class && !BUILT_IN.has(Class) && !partial && node.type !== 'string';
    const type = isClass ? this.#ofClass(rest, Class, tag, leniency) : this.#ofPlain(rest, leniency);
    if (initial === undefined) return type;
    const described = { ...withSentences(type, [`Default: ${JSON.stringify(initial)}.`]) };
    this.defaulted.add(described);
    return described;
  }

  #ofPlain(node: TypeSchema, leniency: Leniency): TypeSchema {
    const name = node.$ref?.replace('#/$defs/', '');
    if (name !== undefined && !Object.hasOwn(this.$defs, name)) {
      this.$defs[name] = {};
      this.$defs[name] = this.of(resolveRef(node.$ref ?? '', this.root) ?? {}, leniency);
    }
    return mapSubschemas(node, (child) => this.of(child, leniency));
  }

  #ofClass(node: TypeSchema, Class: Constructor, tag: ClassNode['tag'], leniency: Leniency): TypeSchema {
    const { properties: listed, required: inSource = [], additionalProperties, ...notes } = node;
    const { validated, decorated, field: describe } = fieldsOf(Class);
    if (!listed && (!validated || this.#open.includes(Class))) return { type: 'object', ...notes };
    const mapping = readMapping(Class, 'PLAIN_TO_CLASS');
    const [grouped, defaults] = [groupedProperties(Class), defaultsOf(Class)];
    const properties = new Map<string, TypeSchema>(tag && [[tag.property, { type: 'string', const: tag.name }]]);
    const required = [...properties.keys()];

    this.#open.push(Class);
    for (const property of new Set([...Object.keys(listed ?? {}), ...decorated.map((it) => it.property)])) {
      const isExcluded = mapping?.properties.get(property)?.hidden ?? mapping?.hidesOthers;
      const isUnsure = !!leniency.groups || grouped.has(property);
      const field = isUnsure ? { ...describe(property), ...noRules(), hidden: true } : describe(property);
      if (isExcluded || isComputed(Class, property) || properties.has(field.name)) continue;
      const known = listed?.[property];
      const declared = this.#ofField(field, Class, known);
      // `@IsOptional()` lets null through, and that is how a client clears a field.
      const mayClear = describe(property).optional && !acceptsNull(declared, this.root);
      const initial = defaults.get(property) ?? declared.default;
      const type = { ...(mayClear ? orNull(declared) : declared), default: initial } as TypeSchema;
      properties.set(field.name, this.of(type, leniency));
      const presence = presenceOf(field) ?? (!field.hidden && inSource.includes(property) ? 'required' : 'optional');
      if (presence === 'required' && initial === undefined && !leniency.skipsMissing) required.push(field.name);
    }
    this.#open.pop();

    return {
      type: 'object',
      ...notes,
      properties: Object.fromEntries(properties),
      ...(required.length > 0 && { required }),
      additionalProperties:
        typeof additionalProperties === 'object' ? this.of(additionalProperties) : !!additionalProperties,
    };
  }

  #ofField(field: Field, Class: Constructor, known: TypeSchema | undefined): TypeSchema {
    try {
      return fieldSchema(field, { Class, known, root: this.root, refuse });
    } catch (error) {
      if (error instanceof ToolwrightError) return known ?? {};
      throw error;
    }
  }
}

/** What a field's `@Transform` makes of a text; nothing if it has none, or cannot read the text. */
export function transformed(Class: Constructor, key: string, text: string): unknown {
  const { decorated, transformer } = fieldsOf(Class);
  const field = decorated.find((it) => it.transformed && it.name === key);
  try {
    return (
      field &&
      Reflect.get(transformer?.plainToInstance(Class as new () => object, { [key]: text }) ?? {}, field.property)
    );
  } catch {
    return undefined;
  }
}

/** What a Standard Schema reads. A handler's type is only what the schema gives, after its defaults and transforms. */
export function inputOfStandard(schema: unknown): TypeSchema | undefined {
  if (!isStandardSchema(Object(schema) as object)) return undefined;
  try {
    const type = toCanonical(jsonSchemaOf(schema as StandardSchema, 'input'), 'input');
    return type.$defs ? undefined : type;
  } catch {
    return undefined;
  }
}
