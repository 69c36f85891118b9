import { faultInDecision } from '../../core/decision.js';
import { ToolwrightError } from '../../core/errors.js';
import { decisionOn, pendingCalls, type Decisions, type RunState } from '../loop/loop.js';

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
