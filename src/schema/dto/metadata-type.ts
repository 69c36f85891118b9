import type { Constructor } from '../../core/json.js';
import type { TypeSchema } from '../signature.js';
import { type Field, isDto } from './fields.js';
import { DATE, meaningOf } from './keywords.js';
import { isUntyped } from './narrow.js';
import { typesOf } from '../subschemas.js';

const BUILT_IN = new Map<unknown, TypeSchema>([
  [String, { type: 'string' }],
  [Number, { type: 'number' }],
  [Boolean, { type: 'boolean' }],
  [Date, DATE],
]);
const COLLECTIONS = new Map<unknown, TypeSchema>([
  [Array, { type: 'array' }],
  [Set, { type: 'array', uniqueItems: true, instanceOf: Set }],
  [Map, { type: 'object', additionalProperties: {}, instanceOf: Map }],
]);

export const classNode = (Class: unknown): TypeSchema => ({ type: 'object', instanceOf: Class as Constructor });

export const emittedType = (Class: Constructor, { property, type }: Field): unknown =>
  Reflect.getMetadata('design:type', Class.prototype as object, property) ?? type?.reflectedType;

/** The class that `@Type` or `@IsInstance` names, unless it is chosen anew for each value. */
export function namedClass({ type, rules }: Field): unknown {
  if (type?.typeFunction) return type.typeFunction.length === 0 ? type.typeFunction() : undefined;
  return rules.find(({ name }) => name === 'isInstance')?.constraints?.[0];
}

/**
 * As much of a field's type as its decorators and emitted metadata prove. Emitted `String`, `Number` and `Boolean`
 * prove nothing, since a union of literals emits them too; the validators must settle those.
 */
export function typeFromMetadata(Class: Constructor, field: Field): TypeSchema {
  const emitted = emittedType(Class, field);
  const isList = field.each || field.rules.some((rule) => meaningOf(rule)?.shape?.type === 'array');
  const named = namedClass(field);
  const collection = COLLECTIONS.get(emitted);
  const isCoordinate = field.rules.some(({ name }) => name === 'isLatitude' || name === 'isLongitude');
  const single = named ?? (emitted === Date || isCoordinate || isDto(emitted) ? emitted : undefined);
  const element =
    BUILT_IN.get(single) ?? (isDto(single) || field.type?.options?.discriminator ? classNode(single ?? Object) : {});
  if (emitted === Map) return { ...collection, additionalProperties: element };
  const isScalar = BUILT_IN.has(emitted) || isDto(emitted);
  return (collection ?? (isList && !isScalar)) ? { type: 'array', ...collection, items: element } : element;
}

/** Whether metadata has left a part of the type open. */
export function isIncomplete(node: TypeSchema): boolean {
  if (node.anyOf) return node.anyOf.some(isIncomplete);
  if (node.instanceOf === Map) return isIncomplete(node.additionalProperties as TypeSchema);
  if (typesOf(node).includes('array')) return isIncomplete((node.items ?? {}) as TypeSchema);
  return isUntyped(node) || (typesOf(node).includes('object') && !node.instanceOf);
}

/** With nothing emitted, `@Type(() => Item)` alone fits both `Item` and `Item[]`. */
export function mayBeList(Class: Constructor, field: Field): boolean {
  const isSettled = field.each || field.rules.some((rule) => rule.name === 'isInstance' || meaningOf(rule)?.shape);
  return !isSettled && emittedType(Class, field) === undefined;
}
