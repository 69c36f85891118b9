import 'reflect-metadata';
import type { Constructor } from '../core/json.js';
import { lineage } from '../core/lineage.js';
import { shared } from '../core/shared.js';
import { extend, protectedBy, withoutPromises } from './inherit-options.js';
import type { ToolOptions } from '../registry/tool-options.js';
import type { Site } from './stack-frames.js';
import { ownToolset, type ToolsetOptions } from './toolset.js';

const DECLARATIONS = Symbol.for('toolwright.declarations');

/** One use of `@tool`. */
export interface Declaration {
  options: ToolOptions;
  site: Site;
}

/** Methods that are declared as tools from outside their class, which stays as it is. */
export type Listing = ReadonlyMap<string, Declaration>;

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

/** The uses of `@toolset`, from the base class down. */
export const toolsetsOf = (prototype: object): ToolsetOptions[] =>
  lineage(prototype).flatMap((level) => ownToolset(level) ?? []);

export const prefixOf = (prototype: object): string | undefined =>
  toolsetsOf(prototype).findLast(({ prefix }) => prefix !== undefined)?.prefix;

function defaultsAt(level: object): ToolOptions {
  const { instructions, prefix, inject, omit, ...defaults } = ownToolset(level) ?? {};
  return defaults;
}

/** Adds the listed methods whose code is at this level. A listing's options go over those of a `@tool` there. */
function addListed(declarations: Map<string, Declaration>, level: object, prototype: object, listing?: Listing): void {
  for (const [method, { options, site }] of listing ?? []) {
    if (lineage(prototype).findLast((it) => Object.hasOwn(it, method)) !== level) continue;
    const own = declarations.get(method);
    declarations.set(method, { options: extend(own?.options ?? {}, options), site: own?.site ?? site });
  }
}

/**
 * Reads metadata alone, so no getter is ever triggered.
 *
 * @param listing Takes these methods, and no others.
 */
export function toolMethodsOf(prototype: object, listing?: Listing): ToolMethod[] {
  const methods = new Map<string, ToolMethod>();
  /** For each method, the defaults of the class that holds its code. */
  const local = new Map<string, ToolOptions>();
  let defaults: ToolOptions = {};
  for (const level of lineage(prototype)) {
    const declarations = declarationsAt(level);
    addListed(declarations, level, prototype, listing);
    const added = defaultsAt(level);
    defaults = extend(defaults, added);
    for (const inherited of methods.values()) inherited.options = protectedBy(added, inherited.options);
    for (const method of new Set([...methods.keys(), ...declarations.keys()])) {
      const [parent, own] = [methods.get(method), declarations.get(method)];
      const site = own?.site ?? parent?.site;
      if (!site || !(own ?? Object.hasOwn(level, method))) continue;
      const declaredIn = [level.constructor as Constructor, ...(parent?.declaredIn ?? [])];
      const options = extend(withoutPromises(parent?.options ?? {}), own?.options);
      methods.set(method, { method, site, declaredIn, options });
      local.set(method, added);
    }
  }
  const { concurrent, ...everywhere } = withoutPromises(defaults);
  const taken = [...methods.values()].filter(({ method }) => listing?.has(method) ?? true);
  return taken.map((it) => ({
    ...it,
    options: extend(extend(extend({}, local.get(it.method)), everywhere), it.options),
  }));
}
