import 'reflect-metadata';
import type { Constructor } from '../core/json.js';
import { shared } from '../core/shared.js';
import type { ToolOptions } from '../registry/define-tool.js';
import type { Site } from './signature-of.js';

const DECLARATIONS = Symbol.for('toolwright.declarations');

/** One use of `@tool`. */
export interface Declaration {
  options: ToolOptions;
  site: Site;
}

/** A tool method as a class has it, after inheritance. */
export interface ToolMethod extends Declaration {
  method: string;
  /** The classes that define the method, nearest first. */
  declaredIn: Constructor[];
}

export function ownDeclarations(prototype: object): Map<string, Declaration> | undefined {
  return Reflect.getOwnMetadata(DECLARATIONS, prototype) as Map<string, Declaration> | undefined;
}

export function declare(prototype: object, method: string, declaration: Declaration): void {
  const declarations = ownDeclarations(prototype) ?? new Map<string, Declaration>();
  Reflect.defineMetadata(DECLARATIONS, declarations.set(method, declaration), prototype);
}

/** By their methods, the uses of the standard decorator that no instance has yet traced to a class. */
export const untraced = shared('untraced', () => new WeakMap<object, Declaration>());

/** A base class that extracts its own tools does so before its subclass's decorators have seen the instance. */
function declarationsAt(prototype: object): Map<string, Declaration> {
  const declarations = new Map(ownDeclarations(prototype));
  for (const method of Object.getOwnPropertyNames(prototype)) {
    const declaration = untraced.get(Object.getOwnPropertyDescriptor(prototype, method)?.value as object);
    if (declaration) declarations.set(method, declaration);
  }
  return declarations;
}

/** The chain from the base class down to `prototype`. */
export function lineage(prototype: object | null): object[] {
  return prototype ? [...lineage(Object.getPrototypeOf(prototype) as object | null), prototype] : [];
}

/** An override keeps its parent's options, except the promises that only held for the parent's code. */
function override(parent: ToolOptions, own: ToolOptions = {}): ToolOptions {
  const { readOnly, idempotent, ...kept } = parent;
  const given: ToolOptions = Object.fromEntries(Object.entries(own).filter(([, value]) => value !== undefined));
  return { ...kept, ...given, ...(kept.inject && { inject: { ...kept.inject, ...given.inject } }) };
}

/** Reads metadata alone, so no getter is ever triggered. */
export function toolMethodsOf(prototype: object): ToolMethod[] {
  const methods = new Map<string, ToolMethod>();
  for (const level of lineage(prototype)) {
    const declarations = declarationsAt(level);
    for (const method of new Set([...methods.keys(), ...declarations.keys()])) {
      const [parent, own] = [methods.get(method), declarations.get(method)];
      const site = own?.site ?? parent?.site;
      if (!site || !(own ?? Object.hasOwn(level, method))) continue;
      const declaredIn = [level.constructor as Constructor, ...(parent?.declaredIn ?? [])];
      methods.set(method, { method, site, declaredIn, options: override(parent?.options ?? {}, own?.options) });
    }
  }
  return [...methods.values()];
}
