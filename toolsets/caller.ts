import { scopes } from '../src/core/scope.js';
import type { AnyContext } from '../src/core/tool.js';

/** Whom a toolset works for: a tool's context, or only a signal. */
export type Caller = AnyContext | AbortSignal;

type Reader = Partial<Pick<AnyContext, 'signal' | 'dataLimit' | 'markPartial'>>;

/** A script must learn of a cut even from a tool that passes on only `ctx.signal`, or nothing. */
export function readerOf(caller: Caller | undefined): Reader {
  if (caller && 'signal' in caller) return caller;
  const running = scopes.getStore()?.call?.ctx;
  if (caller) return running?.signal === caller ? running : { signal: caller };
  // Behind a queue the running call may be another user's, so it is told nothing of the data.
  return running?.dataLimit ? { markPartial: () => running.markPartial('Ask for less.') } : {};
}

/**
 * The limits of one call. Defaults are there to spare a model's window, so for code they give way to `raised`. A limit
 * that is `chosen` may be a protection, and holds.
 */
export function limitsFor<Limits extends Record<keyof Limits, number>>(
  { dataLimit }: Reader,
  limits: Limits,
  chosen: Partial<NoInfer<Limits>>,
  raised: (dataLimit: number) => Partial<NoInfer<Limits>>,
): Limits {
  if (dataLimit === undefined) return limits;
  const entries = Object.entries(raised(Math.min(dataLimit, 2 ** 28))) as [keyof Limits, number][];
  const open = entries.filter(([key, limit]) => chosen[key] === undefined && limit > limits[key]);
  return { ...limits, ...Object.fromEntries(open.map(([key, limit]) => [key, Math.floor(limit)])) };
}
