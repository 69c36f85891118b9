import type { Constructor } from '../../core/json.js';
import type { TypeSchema } from '../signature.js';
import { resolveRef, typesOf, unionOf } from '../subschemas.js';
import { type Field, isDto } from './fields.js';
import { classNode, namedClass } from './metadata-type.js';
import { isCollection, isUntyped, mapBranches, mapElements } from './narrow.js';

/** A class node that JSON selects by a discriminator. */
export interface ClassNode extends TypeSchema {
  tag?: { property: string; name: string };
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

const extendsClass = (Class: Constructor | undefined, Base: Constructor) =>
  Class === Base || (Class?.prototype as unknown) instanceof Base;

/** A node for a class, with the fields of whichever object type from source describes it or a base of it. */
function nodeFor(Class: Constructor, objects: TypeSchema[]): TypeSchema {
  const known =
    objects.find(({ instanceOf }) => instanceOf === Class) ??
    objects.find(({ instanceOf }) => instanceOf && extendsClass(Class, instanceOf)) ??
    (objects.length === 1 ? objects[0] : objects.find(({ instanceOf }) => instanceOf?.name === Class.name));
  return {
    ...classNode(Class),
    ...(known?.properties && {
      properties: known.properties,
      required: known.required,
      ...(known.partial && { partial: true }),
    }),
  };
}

/** Puts the classes that `@Type` names in place of those that the type has. */
export function applyDeclaredClasses(type: TypeSchema, field: Field, root: TypeSchema): TypeSchema {
  const discriminator = field.type?.options?.discriminator;
  const Named = namedClass(field);
  if (!discriminator && !isDto(Named)) return type;

  return mapTargets(type, (target) => {
    const branches = branchesOf(target, root);
    const objects = branches.filter((branch) => isUntyped(branch) || typesOf(branch).includes('object'));
    const others = branches.filter((branch) => !objects.includes(branch));
    if (objects.some((branch) => typesOf(branch).includes('null'))) others.push({ type: 'null' });
    if (discriminator) {
      const { property, subTypes } = discriminator;
      const tagged = subTypes.map(({ name, value }): ClassNode => ({
        ...nodeFor(value, objects),
        tag: { property, name },
      }));
      return unionOf([...tagged, ...others]);
    }
    const [only] = objects;
    const isRecordOfThem = only?.properties === undefined && typeof only?.additionalProperties === 'object';
    const stays = objects.length !== 1 || isRecordOfThem || extendsClass(only?.instanceOf, Named as Constructor);
    return stays ? target : unionOf([nodeFor(Named as Constructor, objects), ...others]);
  });
}
