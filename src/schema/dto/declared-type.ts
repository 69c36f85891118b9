import type { Constructor } from '../../core/json.js';
import type { TypeSchema } from '../signature.js';
import { resolveRef, unionOf } from '../subschemas.js';
import { type Field, isDto } from './fields.js';
import { DATE, meaningOf } from './keywords.js';
import { isCollection, isUntyped, mapBranches, mapElements, typesOf } from './narrow.js';

/** A class node that JSON selects by a discriminator. */
export interface ClassNode extends TypeSchema {
  tag?: { property: string; name: string };
}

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

const classNode = (Class: unknown): TypeSchema => ({ type: 'object', instanceOf: Class as Constructor });

const emittedType = (Class: Constructor, { property, type }: Field): unknown =>
  Reflect.getMetadata('design:type', Class.prototype as object, property) ?? type?.reflectedType;

/** The class that `@Type` or `@IsInstance` names, unless it is chosen anew for each value. */
function namedClass({ type, rules }: Field): unknown {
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

const branchesOf = (node: TypeSchema, root: TypeSchema): TypeSchema[] =>
  node.anyOf?.flatMap((branch) => branchesOf(branch, root)) ?? [
    node.$ref === undefined ? node : (resolveRef(node.$ref, root) ?? node),
  ];

/** Applies a change to what `@Type` speaks of: the value, or the elements of its arrays at any depth. */
function mapTargets(node: TypeSchema, change: (target: TypeSchema) => TypeSchema): TypeSchema {
  if (!isCollection(node)) return change(node);
  const visit = (branch: TypeSchema) =>
    isCollection(branch) ? mapElements(branch, (element) => mapTargets(element, change)) : change(branch);
  return mapBranches(node, visit) ?? node;
}

/** Puts the classes that `@Type` names in place of those that the type has. The type's fields stay, as far as they go. */
export function applyDeclaredClasses(type: TypeSchema, field: Field, root: TypeSchema): TypeSchema {
  const discriminator = field.type?.options?.discriminator;
  const Named = namedClass(field);
  if (!discriminator && !isDto(Named)) return type;

  return mapTargets(type, (target) => {
    const branches = branchesOf(target, root);
    const objects = branches.filter((branch) => isUntyped(branch) || typesOf(branch).includes('object'));
    const others = branches.filter((branch) => !objects.includes(branch));
    if (objects.some(({ type: types }) => Array.isArray(types) && types.includes('null')))
      others.push({ type: 'null' });
    const as = (Class: unknown): TypeSchema => {
      const known = objects.find(({ instanceOf }) => instanceOf === Class) ?? (objects.length === 1 ? objects[0] : {});
      return {
        ...classNode(Class),
        ...(known?.properties && { properties: known.properties, required: known.required }),
      };
    };
    const { description, default: fallback, examples } = target;
    const notes = Object.fromEntries(
      Object.entries({ description, default: fallback, examples }).filter(([, value]) => value !== undefined),
    );
    if (discriminator) {
      const { property, subTypes } = discriminator;
      return unionOf(
        [...subTypes.map(({ name, value }) => ({ ...as(value), tag: { property, name } })), ...others],
        notes,
      );
    }
    const [only] = objects;
    const isRecordOfThem = only?.properties === undefined && typeof only?.additionalProperties === 'object';
    const Declared = only?.instanceOf;
    const isCovered = Declared === Named || (Declared?.prototype as unknown) instanceof (Named as Constructor);
    return objects.length !== 1 || isCovered || isRecordOfThem ? target : unionOf([as(Named), ...others], notes);
  });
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
