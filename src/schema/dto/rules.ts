import type { Constructor } from '../../core/json.js';
import { lineage } from './lineage.js';

export interface RuleArguments {
  targetName: string;
  property: string;
  object: object;
  value: unknown;
  constraints: unknown[] | undefined;
}

export type Condition = (object: object, value: unknown) => unknown;

interface Validator {
  validate(value: unknown, args: RuleArguments): unknown;
  defaultMessage?(args: RuleArguments): string;
}

interface Metadata {
  type: string;
  name?: string;
  propertyName: string;
  constraints?: unknown[];
  constraintCls?: { prototype: Partial<Validator> };
  message?: string | ((args: RuleArguments) => string);
  each?: boolean;
  validateIf?: Condition;
}

interface Storage {
  validationMetadatas: Map<unknown, Metadata[]>;
  getTargetValidatorConstraints(Class: unknown): { name?: string; readonly instance: Validator }[];
}

/** One class-validator decorator that tests a value. */
export interface Rule extends Pick<Metadata, 'constraints' | 'message' | 'each' | 'validateIf'> {
  name: string;
  /** Declared as functions, like every built-in rule, and not as a class. */
  inline: boolean;
  /** The validator without its dependencies, which a container may not have yet. */
  prototype: Partial<Validator>;
  validator(): Validator;
}

export interface PropertyRules {
  rules: Rule[];
  /** `@IsOptional` and `@ValidateIf`: the rules apply only when all of these hold. */
  conditions: Condition[];
  /** The conditions from `@ValidateIf` alone. */
  validateIf: Condition[];
  optional: boolean;
  nested: boolean;
  /** Some decorator has `each`, so the value is a collection. */
  each: boolean;
}

/** The body of the class that class-validator wraps around an inline validator. */
const DELEGATES = /^[^{]*\{\s*return [\w$]+\.validate\([\w$, ]+\);?\s*\}$/;
/** `@IsOptional` has no name before class-validator 0.14.2, but always this body. */
const IS_OPTIONAL = /([\w$]+\[[\w$]+\]) ?!== ?null ?&& ?\1 ?!== ?(undefined|void 0)/;

/** Every copy of class-validator shares this store, so reading it loads nothing and survives any bundler. */
const storage = () => (globalThis as { classValidatorMetadataStorage?: Storage }).classValidatorMetadataStorage;

/** As in class-validator, a class's own decorators on a property replace the inherited ones of the same kind. */
function metadataOf(Class: Constructor): Metadata[] {
  const lists = lineage(Class).map((owner) => storage()?.validationMetadatas.get(owner) ?? []);
  const own = lists.pop() ?? [];
  const replaced = ({ propertyName, type }: Metadata) =>
    own.some((metadata) => metadata.propertyName === propertyName && metadata.type === type);
  return [...lists.flat().filter((metadata) => !replaced(metadata)), ...own];
}

function rulesOf({ constraintCls, constraints, message, each, validateIf, name }: Metadata): Rule[] {
  const prototype = constraintCls?.prototype ?? {};
  // The container searches all its instances on each look-up, and an inline validator has no state to keep there.
  const inline = DELEGATES.test(String(prototype.validate));
  return (storage()?.getTargetValidatorConstraints(constraintCls) ?? []).map((constraint) => ({
    ...{ name: name ?? constraint.name ?? 'custom', constraints, message, each, validateIf, inline, prototype },
    validator: inline ? () => prototype as Validator : () => constraint.instance,
  }));
}

/** Reads a class's class-validator decorators, by property. The cost does not depend on how many classes there are. */
export function readRules(Class: Constructor): Map<string, PropertyRules> {
  const properties = new Map<string, PropertyRules>();
  for (const metadata of metadataOf(Class)) {
    const property = properties.get(metadata.propertyName) ?? noRules();
    properties.set(metadata.propertyName, property);
    if (metadata.type === 'conditionalValidation') {
      const condition = metadata.constraints?.[0] as Condition;
      property.conditions.push(condition);
      if (metadata.name === 'isOptional' || IS_OPTIONAL.test(String(condition))) property.optional = true;
      else property.validateIf.push(condition);
    }
    if (metadata.type === 'nestedValidation') property.nested = true;
    if (metadata.each) property.each = true;
    // Decorators run from the bottom up; this restores the order in which they were written.
    if (metadata.constraintCls) property.rules.unshift(...rulesOf(metadata));
  }
  return properties;
}

export function noRules(): PropertyRules {
  return { rules: [], conditions: [], validateIf: [], optional: false, nested: false, each: false };
}
