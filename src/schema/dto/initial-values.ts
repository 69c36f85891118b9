import { type Constructor, isRecord } from '../../core/json.js';
import { lineage } from '../../core/lineage.js';
import { memoise } from '../memoise.js';

export interface InitialValues {
  /** A new instance's own properties. Under `useDefineForClassFields` these include the ones with no initialiser. */
  values: Record<string, unknown>;
  /** The initial values that can be shown as defaults: JSON, and the same for every instance. */
  defaults: Map<string, unknown>;
  /** The fields whose initial values are not to be used. */
  cleared: string[];
}

const DAY = 86_400_000;

function isJson(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object')
    return typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
  if (value === null) return true;
  const isPlain = Array.isArray(value) || (isRecord(value) && value.constructor === Object);
  return isPlain && depth < 10 && Object.values(value).every((item) => isJson(item, depth + 1));
}

/** Two instances made in a row agree on the time, but it is no constant. */
function readsTheClock(value: unknown): boolean {
  const times =
    typeof value === 'number' ? [value, value * 1000] : typeof value === 'string' ? [Date.parse(value)] : [];
  return times.some((time) => Math.abs(time - Date.now()) < 2 * DAY);
}

export function instantiate(Class: Constructor): Record<string, unknown> {
  return new (Class as new () => Record<string, unknown>)();
}

/** Nest marks the class that `PartialType` makes by its name alone, which an application's own class may share. */
const isPartialType = (Class: Constructor) =>
  Class.name.startsWith('Partial') && String(Class).includes('inheritPropertyInitializers');

/** Field initialisers leave no metadata, so they are read from new instances. */
export const initialValuesOf = memoise((Class: Constructor): InitialValues => {
  const values = { ...instantiate(Class) };
  const again = instantiate(Class);
  const isLike = (other: Record<string, unknown>, key: string) =>
    JSON.stringify(values[key]) === JSON.stringify(other[key]);
  const isConstant = (key: string) => isJson(values[key]) && !readsTheClock(values[key]) && isLike(again, key);

  // `PartialType` copies initialisers, by which an update would reset each field that it leaves out.
  const partial = lineage(Class).findLast(isPartialType);
  const copies = partial ? instantiate(partial) : {};
  const cleared = Object.keys(copies).filter((key) => !isConstant(key) || isLike(copies, key));

  const shown = Object.keys(values).filter((key) => isConstant(key) && !cleared.includes(key));
  return { values, defaults: new Map(shown.map((key) => [key, values[key]])), cleared };
});
