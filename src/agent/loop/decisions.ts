import { refuses, type Decision, type PendingCall } from '../../core/decision.js';
import type { Tool } from '../../core/tool.js';
import type { Dispatch } from './dispatch.js';
import type { Decisions } from './state.js';

export const decisionOn = (decisions: Decisions, { id }: Pick<PendingCall, 'id'>): Decision | undefined =>
  Object.hasOwn(decisions, id) ? decisions[id] : undefined;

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
