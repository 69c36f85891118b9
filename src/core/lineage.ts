/** A class and the classes that it extends, or a prototype and those behind it, from the base down. */
export function lineage<T extends object>(start: T | null): T[] {
  if (start === null || start === Function.prototype) return [];
  return [...lineage(Object.getPrototypeOf(start) as T | null), start];
}
