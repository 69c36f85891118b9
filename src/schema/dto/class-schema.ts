import { ToolwrightError, messageOf } from '../../core/errors.js';
import type { Constructor, JsonSchema } from '../../core/json.js';
import { acceptsNull } from '../nullable.js';
import type { TypeSchema } from '../signature.js';
import { unionOf } from '../subschemas.js';
import { applyLimits, applyNullability, applyShapes, presenceOf } from './apply-rules.js';
import { type ClassNode, applyDeclaredClasses, isIncomplete, mayBeList, typeFromMetadata } from './declared-type.js';
import { type Field, fieldsOf } from './fields.js';
import { type InitialValues, initialValuesOf } from './initial-values.js';

export interface ClassContext {
  place: string;
  /** Where `$ref`s from source point. */
  root: TypeSchema;
  /** Fields that `inject` fills. */
  omit: readonly string[];
}

/** A class node with the fields that its JSON may have, by their keys in that JSON. */
export interface ResolvedClass extends TypeSchema {
  fields?: Map<string, Field>;
}

const FROM_SOURCE = 'or let the source give its type (run `toolwright generate` for compiled code)';

function initialValues(Class: Constructor, place: string): InitialValues {
  try {
    return initialValuesOf(Class);
  } catch (cause) {
    const message = `${place}: new ${Class.name}() threw "${messageOf(cause)}". A class in a tool's arguments is made with no constructor arguments, and then given its fields. Make that work, or use an interface.`;
    throw new ToolwrightError('dto_not_constructible', message, { cause });
  }
}

/** A getter or a method: it can be validated, but not given. */
function isComputed(prototype: object | null, property: string): boolean {
  if (prototype === null || prototype === Object.prototype) return false;
  const descriptor = Object.getOwnPropertyDescriptor(prototype, property);
  return descriptor ? !descriptor.set : isComputed(Object.getPrototypeOf(prototype) as object | null, property);
}

/** What Nest's `@ApiProperty` says to a reader. */
function swaggerNotes(Class: Constructor, property: string): JsonSchema {
  const notes = Reflect.getMetadata('swagger/apiModelProperties', Class.prototype as object, property) as
    { description?: string; example?: unknown } | undefined;
  return {
    ...(notes?.description && { description: notes.description }),
    ...(notes?.example !== undefined && { examples: [JSON.parse(JSON.stringify(notes.example))] }),
  };
}

function fieldSchema(
  Class: Constructor,
  field: Field,
  known: TypeSchema | undefined,
  context: ClassContext,
): TypeSchema {
  const refuse = (code: string, problem: string): never => {
    throw new ToolwrightError(code, `${context.place}: ${Class.name}.${field.property} ${problem}.`);
  };
  if (
    field.type?.typeFunction?.length &&
    !field.type.options?.discriminator &&
    !JSON.stringify(known ?? {}).includes('"anyOf"')
  ) {
    refuse(
      'dto_field_unknown',
      'has a @Type that chooses its class from the value. Use a discriminator, or declare the field as a union of the classes',
    );
  }
  const declared = applyDeclaredClasses(known ?? typeFromMetadata(Class, field), field, context.root);
  const shaped = applyShapes(declared, field, ({ name }) =>
    refuse(
      'dto_field_conflict',
      `has a type that can never pass its ${name} validator. Change one of them; a validator for an array's elements needs { each: true }`,
    ),
  );
  if (!known && isIncomplete(shaped)) {
    refuse(
      'dto_field_unknown',
      `has a type that its decorators do not determine. Add one that does, such as @IsString(), @IsEnum(), @IsInt({ each: true }) or @Type(() => SomeDto), ${FROM_SOURCE}`,
    );
  }
  if (!known && mayBeList(Class, field)) {
    refuse(
      'dto_field_unknown',
      `may be one value or an array, and the compiler emitted no type for it. Add @IsObject() or @IsArray(), ${FROM_SOURCE}`,
    );
  }
  const { $ref, ...notes } = applyLimits(
    { ...applyNullability(shaped, field), ...swaggerNotes(Class, field.property) },
    field,
  );
  return $ref === undefined ? notes : unionOf([{ $ref }], notes);
}

function isRequired(field: Field, schema: TypeSchema, requiredInSource: boolean | undefined): boolean {
  // With `@ValidateIf` on a required nullable field, null is the way to give nothing.
  if (requiredInSource && !field.optional && acceptsNull(schema, {})) return true;
  const presence = presenceOf(field);
  return presence ? presence === 'required' : (requiredInSource ?? true);
}

/** Merges a class's decorators into the fields that its source lists, if it lists any. Nested classes stay unresolved. */
export function classSchema({ tag, ...node }: ClassNode, Class: Constructor, context: ClassContext): ResolvedClass {
  const { decorated, field: describe } = fieldsOf(Class);
  const { values, defaults } = initialValues(Class, context.place);
  const known = new Map(Object.entries(node.properties ?? {}));
  const candidates = Array.from(new Set([...known.keys(), ...decorated.map(({ property }) => property)]), describe);
  if (candidates.length === 0 && !node.properties) {
    throw new ToolwrightError(
      'dto_field_unknown',
      `${context.place}: ${Class.name} has no decorated fields. Give them class-validator decorators, ${FROM_SOURCE}.`,
    );
  }

  const fields = new Map<string, Field>();
  for (const name of context.omit) {
    const injected = candidates.find((field) => field.property === name || field.name === name);
    if (!injected && !(name in values)) {
      throw new ToolwrightError(
        'unknown_inject',
        `${context.place}: inject names "${name}", which is not a field of ${Class.name}. Correct the name, or mark the field with @Allow().`,
      );
    }
    fields.set(name, injected ?? describe(name));
  }
  const injected = new Set(fields.values());
  const properties = new Map<string, TypeSchema>();
  const required = new Set<string>();
  for (const field of candidates) {
    const { property, name } = field;
    if (injected.has(field) || isComputed(Class.prototype as object, property)) continue;
    const hasDefault = values[property] !== undefined;
    if (field.hidden && !hasDefault && presenceOf(field) === 'required') {
      throw new ToolwrightError(
        'dto_field_conflict',
        `${context.place}: ${Class.name}.${property} is required by its validators, but class-transformer excludes it. Use @Exclude({ toPlainOnly: true }) or @Expose(), or fill it with inject.`,
      );
    }
    if (field.hidden || field.rules.some((rule) => rule.name === 'isEmpty' && !field.validateIf.length)) continue;
    fields.set(name, field);
    if (name === tag?.property) continue;
    const schema = fieldSchema(Class, field, known.get(property), context);
    properties.set(name, defaults.has(property) ? withDefault(schema, defaults.get(property)) : schema);
    const requiredInSource = known.has(property) ? (node.required?.includes(property) ?? false) : undefined;
    if (!hasDefault && isRequired(field, schema, requiredInSource)) required.add(name);
  }

  const { properties: _known, required: _listed, additionalProperties, ...notes } = node;
  const requiredNames = [...(tag ? [tag.property] : []), ...required];
  const tagged: [string, TypeSchema][] = tag ? [[tag.property, { type: 'string', const: tag.name }]] : [];
  return {
    type: 'object',
    ...notes,
    properties: Object.fromEntries([...tagged, ...properties]),
    ...(requiredNames.length > 0 && { required: requiredNames }),
    additionalProperties: fieldsOf(Class).validated ? false : (additionalProperties ?? false),
    fields,
  };
}

function withDefault(schema: TypeSchema, value: unknown): TypeSchema {
  return value === null && !acceptsNull(schema, {}) ? schema : unionOf([schema], { default: value });
}
