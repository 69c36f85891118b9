import type { Constructor } from '../core/json.js';
import { parameterListOf } from '../schema/parameter-list.js';
import type { StoredSignature } from '../schema/stored-signature.js';
import { ownDeclarations } from './declarations.js';

const EMITTED_TYPES = new Map<unknown, string>([
  [String, 'string'],
  [Number, 'number'],
  [Boolean, 'boolean'],
  [Array, 'array'],
]);

/** The text of a method, from under any decorator that has wrapped it since `@tool` met it as `unwrapped`. */
export function codeOf(owner: Constructor, method: string, unwrapped: unknown): string {
  const current = String(Object.getOwnPropertyDescriptor(owner.prototype, method)?.value);
  // What `@tool` met may be an ancestor's method, whose parameters are not this one's.
  const isWrapped = !parameterNames(current, method) && ownDeclarations(owner.prototype as object)?.has(method);
  return isWrapped ? String(unwrapped) : current;
}

/** Says how a method visibly differs from the signature that was generated for it, if it does. */
export function describeChange(
  owner: Constructor,
  method: string,
  signature: StoredSignature,
  sourceName: string,
  unwrapped?: unknown,
): string | undefined {
  const { written, parameters } = signature;
  const was = `(${written.map((name) => name || '{…}').join(', ')})`;
  const code = codeOf(owner, method, unwrapped);
  const names = parameterNames(code, method);
  if (names && !sameNames(names, written, () => isMinified(names, written, code, owner, sourceName))) {
    return `its parameters were ${was} and are now (${names.map((name) => name || '{…}').join(', ')})`;
  }

  const emitted = Reflect.getOwnMetadata('design:paramtypes', owner.prototype as object, method) as
    unknown[] | undefined;
  if (!emitted || parameters.length !== written.length) return undefined;
  // Where the names can be seen they have been counted already, and SWC also emits a type for `this`.
  if (emitted.length !== written.length)
    return names ? undefined : `it had ${written.length} parameters, ${was}, and now has ${emitted.length}`;
  const changed = parameters.find(({ schema, rest }, index) => {
    const now = EMITTED_TYPES.get(emitted[index]);
    return now && !rest && schema?.type && !String(schema.type).replace('integer', 'number').includes(now);
  });
  return changed && `the type of ${changed.name} has changed`;
}

function sameNames(now: string[], written: string[], mayBeMinified: () => boolean): boolean {
  if (now.length !== written.length) return false;
  // Bundlers add to a name that would shadow another: `query2`, `query$1`, `_query`.
  const isRenamed = (name: string, original = '') =>
    !written.includes(name) &&
    name.replace(/^_/, '').startsWith(original) &&
    /^[$_]?\d*$/.test(name.replace(/^_/, '').slice(original.length));
  return (
    now.every((name, i) => name === written[i] || !name || !written[i] || isRenamed(name, written[i])) ||
    mayBeMinified()
  );
}

function isMinified(now: string[], written: string[], code: string, owner: Constructor, sourceName: string): boolean {
  if (now.some((name) => name.length > 2) || /^[^(]*\([^)]*(, |\) \{)/.test(code)) return false;
  // With `(a, b)` turned into `(b, a)`, a class that has kept its own name shows that no minifier did it.
  const isReordered = now.every((name) => written.includes(name));
  return !(isReordered && new RegExp(`^class _?${sourceName.replaceAll('$', '\\$')}\\b`).test(String(owner)));
}

/** The names in a method's parameter list, with `''` for a pattern; nothing where the list is not the source's. */
export function parameterNames(code: string, method: string): string[] | undefined {
  const start = code.indexOf('(');
  // A decorator's wrapper has another name or none, and a compiler that rewrites parameters reads `arguments`.
  if (code.slice(0, start).replace(/^async\b|[\s*'"]/g, '') !== method || /\barguments\b/.test(code)) return undefined;
  return parameterListOf(code)?.parameters.map(({ name }) => name);
}
