import type { Constructor } from '../../core/json.js';
import { lineage } from '../../core/lineage.js';
import { memoise } from '../memoise.js';
import { type ClassMapping, type PropertyMapping, readMapping } from './mapping.js';
import { type PropertyRules, noRules, readRules } from './rules.js';

/** All that decorators say of a property, for JSON on its way in. */
export interface Field extends PropertyRules, PropertyMapping {
  property: string;
}

export interface ClassFields {
  /** It has validators, so its undecorated fields are neither shown nor accepted. */
  validated: boolean;
  decorated: Field[];
  transformer: ClassMapping['library'] | undefined;
  /** Describes any property, decorated or not. */
  field: (property: string) => Field;
}

export const fieldsOf = memoise((Class: Constructor): ClassFields => {
  const rules = readRules(Class);
  const mapping = readMapping(Class, 'PLAIN_TO_CLASS');
  const validated = rules.size > 0;
  const field = (property: string): Field => {
    const mapped = mapping?.properties.get(property);
    const hidden = (mapped?.hidden ?? mapping?.hidesOthers ?? false) || (validated && !rules.has(property));
    const unmapped = { name: property, exposed: false, transformed: false };
    return { property, ...unmapped, ...mapped, hidden, ...(rules.get(property) ?? noRules()) };
  };
  const properties = new Set([...rules.keys(), ...(mapping?.properties.keys() ?? [])]);
  return { validated, decorated: Array.from(properties, field), transformer: mapping?.library, field };
});

/** Whether a value is a class with class-validator or class-transformer decorators, its own or inherited. */
export function isDto(value: unknown): value is Constructor {
  return typeof value === 'function' && fieldsOf(value as Constructor).decorated.length > 0;
}

export function classOf(value: object): Constructor {
  const Class = (Object.getPrototypeOf(value) as object | null)?.constructor;
  return typeof Class === 'function' ? (Class as Constructor) : Object;
}

/** A getter or a method: it can be read, but not given. */
export function isComputed(Class: Constructor, property: string): boolean {
  const descriptors = lineage(Class).map((owner) => Object.getOwnPropertyDescriptor(owner.prototype, property));
  const descriptor = descriptors.findLast(Boolean);
  return descriptor !== undefined && !descriptor.set;
}
