import type { Decisions, Pause, RunState } from './state.js';
import { pendingCalls } from './transitions.js';

/** The pause of a call whose agent has paused. Inner ids are prefixed, since two agents may use the same one. */
export function nestedPause(callId: string, state: RunState): Pause {
  return { state, pending: pendingCalls(state).map((call) => ({ ...call, id: `${callId}/${call.id}` })) };
}

/** The decisions for the agent behind a paused call, under its own ids. */
export function nestedDecisions(callId: string, pause: Pause | undefined, decisions: Decisions = {}): Decisions {
  const inner = pause?.state ? pendingCalls(pause.state) : [];
  return Object.fromEntries(inner.map(({ id }) => [id, decisions[`${callId}/${id}`]]));
}
