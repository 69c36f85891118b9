import type { PendingCall } from '../../core/decision.js';
import { upgradeUsage } from '../../core/usage.js';
import { STATE_VERSION, type Pause, type RunState, type Slot, type Turn } from './state.js';

interface PauseV1 {
  pending: Omit<PendingCall, 'kind' | 'callId'>[];
  /** Of the agent that the call runs. */
  state?: StateV1;
}

interface StateV1 extends Omit<RunState, 'version' | 'turn' | 'plugins'> {
  version: 1;
  retries: number;
  conversation?: { id: string; entry: string };
  turn?: { message: Turn['message']; slots: (Omit<Slot, 'pause'> & { pause?: PauseV1 })[] };
}

/** A pending call keeps its id, under which someone may already have been asked. */
export function upgradePause({ state, ...pause }: PauseV1 & Omit<Pause, 'pending'>, callId: string): Pause {
  const pending = pause.pending.map((call): PendingCall => ({
    kind: 'approval',
    callId: state ? (call.id.split('/').at(-1) ?? '') : callId,
    ...call,
  }));
  return { ...pause, pending, ...(state && { under: callId, runs: [{ status: 'paused', state: upgrade(state) }] }) };
}

/** State of any earlier format, in today's. */
export function upgrade(stored: RunState | StateV1): RunState {
  if (stored.version !== 1) return { ...stored, usage: upgradeUsage(stored.usage) };
  const { retries, conversation, turn, ...state } = stored;
  const slots = turn?.slots.map(({ pause, ...slot }, index): Slot => {
    return pause ? { ...slot, pause: upgradePause(pause, turn.message.toolCalls[index]?.id ?? '') } : slot;
  });
  return {
    ...state,
    version: STATE_VERSION,
    usage: upgradeUsage(state.usage),
    plugins: {
      ...(retries > 0 && { 'cut-off': { retries }, 'structured-output': { retries } }),
      ...(conversation && { conversation }),
    },
    ...(turn && slots && { turn: { message: turn.message, slots } }),
  };
}
