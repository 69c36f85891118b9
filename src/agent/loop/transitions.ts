import { OUTCOME_UNKNOWN } from '../../core/errors.js';
import type { Message } from '../../core/message.js';
import type { PendingCall } from '../../core/decision.js';
import { addUsage } from '../../core/usage.js';
import type { CallResult, Outcome, Reply, RunState, Slot, Turn } from './state.js';

export const EARLIER_STEPS = 'Its earlier steps may have taken effect.';

export function applyReply(state: RunState, { message, usage, slots, followUp }: Reply): RunState {
  const next = { ...state, iteration: state.iteration + 1, usage: addUsage(state.usage, usage) };
  if (!message) return next;
  if (slots?.length) return Object.assign(next, { turn: { message: message as Turn['message'], slots } });
  const added = followUp ? [message, { role: 'user', content: followUp, followUp: true } as const] : [message];
  return { ...next, messages: [...state.messages, ...added] };
}

/** @param outcomes By the position of their calls; absent for a call that was not dispatched. */
export function applyOutcomes(state: RunState, turn: Turn, outcomes: readonly (Outcome | undefined)[]): RunState {
  let { usage } = state;
  const slots = turn.slots.map((slot, index): Slot => {
    const outcome = outcomes[index];
    if (!outcome) return slot;
    if (outcome.usage) usage = addUsage(usage, outcome.usage);
    const { result, pause, transfer } = outcome;
    const next: Slot = { concurrent: slot.concurrent };
    if (result) next.result = result;
    if (pause) next.pause = pause;
    if (transfer) next.transfer = transfer;
    return next;
  });
  return { ...state, usage, turn: { message: turn.message, slots } };
}

export const errorResult = (text: string): CallResult => ({ content: `Error: ${text}`, isError: true });

function resultOf({ result, pause }: Slot): CallResult {
  if (result) return result;
  if (pause?.calls ?? pause?.runs)
    return errorResult(`This call stopped part-way to wait for approval. ${EARLIER_STEPS}`);
  if (pause?.pending[0]?.kind === 'external') return errorResult(`No result came for this call. ${OUTCOME_UNKNOWN}`);
  return errorResult(
    pause ? 'This call was not approved, so it did not run.' : 'The call was cancelled. It did not run.',
  );
}

/** Moves the open turn into the history, answering every call that has no result. */
export function closeTurn({ turn, ...state }: RunState): RunState {
  if (!turn) return state;
  const takesOver = turn.slots.find((slot) => slot.transfer)?.transfer;
  const results = turn.message.toolCalls.map(({ id, name }, index): Message => ({
    role: 'tool',
    callId: id,
    name,
    ...resultOf(turn.slots[index] as Slot),
  }));
  state.agentName = takesOver ?? state.agentName;
  state.messages = state.messages.concat(turn.message, results);
  return state;
}

export function pendingCalls({ turn }: RunState): PendingCall[] {
  return turn?.slots.flatMap((slot) => slot.pause?.pending ?? []) ?? [];
}
