import { faultInDecision, refuses, type Decision, type PendingCall } from '../../core/decision.js';
import { ToolwrightError } from '../../core/errors.js';
import type { Tool } from '../../core/tool.js';
import { pendingCalls, type Decisions, type Dispatch, type RunState } from '../loop/loop.js';

export const decisionOn = (decisions: Decisions, { id }: Pick<PendingCall, 'id'>): Decision | undefined =>
  Object.hasOwn(decisions, id) ? decisions[id] : undefined;

/** A mistyped id or a `"false"` from a form would otherwise leave the run paused with no hint why. */
export function checkDecisions(state: RunState, decisions: Decisions): void {
  if (state.iteration > 0 && !state.turn && state.messages.at(-1)?.role === 'assistant') {
    throw new ToolwrightError(
      'nothing_to_resume',
      "This run ended on the model's reply, so nothing waits. To go on, call run() with its messages and a new one.",
    );
  }
  const pending = pendingCalls(state);
  const decided = Object.keys(decisions);
  if (decided.length > 0 && !pending.some(({ id }) => Object.hasOwn(decisions, id))) {
    const ids = pending.map(({ id }) => id).join(', ') || 'none';
    const message = `No call "${decided.join('", "')}" is pending. Give each decision under its pending[i].id: ${ids}.`;
    throw new ToolwrightError('invalid_decision', message);
  }
  for (const call of pending) {
    const decision = decisionOn(decisions, call);
    const fault = decision === undefined ? undefined : faultInDecision(decision, call.kind);
    if (fault) throw new ToolwrightError('invalid_decision', `The decision on "${call.id}" ${fault}.`);
  }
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
