// Reads what format 1 left in a history. This file uses nothing of Node.
import { upgrade, upgradePause } from '../agent/loop/loop.js';
import type { Decision } from '../core/decision.js';
import type { Abridged, AskResult, AskStep, CallResult, CallStep } from './protocol.js';

export const upgradeAskStep = (step: AskStep): AskStep => ({ ...step, state: upgrade(step.state) as Abridged });

export function upgradeCallStep({ decision, ...step }: CallStep & { decision?: Decision }): CallStep {
  const { state, call, pause, ended } = step;
  return {
    ...(decision !== undefined && { decisions: { [call.id]: decision } }),
    ...step,
    state: upgrade(state),
    pause: pause && upgradePause(pause, call.id),
    ended: ended && { ...ended, state: upgrade(ended.state) as Abridged },
  };
}

export function upgradeAskResult({ retryReason, ...result }: AskResult & { retryReason?: string }): AskResult {
  if ((result as Partial<AskResult>).finishReason) return result;
  return { ...result, retry: retryReason, finishReason: result.slots?.length ? 'tool_calls' : 'stop' };
}

export function upgradeCallResult(result: CallResult, callId: string): CallResult {
  const { pause, entered } = result;
  return {
    ...result,
    ...(pause && { pause: upgradePause(pause, callId) }),
    ...(entered && { entered: { ...entered, state: upgrade(entered.state) } }),
  };
}
