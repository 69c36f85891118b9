import type { MaybePromise } from '../core/json.js';
import type { ToolOptions } from '../registry/tool-options.js';

/** Gives `base` the options of `own`. Entries of `inject` and `omit` are added, and `undefined` changes nothing. */
export function extend(base: ToolOptions, own: ToolOptions = {}): ToolOptions {
  const given: ToolOptions = Object.fromEntries(Object.entries(own).filter(([, value]) => value !== undefined));
  return {
    ...base,
    ...given,
    ...(base.inject && { inject: { ...base.inject, ...given.inject } }),
    ...(base.omit && given.omit && { omit: [...base.omit, ...given.omit] }),
  };
}

/** These promise something of one body of code, so they never pass to other code. */
export function withoutPromises({ readOnly, idempotent, resumable, ...kept }: ToolOptions): ToolOptions {
  return kept;
}

type Check<A extends unknown[]> = boolean | ((...args: A) => MaybePromise<boolean>) | undefined;

/** A check that gives `lenient` only when both do. */
function stricter<A extends unknown[]>(own: Check<A>, added: Check<A>, lenient: boolean): Check<A> {
  if (own === undefined || added === undefined || added === lenient || own === !lenient) return own;
  if (typeof own !== 'function' || typeof added !== 'function') return added;
  return async (...args) => ((await added(...args)) === lenient ? own(...args) : !lenient);
}

/** A subclass that protects all its tools means the inherited ones too, whatever those say for themselves. */
export function protectedBy(added: ToolOptions, inherited: ToolOptions): ToolOptions {
  return extend(inherited, {
    needsApproval: stricter(inherited.needsApproval, added.needsApproval, false),
    enabled: stricter(inherited.enabled, added.enabled, true),
  });
}
