import { ToolwrightError } from '../../core/errors.js';
import type { Decision, PendingCall } from '../../core/decision.js';
import { denial } from '../../registry/pipeline.js';
import { fingerprint } from '../../schema/fingerprint.js';
import { pendingCalls, type Decisions, type RunState } from '../loop/loop.js';
import type { ToolWrapper } from '../run.js';

export const isDecision = (value: unknown): boolean =>
  typeof value === 'boolean' || typeof (value as Exclude<Decision, boolean> | null)?.approved === 'boolean';

/** A mistyped id or a `"false"` from a form would otherwise leave the run paused with no hint why. */
export function checkDecisions(state: RunState, decisions: Decisions): void {
  if (state.iteration > 0 && !state.turn && state.messages.at(-1)?.role === 'assistant') {
    throw new ToolwrightError(
      'nothing_to_resume',
      "This run ended on the model's reply, so nothing waits. To go on, call run() with its messages and a new one.",
    );
  }
  const ids = pendingCalls(state).map(({ id }) => id);
  for (const [id, decision] of Object.entries(decisions)) {
    if (decision === undefined || isDecision(decision)) continue;
    const forms = 'true, false or { approved: false, reason }';
    throw new ToolwrightError('invalid_decision', `The decision on "${id}" must be ${forms}.`);
  }
  const decided = Object.keys(decisions);
  if (decided.length > 0 && !decided.some((id) => ids.includes(id))) {
    throw new ToolwrightError(
      'invalid_decision',
      `No call "${decided.join('", "')}" is pending. Pending: ${ids.join(', ') || 'none'}.`,
    );
  }
}

const sameCall = (a: PendingCall, b: PendingCall): boolean =>
  a.name === b.name && fingerprint(a.arguments) === fingerprint(b.arguments);

/** Turns a call that needs approval into a pause, and applies the decision on resuming. */
export const approvals: ToolWrapper = async (step, next) => {
  const { pause, held, run } = step;
  let { options } = step;
  if (pause) {
    const decisions = pause.pending.map(({ id }) =>
      run.decisions && Object.hasOwn(run.decisions, id) ? run.decisions[id] : undefined,
    );
    if (decisions.length > 0 && decisions.every((decision) => decision === undefined)) return { pause };
    // An agent that has started was itself approved before; the decisions are for calls inside it.
    const refusal = pause.state ? undefined : denial(decisions[0] as Decision);
    if (refusal) return { result: refusal };
    if (held) return { pause };
    // An approval covers the very call that was shown. Anything else is asked again.
    options = {
      ...options,
      approve: (call) => !!pause.state || sameCall(call, pause.pending[0] as PendingCall) || undefined,
    };
  }
  const outcome = await next(pause ? { ...step, options } : step);
  const pending = outcome.result?.ok === false && outcome.result.pending;
  if (pending) return { pause: { pending: [pending] } };
  // A held call is judged when its turn comes, by the world that the calls before it leave.
  return held ? {} : outcome;
};
