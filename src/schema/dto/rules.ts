import type { MetadataStorage, ValidatorConstraintInterface } from 'class-validator';
import type { Constructor } from '../../core/json.js';
import { loadedValidator } from './libraries.cjs';
import { hasChosenGroups } from './variant.js';

type Metadata = ReturnType<MetadataStorage['getTargetValidationMetadatas']>[number];

export type Condition = (object: object, value: unknown) => unknown;

/** One class-validator decorator that tests a value. */
export interface Rule extends Partial<Pick<Metadata, 'message' | 'each' | 'validateIf'>> {
  name: string;
  constraints: unknown[] | undefined;
  builtIn: boolean;
  /** The validator without its dependencies, which a container may not have yet. */
  prototype: Partial<ValidatorConstraintInterface>;
}

export interface PropertyRules {
  rules: Rule[];
  validateIf: Condition[];
  /** Where its `@IsOptional` is. It is `overridden` when a subclass decorates the field again without one. */
  optional?: 'declared' | 'overridden';
  nested: boolean;
  /** Some decorator has `each`, so the value is a collection. */
  each: boolean;
}

/** `@IsOptional` has no name before class-validator 0.14.2, but always this body. */
const IS_OPTIONAL = /([\w$]+\[[\w$]+\]) ?!== ?null ?&& ?\1 ?!== ?(undefined|void 0)/;

const metadataOf = (Class: Constructor): Metadata[] =>
  loadedValidator()?.getMetadataStorage().getTargetValidationMetadatas(Class, '', false, hasChosenGroups(Class)) ?? [];

const isRule = ({ constraintCls }: Partial<Metadata>) => constraintCls !== undefined;

const prototypeOf = ({ constraintCls }: Metadata) => constraintCls.prototype as Rule['prototype'];

/** Carries one of each built-in rule that has been met. */
class Originals extends Object {}
const originals = new Map<string, Metadata | undefined>();

function originalOf(name: string): Metadata | undefined {
  if (originals.has(name)) return originals.get(name);
  const wanted = name === 'isLength' ? 'length' : name.toLowerCase();
  const [, decorator] =
    Object.entries(loadedValidator() ?? {}).find(
      ([key]) => /^(?!Valid|Meta)[A-Z][a-z]/.test(key) && key.toLowerCase() === wanted,
    ) ?? [];
  (decorator as ((limit: object) => PropertyDecorator) | undefined)?.({})(Originals.prototype, name);
  const original = metadataOf(Originals).find((it) => it.propertyName === name && isRule(it));
  return originals.set(name, original).get(name);
}

/** A custom rule may take a built-in one's name, such as `matches`, so their messages are compared too. */
function isBuiltIn(metadata: Metadata, name: string): boolean {
  const original = originalOf(name);
  const args = { constraints: metadata.constraints, value: '', property: '', targetName: '', object: {} };
  const wording = (rule: Metadata) => prototypeOf(rule).defaultMessage?.(args).replace('each value in ', '');
  try {
    return original !== undefined && wording(original) === wording(metadata);
  } catch {
    return false;
  }
}

function ruleOf(metadata: Metadata): Rule {
  const { constraintCls, constraints, message, each, validateIf } = metadata;
  const [constraint] = loadedValidator()?.getMetadataStorage().getTargetValidatorConstraints(constraintCls) ?? [];
  const name = metadata.name ?? constraint?.name ?? 'custom';
  const builtIn = isBuiltIn(metadata, name);
  return { name, constraints, message, each, validateIf, builtIn, prototype: prototypeOf(metadata) };
}

/** Reads a class's class-validator decorators, by property, starting with those that it inherits. */
export function readRules(Class: Constructor): Map<string, PropertyRules> {
  const properties = new Map<string, PropertyRules>();
  const optionalIn = new Map<string, unknown>();
  for (const metadata of metadataOf(Class).sort((a, b) => Number(a.target === Class) - Number(b.target === Class))) {
    const { propertyName, type, target } = metadata;
    const property = properties.get(propertyName) ?? noRules();
    properties.set(propertyName, property);
    const condition = type === 'conditionalValidation' ? (metadata.constraints[0] as Condition) : undefined;
    if (condition && (metadata.name === 'isOptional' || IS_OPTIONAL.test(String(condition)))) {
      optionalIn.set(propertyName, target);
    } else if (condition) property.validateIf.push(condition);
    if (optionalIn.has(propertyName))
      property.optional = optionalIn.get(propertyName) === target ? 'declared' : 'overridden';
    if (type === 'nestedValidation') property.nested = true;
    if (metadata.each) property.each = true;
    // Decorators run from the bottom up; this restores the order in which they were written.
    if (isRule(metadata)) property.rules.unshift(ruleOf(metadata));
  }
  return properties;
}

/** The properties with a decorator that holds for some validation groups only. */
export const groupedProperties = (Class: Constructor): Set<string> =>
  new Set(
    metadataOf(Class).flatMap(({ groups, propertyName }) =>
      (groups as string[] | undefined)?.length ? propertyName : [],
    ),
  );

export function noRules(): PropertyRules {
  return { rules: [], validateIf: [], nested: false, each: false };
}
