import { ToolwrightError } from '../core/errors.js';
import { lineage } from '../core/lineage.js';
import { declare, ownDeclarations, untraced, type Declaration } from './declarations.js';
import type { ToolOptions } from '../registry/tool-options.js';
import { noteToolSite, type Site } from './signature-of.js';

/** Works as a legacy (`experimentalDecorators`) and as a standard method decorator. */
export interface ToolDecorator {
  (prototype: object, method: string, descriptor: PropertyDescriptor): void;
  (method: (...parameters: never[]) => unknown, context: ClassMethodDecoratorContext): void;
}

const FRAMES = 10;

/** Records who called `entry`. The text is only formatted if someone reads it. */
export function captureSite(entry: (...parameters: never[]) => unknown): Site {
  const site = {};
  // The source is found by these frames, so a process that keeps none must still give some.
  const { stackTraceLimit } = Error;
  const isShort = stackTraceLimit < FRAMES && Reflect.set(Error, 'stackTraceLimit', FRAMES);
  Error.captureStackTrace(site, entry);
  if (isShort) Error.stackTraceLimit = stackTraceLimit;
  return site;
}

function misplaced(place: string): ToolwrightError {
  const remedy = 'Put it on a public instance method, not on a static member, a field, a getter or a #private method.';
  return new ToolwrightError('misplaced_decorator', `@tool cannot go on ${place}. ${remedy}`);
}

function declareLegacy(
  target: object,
  key: string | symbol,
  descriptor: PropertyDescriptor | undefined,
  declaration: Declaration,
) {
  const owner = typeof target === 'function' ? target.name : target.constructor.name;
  if (typeof target === 'function' || typeof key !== 'string' || typeof descriptor?.value !== 'function') {
    throw misplaced(`${owner}.${String(key)}`);
  }
  // Compilers put the decorated method in place only after its last decorator.
  declaration.site.original = Reflect.get(target, key);
  declare(target, key, declaration);
}

/** A standard decorator is not told its class, so the first instance has to reveal it. */
function declareStandard(method: object, context: DecoratorContext, declaration: Declaration): void {
  const { name } = context;
  if (context.kind !== 'method' || context.static || context.private || typeof name !== 'string')
    throw misplaced(String(name));
  untraced.set(method, declaration);
  let declared = false;
  context.addInitializer(function (this: unknown) {
    if (declared) return;
    declared = true;
    untraced.delete(method);
    const definers = lineage(Object.getPrototypeOf(this) as object).filter((level) => Object.hasOwn(level, name));
    // When another decorator has wrapped the method: initialisers run from the base class down.
    const owner =
      definers.find((level) => Object.getOwnPropertyDescriptor(level, name)?.value === method) ??
      definers[definers.findLastIndex((level) => ownDeclarations(level)?.has(name)) + 1];
    if (owner) declare(owner, name, declaration);
  });
}

/**
 * Marks a method as a tool. Its signature and JSDoc are the schema; with no description, the JSDoc summary is used.
 * The method itself is left as it is.
 *
 * @example
 * class Calculator {
 *   \@tool('Add two numbers.', { readOnly: true })
 *   add(a: number, b: number) {
 *     return a + b;
 *   }
 * }
 */
export function tool(description?: string, options?: Omit<ToolOptions, 'description'>): ToolDecorator;
export function tool(options: ToolOptions): ToolDecorator;
export function tool(first?: string | ToolOptions, second?: ToolOptions): ToolDecorator {
  if (typeof first === 'function' || typeof second === 'string') {
    throw new ToolwrightError('misplaced_decorator', "@tool needs its parentheses: write @tool('What it does.').");
  }
  const options = typeof first === 'object' ? first : { ...second, description: first };
  const declaration = { options, site: captureSite(tool) };
  noteToolSite(declaration.site);
  return (target: object, key: string | DecoratorContext, descriptor?: PropertyDescriptor) => {
    declaration.site.method = typeof key === 'object' ? target : descriptor?.value;
    if (typeof key === 'object') declareStandard(target, key, declaration);
    else declareLegacy(target, key, descriptor, declaration);
  };
}
