import { faultInDecision, refuses, type Decision, type PendingCall } from '../core/decision.js';
import { ToolwrightError } from '../core/errors.js';
import type { Invocation, ToolFailure } from '../core/tool.js';
import { failure, refusal } from './failure.js';

export function pendingOf({ tool, args, ctx }: Invocation, kind: PendingCall['kind']): PendingCall {
  const { callId, agentName } = ctx;
  return { id: callId, kind, callId, name: tool.name, arguments: structuredClone(args), agentName };
}

export function denial(decision: Decision): ToolFailure {
  const { reason } = Object(decision) as { reason?: string };
  return refusal(
    'approval_denied',
    `The user refused this call, so it did not run.${reason ? ` Reason: ${reason}` : ''}`,
  );
}

export function waiting(pending: PendingCall): ToolFailure {
  const [code, need] =
    pending.kind === 'external'
      ? ['result_required', 'a result from outside']
      : ['approval_required', "a person's approval"];
  return { ...refusal(code, `${pending.name} needs ${need}, so it has not run.`), pending };
}

/** What becomes of a pending call, unless this decision lets it go on. */
export function withheld(pending: PendingCall, decision: Decision | undefined): ToolFailure | undefined {
  if (decision === undefined) return waiting(pending);
  if (refuses(decision)) return denial(decision);
  const fault = faultInDecision(decision, pending.kind);
  if (!fault) return undefined;
  const error = new ToolwrightError('invalid_decision', `The decision on ${pending.name} ${fault}.`);
  return failure(error, 'This call got no clear decision, so it did not run.');
}

/** Bad arguments or a bad result are their sender's to mend, so the call goes on waiting. */
export const stillPending = (refused: ToolFailure, pending: PendingCall, problem: string): ToolFailure => ({
  ...refused,
  pending: { ...pending, problem },
});
