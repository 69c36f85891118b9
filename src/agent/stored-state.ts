import { createHmac, timingSafeEqual } from 'node:crypto';
import { ToolwrightError } from '../core/errors.js';
import { newId, newTraceId } from '../core/ids.js';
import { isRecord } from '../core/json.js';
import type { Message } from '../core/message.js';
import { noUsage } from '../core/usage.js';
import { fingerprint } from '../schema/fingerprint.js';
import { faultInHistory } from './history.js';
import { STATE_VERSION, type RunState } from './loop/state.js';

export function initialState(agentName: string, messages: Message[], traceId = newTraceId()): RunState {
  const counters = { iteration: 0, retries: 0, inputStart: 0, usage: noUsage };
  return { version: STATE_VERSION, runId: newId('run'), traceId, agentName, messages, ...counters };
}

/** Independent of key order, which databases such as PostgreSQL do not keep. */
const signatureOf = (state: object, secret: string): string =>
  createHmac('sha256', secret).update(fingerprint(state)).digest('hex');

export function seal(state: RunState, secret: string | undefined): RunState {
  return secret ? { ...state, signature: signatureOf(state, secret) } : state;
}

function isSigned(state: object, signature: unknown, secret: string): boolean {
  const [given, expected] = [Buffer.from(String(signature)), Buffer.from(signatureOf(state, secret))];
  return given.length === expected.length && timingSafeEqual(given, expected);
}

function faultInState(state: Partial<RunState>): string | undefined {
  const { runId, traceId, agentName, iteration, retries, inputStart, usage, messages, turn } = state;
  const hasFields =
    [runId, traceId, agentName].every((text) => typeof text === 'string') &&
    [iteration, retries, inputStart, usage?.totalTokens].every((count) => typeof count === 'number' && count >= 0);
  if (!hasFields || !Array.isArray(messages)) return 'some of its fields are missing';
  if (!turn) return faultInHistory(messages);
  const { message, slots } = turn as Partial<typeof turn>;
  const hasSlots = Array.isArray(slots) && slots.every(isRecord) && slots.length === message?.toolCalls.length;
  return hasSlots ? faultInHistory(messages) : 'its open turn is damaged';
}

/** Checks state that comes back from storage or from a client. */
export function unseal(stored: unknown, secret: string | undefined): RunState {
  const invalid = (fault: string) =>
    new ToolwrightError('invalid_state', `This state cannot be resumed: ${fault}. Pass result.state as it was given.`);
  if (!isRecord(stored)) throw invalid('it is not an object (parse it first if it is JSON text)');
  const { signature, ...state } = stored;
  if (typeof state.version !== 'number') throw invalid('it has no version');
  if (state.version !== STATE_VERSION) {
    const message = `This state has format version ${state.version}, and this release reads ${STATE_VERSION}. Upgrade toolwright.`;
    throw new ToolwrightError('unsupported_state_version', message);
  }
  if (secret && !isSigned(state, signature, secret)) {
    throw new ToolwrightError('state_tampered', 'This state was changed, or was not signed with this stateSecret.');
  }
  const fault = faultInState(state);
  if (fault) throw invalid(fault);
  return state as unknown as RunState;
}
