import type { Constructor } from '../core/json.js';
import { SCHEMAS_KEY, type StoredToolset } from '../schema/stored-signature.js';

interface Slot {
  value?: StoredToolset;
  get?: () => StoredToolset;
}

const SCHEMAS = Symbol.for(SCHEMAS_KEY);
const built = new WeakMap<object, StoredToolset>();

/** The schemas on a class itself: a value from `registerSchemas()`, or a build plugin's getter, which is run once. */
export function ownTable(toolset: Constructor): StoredToolset | undefined {
  const { value, get } = (Object.getOwnPropertyDescriptor(toolset, SCHEMAS) ?? {}) as Slot;
  if (get && !built.has(get)) built.set(get, get());
  return get ? built.get(get) : value;
}
