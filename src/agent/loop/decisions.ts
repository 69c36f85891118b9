import { refuses, type Decision, type PendingCall } from '../../core/decision.js';
import type { Tool } from '../../core/tool.js';
import type { Dispatch } from './dispatch.js';
import { nestedDecisions } from './nesting.js';
import type { Decisions, Pause, RunState } from './state.js';

export const decisionOn = (decisions: Decisions, { id }: Pick<PendingCall, 'id'>): Decision | undefined =>
  Object.hasOwn(decisions, id) ? decisions[id] : undefined;

/** A call that was approved and has not started must not read as one that was refused, should the run end there. */
export function decided(state: RunState, decisions: Decisions): RunState {
  if (!state.turn) return state;
  return { ...state, turn: { ...state.turn, slots: state.turn.slots.map((slot) => withoutApproved(slot, decisions)) } };
}

function withoutApproved<Call extends { pause?: Pause }>(call: Call, decisions: Decisions): Call {
  const { pause } = call;
  if (!pause) return call;
  const [own] = pause.pending;
  if (!pause.calls && !pause.runs) {
    const isApproved = own?.kind === 'approval' && !refuses(decisionOn(decisions, own) ?? false);
    return isApproved ? { ...call, pause: undefined } : call;
  }
  const inner = nestedDecisions(pause, decisions);
  const calls = Object.entries(pause.calls ?? {}).map(([key, it]) => [key, withoutApproved(it, inner)] as const);
  const runs = pause.runs?.map((run) => ({ ...run, state: decided(run.state, inner) }));
  return { ...call, pause: { ...pause, calls: Object.fromEntries(calls), runs } };
}

/** Whether dispatching this call can have a side effect. */
export function mayWrite(
  tool: Pick<Tool, 'readOnly' | 'external' | 'needsApproval'>,
  { held, pause }: Dispatch,
  decisions: Decisions,
): boolean {
  if (held || tool.readOnly || tool.external) return false;
  if (!pause) return tool.needsApproval !== true;
  const given = pause.pending.map((call) => decisionOn(decisions, call));
  // Nested work goes on after a refusal, too.
  const goesOn = (decision?: Decision) => decision !== undefined && (pause.under !== undefined || !refuses(decision));
  return given.length === 0 || given.some(goesOn);
}
