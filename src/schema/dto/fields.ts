import type { Constructor } from '../../core/json.js';
import { memoise } from '../memoise.js';
import { type PropertyMapping, readMapping } from './mapping.js';
import { type PropertyRules, noRules, readRules } from './rules.js';

/** All that decorators say of a property, for JSON on its way in. */
export interface Field extends PropertyRules, PropertyMapping {
  property: string;
}

export interface ClassFields {
  /** It has validators, so its undecorated fields are neither shown nor accepted. */
  validated: boolean;
  decorated: Field[];
  /** Describes any property, decorated or not. */
  field: (property: string) => Field;
}

export const fieldsOf = memoise((Class: Constructor): ClassFields => {
  const rules = readRules(Class);
  const mapping = readMapping(Class, 'toClass');
  const validated = rules.size > 0;
  const field = (property: string): Field => {
    const mapped = mapping?.properties.get(property);
    const hidden = (mapped?.hidden ?? mapping?.hidesOthers ?? false) || (validated && !rules.has(property));
    return { property, name: property, exposed: false, ...mapped, hidden, ...(rules.get(property) ?? noRules()) };
  };
  const properties = new Set([...rules.keys(), ...(mapping?.properties.keys() ?? [])]);
  return { validated, decorated: Array.from(properties, field), field };
});

/** Whether a value is a class with class-validator or class-transformer decorators, its own or inherited. */
export function isDto(value: unknown): value is Constructor {
  return typeof value === 'function' && fieldsOf(value as Constructor).decorated.length > 0;
}
