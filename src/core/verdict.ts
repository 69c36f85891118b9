/** What a guard or guardrail returns. Only `true` allows, and a string is the reason for a refusal. */
export type Verdict = boolean | string;

/** Why a check refuses, or `undefined` if it allows. The reason is empty where the check gave none. */
export function objectionOf(verdict: unknown): string | undefined {
  if (verdict === true) return undefined;
  return typeof verdict === 'string' ? verdict : '';
}
