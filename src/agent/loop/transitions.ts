import { OUTCOME_UNKNOWN } from '../../core/errors.js';
import type { Message, NestedResult, ToolMessage, Waited } from '../../core/message.js';
import type { PendingCall } from '../../core/decision.js';
import { addUsage } from '../../core/usage.js';
import type { CallResult, Outcome, Pause, Reply, RunState, Slot, Turn } from './state.js';

export const EARLIER_STEPS = 'Its earlier steps may have taken effect.';

export function applyReply(state: RunState, { message, usage, slots, followUp }: Reply): RunState {
  const next = { ...state, iteration: state.iteration + 1, usage: addUsage(state.usage, usage) };
  if (!message) return next;
  if (slots?.length) return Object.assign(next, { turn: { message: message as Turn['message'], slots } });
  const added = followUp ? [message, { role: 'user', content: followUp, followUp: true } as const] : [message];
  return { ...next, messages: [...state.messages, ...added] };
}

export const showsWaits = (state: RunState): boolean => !!(state.isShown ?? state.showsWaits);

/** What a person is asked about a call itself. */
export function waitedIn(pause: Pause | undefined): Waited | undefined {
  const call = pause?.under === undefined ? pause?.pending[0] : undefined;
  return call && { id: call.id, arguments: call.arguments };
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
    const waited = showsWaits(state) && (waitedIn(pause) ?? slot.waited);
    if (waited) next.waited = waited;
    return next;
  });
  return { ...state, usage, turn: { message: turn.message, slots } };
}

export const errorResult = (text: string): CallResult => ({ content: `Error: ${text}`, isError: true });

type Progress = Pick<Slot, 'result' | 'pause' | 'waited'>;

function resultOf({ result, pause }: Progress): CallResult {
  if (result) return result;
  if (pause?.calls ?? pause?.runs)
    return errorResult(`This call stopped part-way to wait for approval. ${EARLIER_STEPS}`);
  if (pause?.pending[0]?.kind === 'external') return errorResult(`No result came for this call. ${OUTCOME_UNKNOWN}`);
  return errorResult(
    pause ? 'This call was not approved, so it did not run.' : 'The call was cancelled. It did not run.',
  );
}

/** A result with all that a chat keeps beside it. */
function shownResultOf(progress: Progress): CallResult {
  const { result, pause, waited } = progress;
  const nested = result?.nested ?? (pause && nestedIn(pause));
  return { ...resultOf(progress), ...(waited && { waited }), ...(nested?.length && { nested }) };
}

/** The calls that have waited inside a call, under the ids that they had there. */
export function nestedIn({ under, calls = {}, runs = [] }: Omit<Pause, 'pending'>): NestedResult[] {
  if (under === undefined) return [];
  const results = [
    ...Object.values(calls).map((call) => ({ name: call.name, ...shownResultOf({ ...call, result: call.shown }) })),
    ...runs.flatMap(({ state }) =>
      closeTurn(state)
        .messages.slice(state.inputStart)
        .filter((it) => it.role === 'tool'),
    ),
  ];
  return results
    .flatMap(({ waited, nested = [], name, content, uncut, attachments, isError, shownAs }): NestedResult[] =>
      waited ? [{ ...waited, name, content, uncut, attachments, isError, shownAs }, ...nested] : nested,
    )
    .map((result) => ({ ...result, id: `${under}/${result.id}` }));
}

/** Moves the open turn into the history, answering every call that has no result. */
export function closeTurn(open: RunState): RunState {
  if (!open.turn) return open;
  const { turn, ...state } = open;
  const takesOver = turn.slots.find((slot) => slot.transfer)?.transfer;
  const results = turn.message.toolCalls.map(({ id, name }, index): Message => {
    const slot = turn.slots[index] as Slot;
    const result = showsWaits(state) ? shownResultOf(slot) : resultOf(slot);
    const message: ToolMessage = Object.assign({ role: 'tool', callId: id, name } as const, result);
    if (slot.pause?.writes) message.writes = slot.pause.writes.map(([, write]) => write);
    return message;
  });
  state.agentName = takesOver ?? state.agentName;
  state.messages = state.messages.concat(turn.message, results);
  return state;
}

export function pendingCalls({ turn }: RunState): PendingCall[] {
  return turn?.slots.flatMap((slot) => slot.pause?.pending ?? []) ?? [];
}
