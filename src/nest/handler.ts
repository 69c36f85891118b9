import {
  EXCEPTION_FILTERS_METADATA,
  GUARDS_METADATA,
  INTERCEPTORS_METADATA,
  PIPES_METADATA,
} from '@nestjs/common/constants.js';
import type { Constructor } from '../core/json.js';
import type { RouteMarks } from '../core/tool.js';
import { ToolwrightError, type Tool } from '../index.js';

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
function merge(name: string, versions: readonly object[]): Method {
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

/** Refuses a method that has fewer guards, or less metadata for them to read, than its source gives it. */
function checkMarks(method: Method, { guards, keys }: RouteMarks, origin: string): void {
  const kept = (Reflect.getMetadata(GUARDS_METADATA, method) ?? []) as unknown[];
  const lostKey = keys.find((key) => !Reflect.hasMetadata(key, method));
  if (kept.length >= guards && lostKey === undefined) return;
  throw new ToolwrightError(
    'guard_lost',
    `${origin} has lost ${kept.length < guards ? 'a guard' : `its "${lostKey ?? ''}" metadata`}: a decorator that replaces the method stands above the one that sets it. ` +
      'Move the replacing decorator to the bottom. If you have removed the other, run `npx toolwright generate`.',
  );
}

export function handlerOf({ name, origin, source }: Tool): Handler {
  if (!source) return { toolset: FunctionTools, sample: new FunctionTools(), method: merge(name, []), definers: [] };
  const prototype = source.toolset.prototype as object;
  const definers = definersOf(prototype, source.method);
  const versions = definers.map((definer) => Reflect.get(definer.prototype as object, source.method) as Method);
  // A decorator that replaces a method leaves the metadata of those below it on the old function.
  const all = [...(source.replaced ?? []), ...versions];
  const method = all.length === 1 ? (versions[0] as Method) : merge(source.method, all);
  if (source.marks) checkMarks(method, source.marks, origin);
  return { toolset: source.toolset, sample: Object.create(prototype) as object, method, definers };
}
