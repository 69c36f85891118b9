import type { Constructor } from '../../core/json.js';
import { memoise } from '../memoise.js';
import { loadedValidator } from './libraries.cjs';

export interface Variation {
  /** Any field may be absent, and none has an initial value. */
  partial?: boolean | undefined;
  /** The validation groups whose rules apply, with the rules that have no group. */
  groups?: readonly string[] | undefined;
}

const GROUPED = Symbol('grouped');

const groupsOf = ({ groups = [] }: { groups?: string[] }) => groups;

/** Such a class has its groups' rules as its own, so those that it inherits with a group are to be passed over. */
export const hasChosenGroups = (Class: Constructor): boolean => GROUPED in Class;

function derive(Class: Constructor, { partial, groups }: Variation): Constructor {
  class Variant extends (Class as new () => object) {
    constructor() {
      super();
      for (const key of partial ? Object.keys(this) : []) Reflect.deleteProperty(this, key);
    }
  }
  Object.defineProperty(Variant, 'name', { value: partial ? `Partial${Class.name}` : `${Class.name}InGroups` });
  if (groups) Object.defineProperty(Variant, GROUPED, { value: true });

  const library = loadedValidator();
  if (!library) return Variant;
  const storage = library.getMetadataStorage();
  const rules = storage
    .getTargetValidationMetadatas(Class, '', false, false)
    .filter(
      (rule) => !groups || rule.always || !groupsOf(rule).length || groupsOf(rule).some((it) => groups.includes(it)),
    );
  // Merely inherited, the rules that a class has overridden in its own parent would apply again.
  for (const rule of rules)
    storage.addValidationMetadata(Object.assign(Object.create(rule) as typeof rule, { target: Variant, groups: [] }));
  for (const property of new Set(partial ? rules.map(({ propertyName }) => propertyName) : []))
    library.ValidateIf((_, value) => value !== undefined)(Variant.prototype, property);
  return Variant;
}

const variantsOf = memoise<Constructor, Map<string, Constructor>>(() => new Map());

/** A subclass that class-validator judges as the variation asks; the class itself where that changes nothing. */
export function variantOf(Class: Constructor, { partial, groups }: Variation): Constructor {
  const rules = groups && loadedValidator()?.getMetadataStorage().getTargetValidationMetadatas(Class, '', false, false);
  // A class without groups is varied too if it nests others, since class-validator judges those with its options.
  const matters = rules?.some((rule) => groupsOf(rule).length > 0 || rule.type === 'nestedValidation');
  if (!partial && !matters) return Class;
  const variation = { partial, groups: matters ? groups : undefined };
  const key = JSON.stringify(variation);
  const variant = variantsOf(Class).get(key) ?? derive(Class, variation);
  variantsOf(Class).set(key, variant);
  return variant;
}
