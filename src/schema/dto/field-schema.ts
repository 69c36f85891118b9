import type { Constructor, JsonSchema } from '../../core/json.js';
import type { TypeSchema } from '../signature.js';
import { unionOf } from '../subschemas.js';
import { applyLimits, applyNullability, applyShapes } from './apply-rules.js';
import { applyDeclaredClasses } from './declared-classes.js';
import type { Field } from './fields.js';
import { emittedType, isIncomplete, mayBeList, namedClass, typeFromMetadata } from './metadata-type.js';
import { isCollection } from './narrow.js';

export const FROM_SOURCE =
  'or let the source give the type (compiled code needs `toolwright/plugin`, or `toolwright generate`).';

export interface FieldContext {
  Class: Constructor;
  /** The field's type as its source gives it. */
  known: TypeSchema | undefined;
  /** Where `$ref`s from source point. */
  root: TypeSchema;
  /** `problem` reads on from the field's name. */
  refuse: (code: string, problem: string) => never;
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

/** The source's type, unless the decorators know how to make something that it cannot describe. */
function usableSource(field: Field, { Class, known, refuse }: FieldContext): TypeSchema | undefined {
  const named = namedClass(field);
  // `@Type(() => String) @Transform(({ value }) => new Decimal(value))`: the JSON is the string.
  const isMadeFromScalar = field.transformed && (named === String || named === Number);
  const isObject = known?.type === 'object' || (known?.instanceOf !== undefined && known.instanceOf !== Date);
  if (known?.problem === undefined) return isMadeFromScalar && isObject ? undefined : known;
  const emitted = emittedType(Class, field);
  const isMade = isMadeFromScalar || emitted === Set || emitted === Map;
  return isMade ? undefined : refuse('unsupported_type', `cannot be shown to a model: ${known.problem}`);
}

const offersChoice = (node: TypeSchema): boolean =>
  isCollection(node) && !node.anyOf
    ? offersChoice((node.items ?? {}) as TypeSchema)
    : (node.anyOf ?? []).filter(({ type }) => type !== 'null').length > 1 || (node.anyOf?.some(offersChoice) ?? false);

/** Merges a field's decorators into its type from source, or derives the type from them alone. */
export function fieldSchema(field: Field, context: FieldContext): TypeSchema {
  const { Class, root, refuse } = context;
  const source = usableSource(field, context);
  if (field.type?.typeFunction?.length && !field.type.options?.discriminator && !offersChoice(source ?? {})) {
    refuse(
      'dto_field_unknown',
      'has a @Type that picks its class from the value. Use a discriminator, or declare a union of the classes.',
    );
  }
  const declared = applyDeclaredClasses(source ?? typeFromMetadata(Class, field), field, root);
  const shaped = applyShapes(declared, field, ({ name }) =>
    refuse(
      'dto_field_conflict',
      `has a type that can never pass its ${name} validator. Change one of them; ` +
        'a validator for the elements of an array needs { each: true }.',
    ),
  );
  if (!source && isIncomplete(shaped)) {
    refuse(
      'dto_field_unknown',
      'has a type that its decorators do not determine. Add one that does, such as @IsString(), @IsEnum(), ' +
        `@IsInt({ each: true }) or @Type(() => SomeDto), ${FROM_SOURCE}`,
    );
  }
  if (!source && mayBeList(Class, field)) {
    refuse(
      'dto_field_unknown',
      `may be one value or an array, and no type was emitted for it. Add @IsObject() or @IsArray(), ${FROM_SOURCE}`,
    );
  }
  const description = context.known?.description;
  const described = {
    ...applyNullability(shaped, field),
    ...(description && { description }),
    ...swaggerNotes(Class, field.property),
  };
  const { $ref, ...notes } = applyLimits(described, field);
  return $ref === undefined ? notes : unionOf([{ $ref }], notes);
}
