// Reads what format 1 left in a history. This file uses nothing of Node.
import { afterReply, beforeReply, ofCall, upgrade, upgradePause } from '../agent/loop/loop.js';
import type { Pause, RunState } from '../agent/loop/loop.js';
import type { Decision } from '../core/decision.js';
import { upgradeUsage } from '../core/usage.js';
import type { Abridged, AskResult, AskStep, CallResult, CallStep, Step } from './protocol.js';
import { stepping } from './stepped.js';

/** In format 1, only an agent that the workflow ran could pause inside a call. */
function asStepped(pause: Pause): Pause {
  const inner = pause.runs?.[0]?.state;
  return inner && pause.under !== undefined ? stepping(pause.under, {}, allStepped(inner)) : pause;
}

function allStepped({ turn, ...state }: RunState): RunState {
  if (!turn) return state;
  const slots = turn.slots.map((slot) => (slot.pause ? { ...slot, pause: asStepped(slot.pause) } : slot));
  return { ...state, turn: { ...turn, slots } };
}

export const upgradeState = (stored: RunState): RunState =>
  (stored.version as number) === 1 ? allStepped(upgrade(stored)) : upgrade(stored);

function upgradeCallPause(pause: Pause | undefined, callId: string): Pause | undefined {
  const upgraded = pause && upgradePause(pause, callId);
  return upgraded && 'state' in pause ? asStepped(upgraded) : upgraded;
}

/** It told a step only what the step's own agent had spent. */
const spentOf = ({ hops, state }: Step & { state: RunState }): number[] =>
  Array<number>(hops.length + 1).fill(state.usage.totalTokens);

export const upgradeAskStep = (step: AskStep): AskStep => ({
  ...{ spent: spentOf(step) },
  ...step,
  state: upgrade(step.state) as Abridged,
});

export function upgradeCallStep({ decision, ...step }: CallStep & { decision?: Decision }): CallStep {
  const { state, call, pause, ended } = step;
  return {
    ...{ spent: spentOf(step), decisions: { [call.id]: decision } },
    ...step,
    state: upgrade(state),
    pause: upgradeCallPause(pause, call.id),
    ended: ended && { ...ended, state: upgrade(ended.state) as Abridged },
  };
}

export function upgradeAskResult(stored: AskResult & { retryReason?: string }, state: RunState): AskResult {
  const usage = upgradeUsage(stored.usage);
  const { retryReason: retry, ...result } = { isUnanswered: !!stored.error && usage.requests === 0, ...stored, usage };
  if ((stored as Partial<AskResult>).finishReason) return result;
  const { message, slots } = result;
  const finishReason = slots?.length ? 'tool_calls' : 'stop';
  const text = message?.content ? [{ type: 'text', text: message.content } as const] : [];
  const events = [...beforeReply(state), ...text, ...afterReply(state, { usage, finishReason, retry })];
  return { ...result, finishReason, notes: events.map((event, index) => ({ event, index })) };
}

interface CallResultV1 {
  entered?: { state?: RunState };
  progress?: { index: number; message: string }[];
}

export function upgradeCallResult(stored: CallResult & CallResultV1, { state, call }: CallStep): CallResult {
  const { progress, entered, ...result } = stored;
  const inner = entered?.state;
  const notes = progress?.map(({ index, message }) => ({
    index,
    event: { type: 'tool_progress', ...ofCall(state, call), message } as const,
  }));
  const pause = inner ? stepping(call.id, {}, upgrade(inner)) : upgradeCallPause(result.pause, call.id);
  const way = entered && { agentName: entered.agentName, inherited: entered.inherited };
  const usage = result.usage && upgradeUsage(result.usage);
  return { ...result, usage, ...(way && { entered: way }), ...(pause && { pause }), ...(notes && { notes }) };
}
