import type { PendingCall } from '../../core/decision.js';
import type { Decisions, Pause } from './state.js';
import { pendingCalls } from './transitions.js';

type Work = Pick<Pause, 'calls' | 'runs' | 'edit'>;

const pendingIn = ({ calls = {}, runs = [] }: Work): PendingCall[] => [
  ...Object.values(calls).flatMap(({ pause }) => pause?.pending ?? []),
  ...runs.flatMap(({ state }) => pendingCalls(state)),
];

/** The pause of a call whose nested work waits. */
export function nestedPause(under: string, work: Work): Pause {
  return { ...work, under, pending: pendingIn(work).map((call) => ({ ...call, id: `${under}/${call.id}` })) };
}

/** The decisions on a paused call's nested work, under that work's own ids. */
export function nestedDecisions({ under, ...work }: Pause, decisions: Decisions): Decisions {
  return under === undefined
    ? {}
    : Object.fromEntries(pendingIn(work).map(({ id }) => [id, decisions[`${under}/${id}`]]));
}
