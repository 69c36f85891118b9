import { ToolwrightError, messageOf } from '../../core/errors.js';
import type { Constructor } from '../../core/json.js';
import { acceptsNull } from '../nullable.js';
import type { TypeSchema } from '../signature.js';
import { unionOf } from '../subschemas.js';
import { presenceOf } from './apply-rules.js';
import type { ClassNode } from './declared-classes.js';
import { isExact } from './exact.js';
import { FROM_SOURCE, fieldSchema } from './field-schema.js';
import { type Field, fieldsOf, isComputed } from './fields.js';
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
  /** The schema says all of its rules. */
  exact?: boolean;
}

function initialValues(Class: Constructor, place: string): InitialValues {
  try {
    return initialValuesOf(Class);
  } catch (cause) {
    throw new ToolwrightError(
      'dto_not_constructible',
      `${place}: new ${Class.name}() threw "${messageOf(cause)}". A class in a tool's arguments is made with no ` +
        'constructor arguments, and then given its fields. Make that work, or use an interface.',
      { cause },
    );
  }
}

const mustStayEmpty = ({ rules, validateIf }: Field) =>
  validateIf.length === 0 && rules.some((rule) => rule.name === 'isEmpty' && !rule.validateIf);

function isRequired(field: Field, schema: TypeSchema, requiredInSource: boolean | undefined): boolean {
  if (requiredInSource && field.optional === 'overridden') return true;
  // With `@ValidateIf` on a required nullable field, null is the way to give nothing.
  if (requiredInSource && !field.optional && acceptsNull(schema, {})) return true;
  const presence = presenceOf(field);
  return presence ? presence === 'required' : (requiredInSource ?? true);
}

/** The default comes last, so the bytes are the same whether source or an instance gave it. */
function withDefault({ default: written, ...schema }: TypeSchema, initial: unknown): TypeSchema {
  const value = initial === undefined ? written : initial;
  const isShown = value !== undefined && (value !== null || acceptsNull(schema, {}));
  return isShown ? unionOf([schema], { default: value }) : schema;
}

/** Merges a class's decorators into the fields that its source lists, if any. Nested classes stay unresolved. */
export function classSchema(node: ClassNode, Class: Constructor, { place, root, omit }: ClassContext): ResolvedClass {
  const { tag, partial, properties: listed, required: requiredInSource = [], additionalProperties, ...notes } = node;
  const { validated, decorated, field: describe } = fieldsOf(Class);
  if (!validated && !listed) {
    throw new ToolwrightError(
      'dto_field_unknown',
      `${place}: ${Class.name} has no validators, so its fields are not known. ` +
        `Give each a class-validator decorator, ${FROM_SOURCE}`,
    );
  }
  const { values, defaults, cleared } = initialValues(Class, place);
  const known = new Map(Object.entries(listed ?? {}));
  const names = new Set([...known.keys(), ...(partial ? [] : decorated).map(({ property }) => property)]);
  const candidates = Array.from(names, describe);

  const fields = new Map<string, Field>();
  for (const name of omit) {
    const injected = candidates.find((field) => field.property === name || field.name === name);
    if (!injected && !Object.hasOwn(values, name)) {
      throw new ToolwrightError(
        'invalid_inject',
        `${place}: inject names "${name}", which is not a field of ${Class.name}. ` +
          'Correct the name, or mark the field with @Allow().',
      );
    }
    fields.set(name, injected ?? describe(name));
  }

  const injected = new Set(fields.values());
  const properties = new Map<string, TypeSchema>(tag && [[tag.property, { type: 'string', const: tag.name }]]);
  const required = [...properties.keys()];
  const shown = new Map<Field, TypeSchema>();
  for (const field of candidates) {
    const { property, name } = field;
    if (injected.has(field) || isComputed(Class, property)) continue;
    const refuse = (code: string, problem: string): never => {
      throw new ToolwrightError(code, `${place}: ${Class.name}.${property} ${problem}`);
    };
    if (mustStayEmpty(field)) {
      if (values[property] !== undefined || presenceOf(field) !== 'required') continue;
      refuse(
        'dto_field_conflict',
        'must be both empty and given. Choose its validation groups, as in `@param dto @groups create`.',
      );
    }
    const isCleared = cleared.includes(property);
    const hasDefault = !isCleared && Object.hasOwn(values, property) && values[property] !== undefined;
    if (field.hidden) {
      if (hasDefault || presenceOf(field) !== 'required') continue;
      refuse(
        'dto_field_conflict',
        'is required by its validators, but class-transformer excludes it. ' +
          'Use @Exclude({ toPlainOnly: true }) or @Expose(), or fill it with inject.',
      );
    }
    if (fields.has(name)) refuse('dto_field_conflict', `shares the name "${name}" with another field. Rename one.`);
    fields.set(name, field);
    if (name === tag?.property) continue;
    const schema = fieldSchema(field, { Class, known: known.get(property), root, refuse });
    shown.set(field, schema);
    properties.set(name, withDefault(isCleared ? { ...schema, default: undefined } : schema, defaults.get(property)));
    const inSource = known.has(property) ? requiredInSource.includes(property) : undefined;
    const isNeeded = partial ? inSource : (known.get(property)?.tightened ?? isRequired(field, schema, inSource));
    if (!hasDefault && isNeeded) required.push(name);
  }

  return {
    type: 'object',
    ...notes,
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
    additionalProperties: !validated && (additionalProperties ?? false),
    fields,
    exact: isExact(Class, candidates, shown),
  };
}
