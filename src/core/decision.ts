import { isRecord, type JsonObject } from './json.js';

/** A call that waits for a person's approval, or for a result from outside. */
export interface PendingCall {
  /** What a decision is given under. In a run, it fits only this call, with these arguments. */
  id: string;
  kind: 'approval' | 'external';
  /** As in events and in the history. */
  callId: string;
  name: string;
  arguments: JsonObject;
  agentName: string;
  /** Why the last decision could not be used: its arguments or its result were refused. */
  problem?: string;
}

/**
 * The answer to a pending call: yes, perhaps with other `arguments`; no, perhaps with a `reason` for the model; or the
 * `result` of an external call.
 */
export type Decision =
  | boolean
  | { approved: boolean; reason?: string | undefined; arguments?: JsonObject | undefined }
  | { result: unknown };

const REFUSALS = 'false or { approved: false, reason }';
const FORMS = {
  approval: `true, { approved: true, arguments }, ${REFUSALS}`,
  external: `{ result }, ${REFUSALS}`,
};

function meaningOf(decision: unknown): PendingCall['kind'] | 'refusal' | undefined {
  if (!isRecord(decision)) return decision === true ? 'approval' : decision === false ? 'refusal' : undefined;
  if ('result' in decision) return Object.keys(decision).length === 1 ? 'external' : undefined;
  const { approved, reason = '', arguments: edited, ...unknown } = decision;
  if (Object.keys(unknown).length > 0 || typeof (reason ?? '') !== 'string') return undefined;
  if (edited === undefined) return isRecord(approved) ? undefined : meaningOf(approved);
  return approved === true && isRecord(edited) ? 'approval' : undefined;
}

/** What a decision on this kind of call must be, if it is not. A mistyped key must never pass for a plain yes. */
export function faultInDecision(decision: unknown, kind: PendingCall['kind']): string | undefined {
  const meaning = meaningOf(decision);
  if (meaning === kind || meaning === 'refusal') return undefined;
  const keys = isRecord(decision) ? `, and it is { ${Object.keys(decision).join(', ')} }` : '';
  return `must be ${FORMS[kind]}${keys}`;
}

export const approves = (decision: unknown): boolean => meaningOf(decision) === 'approval';

export const refuses = (decision: unknown): boolean => meaningOf(decision) === 'refusal';

export const editOf = (decision: unknown): JsonObject | undefined =>
  approves(decision) ? (decision as { arguments?: JsonObject }).arguments : undefined;
