/** Any value that JSON can hold. */
export type Json = null | boolean | number | string | Json[] | JsonObject;

/** A JSON value with named fields. */
export interface JsonObject {
  [key: string]: Json;
}

export type JsonType = 'null' | 'boolean' | 'integer' | 'number' | 'string' | 'array' | 'object';

/** A JSON Schema (2020-12). The keywords Toolwright reads are typed; any other is passed on. */
export interface JsonSchema {
  type?: JsonType | JsonType[];
  description?: string;
  default?: unknown;
  examples?: unknown[];
  enum?: Json[];
  const?: Json;
  format?: string;
  pattern?: string;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: JsonSchema | boolean;
  items?: JsonSchema | false;
  prefixItems?: JsonSchema[];
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  allOf?: JsonSchema[];
  $ref?: string;
  $defs?: Record<string, JsonSchema>;
  [keyword: string]: unknown;
}

export type MaybePromise<T> = T | Promise<T>;

/** A class whose instances are `T`, whatever its constructor takes. */
export type Constructor<T = unknown> = abstract new (...args: never[]) => T;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Unlike `Object.hasOwn`, this costs nothing inside `for…in`, which is the quickest way through an object's fields. */
export const isOwn = (object: object, key: string): boolean => Object.prototype.hasOwnProperty.call(object, key);

/** True for any thenable, since ORMs return query builders that are not real promises. */
export function isPromise<T>(value: T | PromiseLike<T>): value is PromiseLike<T> {
  return typeof (value as { then?: unknown } | null | undefined)?.then === 'function';
}

/** Has a throw reject, as `async` does, but gives the work's own promise, with no frame to be kept while it waits. */
export function promiseOf<T>(work: () => MaybePromise<T>): Promise<T> {
  try {
    return Promise.resolve(work());
  } catch (error) {
    // eslint-disable-next-line @typescript-eslint/prefer-promise-reject-errors -- it is passed on as it was thrown.
    return Promise.reject(error);
  }
}

/** Continues with a value at once if it is ready, so that synchronous work never waits for the event loop. */
export function andThen<T, U>(value: MaybePromise<T>, next: (value: T) => MaybePromise<U>): MaybePromise<U> {
  return isPromise(value) ? Promise.resolve(value).then(next) : next(value);
}
