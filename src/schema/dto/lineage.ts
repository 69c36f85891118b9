import type { Constructor } from '../../core/json.js';

/** A class and its ancestors, oldest first. */
export function lineage(Class: Constructor): Constructor[] {
  const parent: unknown = Object.getPrototypeOf(Class);
  return typeof parent === 'function' && parent !== Function.prototype && 'prototype' in parent
    ? [...lineage(parent as Constructor), Class]
    : [Class];
}
