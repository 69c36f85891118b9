import {
  EXCEPTION_FILTERS_METADATA,
  GUARDS_METADATA,
  INTERCEPTORS_METADATA,
  PIPES_METADATA,
} from '@nestjs/common/constants.js';
import type { Constructor, Tool } from '../index.js';

export const ENHANCER_KEYS = {
  guards: GUARDS_METADATA,
  interceptors: INTERCEPTORS_METADATA,
  pipes: PIPES_METADATA,
  filters: EXCEPTION_FILTERS_METADATA,
};

type Method = (...parameters: unknown[]) => unknown;

/** What an `ExecutionContext` names as a tool's class and handler. */
export interface Handler {
  toolset: Constructor;
  /** An instance for Nest to read the class from. It is never called. */
  sample: object;
  method: Method;
  /** The classes that define the method, from the base class down. */
  definers: Constructor[];
}

// eslint-disable-next-line @typescript-eslint/no-extraneous-class -- guards expect every handler to have a class.
class FunctionTools {}

function definersOf(prototype: object | null, method: string): Constructor[] {
  if (!prototype) return [];
  const above = definersOf(Object.getPrototypeOf(prototype) as object | null, method);
  return Object.hasOwn(prototype, method) ? [...above, prototype.constructor as Constructor] : above;
}

/**
 * Nest keeps a method's metadata on the function, so an override would shed its parent's guards and roles. The result
 * has the enhancers of all the versions and, of other metadata, the nearest value. No version is changed.
 */
function merge(name: string, versions: Method[]): Method {
  const merged = Object.defineProperty(() => undefined, 'name', { value: name });
  for (const version of versions) {
    for (const key of Reflect.getOwnMetadataKeys(version) as string[]) {
      const value: unknown = Reflect.getOwnMetadata(key, version);
      const inherited = Object.values(ENHANCER_KEYS).includes(key) && (Reflect.getMetadata(key, merged) as unknown[]);
      Reflect.defineMetadata(key, inherited ? [...new Set([...inherited, ...(value as unknown[])])] : value, merged);
    }
  }
  return merged;
}

export function handlerOf({ name, source }: Tool): Handler {
  if (!source) return { toolset: FunctionTools, sample: new FunctionTools(), method: merge(name, []), definers: [] };
  const prototype = source.toolset.prototype as object;
  const definers = definersOf(prototype, source.method);
  const versions = definers.map((definer) => Reflect.get(definer.prototype as object, source.method) as Method);
  const method = versions.length === 1 ? (versions[0] as Method) : merge(source.method, versions);
  return { toolset: source.toolset, sample: Object.create(prototype) as object, method, definers };
}
