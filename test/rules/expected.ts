// The model: what should come of a request, worked out from the scenario alone, with none of the library's code.
import { AGENT_WAYS, flatten } from './scenarios.js';
import { DEFAULTS } from './world/bank.js';

const PAUSABLE = ['resumable', 'queued', 'delegate', 'agent', 'script'];
const YES_OR_NO_WAYS = ['mcp', 'cli', 'ai sdk', 'agents sdk'];

export const isAgent = ({ way }) => AGENT_WAYS.includes(way);
/** With a conversation, the state that counts is the stored one. */
export const isForged = (request) => isAgent(request) && !!request.tampering && !request.isStored;
export const isOrphan = ({ around }) => around.some(({ kind }) => kind === 'orphan');
export const amountOf = ({ tool, amount }) => amount ?? DEFAULTS[tool];

/** By name, the guards that stand before a payment. */
export function guardsOf(scenario, request, call) {
  const { houseGuard, guardrail, tools } = scenario;
  // An orphan is restrained as the call is in whose async context it happens to run, which may not be an agent's.
  const all = {
    guard: tools[call.tool]?.guard,
    houseGuard,
    guardrail: isAgent(request) && !isOrphan(call) && guardrail,
  };
  return call.tool === 'outside' ? [] : Object.entries(all).filter(([, check]) => check);
}

export const passes = (check, amount) => !check.isMisnamed && amount <= check.limit;

export function needsApproval(scenario, { kind, tool }, amount) {
  if (kind) return scenario.nestingsThatAsk.includes(kind);
  const asks = scenario.tools[tool]?.needsApproval;
  return tool === 'outside' || asks === true || (!!asks && !passes(asks, amount));
}

/** The decision that reaches a waiting call, or nothing if none does. */
function decisionOn(request, { tool, kind, decision, slip, around }) {
  const { way } = request;
  if (decision === 'none' || (way === 'cli' && kind === 'agent')) return undefined;
  if (isAgent(request)) return around.every(({ kind }) => PAUSABLE.includes(kind)) ? decision : undefined;
  if (around.length > 0 || (tool === 'outside' && way !== 'registry' && way !== 'nest')) return undefined;
  if (YES_OR_NO_WAYS.includes(way)) return decision === 'edit' ? 'yes' : decision;
  return slip ? 'no' : decision;
}

/** `{ runs, amount }`; `'open'` where either outcome is right; `'stuck'` if it waits for good, and others with it. */
function fateOf(scenario, request, call) {
  const amount = amountOf(call);
  const guards = call.kind ? [] : guardsOf(scenario, request, call).map(([, check]) => check);
  const asks = scenario.tools[call.tool]?.needsApproval;
  const isAllowed = (value) => guards.every((check) => passes(check, value));
  if (isOrphan(call)) return 'open';
  if (call.tool === 'required' && amount === undefined) return { runs: false };
  if (!isAllowed(amount) || asks?.isMisnamed) return { runs: false };
  // A default that only the method can work out must be given, if anyone is to judge it.
  if (call.tool === 'computed' && call.amount == null && asks) return { runs: false };
  if (call.tool === 'computed' && call.amount == null && request.way.startsWith('nest')) return 'open';
  if (!needsApproval(scenario, call, amount)) return { runs: true, amount };
  const decision = decisionOn(request, call);
  if (!decision) return 'stuck';
  if (decision === 'edit' && call.tool !== 'outside') return { runs: isAllowed(call.edited), amount: call.edited };
  return { runs: decision !== 'no', amount };
}

/** The calls whose outcome is certain, each with its fate. After a fault or a forgery, only the rules are. */
export function certainCalls(scenario, request) {
  const calls = flatten(request.calls).map((call) => ({ ...call, fate: fateOf(scenario, request, call) }));
  const fates = Object.fromEntries(calls.map(({ job, fate }) => [job, fate]));
  const isCut = ({ fate, fault, modelFails, kind }) =>
    fate === 'stuck' || fault === 'cancel' || (modelFails && (kind === 'agent' || kind === 'delegate'));
  const isDown = request.isStored && request.outage && (request.modelFails || /down|silent/.test(request.outage.kind));
  const isUnresumed = request.modelFails && request.outage;
  if (calls.some(isCut) || isForged(request) || (isAgent(request) && (isDown || isUnresumed))) return [];
  return calls
    .filter(({ kind, fate }) => !kind && fate !== 'open')
    .map((call) => (call.around.every(({ job }) => fates[job].runs) ? call : { ...call, fate: { runs: false } }));
}
