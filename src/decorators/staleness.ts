import type { Constructor } from '../core/json.js';
import { isDto } from '../schema/dto/fields.js';
import { type Binding, parameterListOf } from '../schema/parameter-list.js';
import type { StoredSignature } from '../schema/stored-signature.js';
import { hasOtherDefault } from './changed-default.js';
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

/**
 * Says how a method visibly differs from the signature that was read for it, if it does.
 *
 * @param keepsNames No minifier has been at the method.
 */
export function describeChange(
  owner: Constructor,
  method: string,
  signature: StoredSignature,
  keepsNames: boolean,
  unwrapped?: unknown,
): string | undefined {
  const { written, parameters } = signature;
  const was = `(${written.map((name) => name || '{…}').join(', ')})`;
  const names = parameterNames(codeOf(owner, method, unwrapped), method);
  if (names && (names.length !== written.length || (keepsNames && !sameNames(names, written)))) {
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

/** Says which parameter is now a DTO other than the class that was generated for it, where types are emitted. */
export function describeClass(owner: Constructor, method: string, { parameters }: StoredSignature): string | undefined {
  const emitted = Reflect.getOwnMetadata('design:paramtypes', owner.prototype as object, method) as
    unknown[] | undefined;
  if (emitted?.length !== parameters.length) return undefined;
  const changed = parameters.find(({ schema }, index) => {
    const now = emitted[index];
    return schema?.type === 'object' && now !== Object && now !== schema.instanceOf && isDto(now);
  });
  return changed && `the type of ${changed.name} has changed`;
}

/** Says which of a method's defaults is no longer the one that was generated, as far as its text shows. */
export function describeDefault(
  code: string,
  method: string,
  { parameters, written, completes, members = {} }: StoredSignature,
  keepsNames: boolean,
): string | undefined {
  const running = runningParameters(code, method);
  // A package's declarations show no defaults, and a tuple that is spread has a parameter for each of its items.
  if (!running || completes === 'inherited' || parameters.length !== written.length) return undefined;
  const changed = parameters.find((parameter, index) => {
    const binding = running[index];
    const [dot, member] = binding?.initialiser.slice(-2) ?? [];
    const isMember = dot === '.' && keepsNames && Object.hasOwn(members, parameter.name);
    return isMember ? member !== members[parameter.name] : binding && hasOtherDefault(binding, parameter, keepsNames);
  });
  return changed && `the default of ${changed.name} has changed`;
}

function sameNames(now: string[], written: string[]): boolean {
  // Bundlers add to a name that would shadow another: `query2`, `query$1`, `_query`.
  const stem = (name: string) => name.replace(/^_|[$_]?\d+$/g, '');
  return now.every((name, index) => {
    const original = written[index];
    return name === original || !name || !original || (!written.includes(name) && stem(name) === stem(original));
  });
}

/** A method's parameters, with no name for a pattern; nothing where the list is not the source's. */
function runningParameters(code: string, method: string): Binding[] | undefined {
  const start = code.indexOf('(');
  // A decorator's wrapper has another name or none, and a compiler that rewrites parameters reads `arguments`.
  if (code.slice(0, start).replace(/^async\b|[\s*'"]/g, '') !== method || /\barguments\b/.test(code)) return undefined;
  return parameterListOf(code)?.parameters;
}

export const parameterNames = (code: string, method: string): string[] | undefined =>
  runningParameters(code, method)?.map(({ name }) => name);
