import { createHmac, timingSafeEqual } from 'node:crypto';
import { ToolwrightError } from '../core/errors.js';
import { newId, newTraceId } from '../core/ids.js';
import { isRecord } from '../core/json.js';
import type { Message } from '../core/message.js';
import { noUsage } from '../core/usage.js';
import { fingerprint } from '../schema/fingerprint.js';
import { faultInHistory } from './history.js';
import { STATE_VERSION, type Pause, type RunState } from './loop/state.js';
import { upgrade } from './loop/upgrade.js';

const DAMAGED = 'its open turn is damaged';

export function initialState(agentName: string, messages: Message[], traceId = newTraceId()): RunState {
  const runId = newId('run');
  return {
    version: STATE_VERSION,
    runId,
    traceId,
    agentName,
    messages,
    iteration: 0,
    inputStart: 0,
    usage: noUsage,
    plugins: {},
  };
}

/** Independent of key order, which databases such as PostgreSQL do not keep. */
const signatureOf = (state: object, secret: string): string =>
  createHmac('sha256', secret).update(fingerprint(state)).digest('hex');

/** Plugins change their state in place, so a state that leaves or enters a run shares none of it. */
export function detached(state: RunState): RunState {
  const plugins: RunState['plugins'] = {};
  for (const name in state.plugins) {
    const own = state.plugins[name] as object;
    if (Object.keys(own).length > 0) plugins[name] = JSON.parse(JSON.stringify(own)) as object;
  }
  return { ...state, plugins };
}

export function seal(live: RunState, secret?: string): RunState {
  const state = detached(live);
  return secret ? { ...state, signature: signatureOf(state, secret) } : state;
}

function isSigned(state: object, signature: unknown, secret: string): boolean {
  const [given, expected] = [Buffer.from(String(signature)), Buffer.from(signatureOf(state, secret))];
  return given.length === expected.length && timingSafeEqual(given, expected);
}

function faultInPause({ pending, calls = {}, runs = [] }: Pause): string | undefined {
  if (!pending.every(({ id }) => typeof id === 'string')) return 'a pending call has no id';
  const inCalls = Object.values(calls).map(({ pause }) => pause && faultInPause(pause));
  return [...inCalls, ...runs.map(({ state }) => faultInState(state))].find(Boolean);
}

function faultInState(state: Partial<RunState>): string | undefined {
  const { runId, traceId, agentName, iteration, inputStart, usage, messages, turn, plugins } = state;
  const hasFields =
    [runId, traceId, agentName].every((text) => typeof text === 'string') &&
    [iteration, inputStart, usage?.totalTokens].every((count) => typeof count === 'number' && count >= 0) &&
    Array.isArray(usage?.steps ?? []) &&
    isRecord(plugins) &&
    Object.values(plugins).every(isRecord);
  if (!hasFields || !Array.isArray(messages)) return 'some of its fields are missing';
  if (turn && !(turn.slots.every(isRecord) && turn.slots.length === turn.message.toolCalls.length)) return DAMAGED;
  return faultInHistory(messages) ?? turn?.slots.map(({ pause }) => pause && faultInPause(pause)).find(Boolean);
}

/** Checks state that comes back from storage or from a client, and brings it to today's format. */
export function unseal(stored: unknown, secret?: string): RunState {
  const invalid = (fault: string) =>
    new ToolwrightError('invalid_state', `This state cannot be resumed: ${fault}. Pass result.state as it was given.`);
  if (!isRecord(stored)) throw invalid('it is not an object (parse it first if it is JSON text)');
  const { signature, ...given } = stored;
  if (typeof given.version !== 'number') throw invalid('it has no version');
  if (given.version > STATE_VERSION) {
    const message = `This state has format version ${given.version}, and this release reads up to ${STATE_VERSION}. Upgrade toolwright.`;
    throw new ToolwrightError('unsupported_state_version', message);
  }
  if (secret && !isSigned(given, signature, secret)) {
    throw new ToolwrightError('state_tampered', 'This state was changed, or was not signed with this stateSecret.');
  }
  let fault: string | undefined;
  try {
    const state = upgrade(given as unknown as RunState);
    fault = faultInState(state);
    if (!fault) return detached(state);
  } catch {
    // Something in it is not the list or the object that it should be.
  }
  throw invalid(fault ?? DAMAGED);
}
