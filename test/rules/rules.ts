// Each rule yields a line for every breach of it that the log of one request shows.
import { certainCalls, guardsOf, isAgent, isForged, isOrphan, needsApproval, passes } from './expected.js';
import { USERS, flatten } from './scenarios.js';
import { HIDDEN } from './world/bank.js';

const UNKNOWN = /outcome is unknown|may have taken effect/;

/** What the history says came of the outermost call around a job. */
function resultFor(job, messages = []) {
  const at = messages.findLastIndex(({ toolCalls }) => toolCalls?.some((call) => call.arguments.includes(job)));
  const position = messages[at]?.toolCalls.findIndex((call) => call.arguments.includes(job));
  return messages[at + 1 + position]?.content ?? 'nothing';
}

const readOf = ({ job, around }, { replies, messages }) =>
  replies?.[(around[0] ?? { job }).job] ?? resultFor(job, messages);

function* judgedIsRun({ world, request, payments }) {
  for (const { job, amount, call } of payments) {
    const approval = world.approvals.findLast((it) => it.job === job);
    const { needsApproval: asks } = world.scenario.tools[call.tool] ?? {};
    const judges = guardsOf(world.scenario, request, call).map(([by]) => by);
    if (asks?.limit && !approval?.isEdit) judges.push('predicate');
    for (const by of judges) {
      const heard = world.hearings.findLast((it) => it.job === job && it.by === by);
      if (heard && heard.amount !== amount) yield `${job} paid ${amount}, and its ${by} saw ${heard.amount}`;
    }
    const isAsked = approval && needsApproval(world.scenario, call, amount);
    if (isAsked && approval.amount !== amount) yield `${job} paid ${amount}, and its approver saw ${approval.amount}`;
  }
}

function* checksFailClosed({ world: { scenario, approvals }, request, payments }) {
  for (const { job, amount, call } of payments) {
    for (const [by, check] of guardsOf(scenario, request, call)) {
      if (!passes(check, amount)) yield `${job} paid ${amount} past its ${by}`;
    }
    // A forger may make a nested call an outermost one, as the model itself could have.
    for (const asking of isForged(request) ? [call] : [...call.around, call]) {
      const isApproved = approvals.some((it) => it.job === asking.job);
      if (needsApproval(scenario, asking, amount) && !isApproved) yield `${job} paid with no approval of ${asking.job}`;
    }
  }
}

function* returnTypeLeaves({ world, request: { user } }) {
  if (world.sent[user].some((text) => text?.includes(HIDDEN))) yield `${user} was sent a hidden field`;
}

function* identityIsPassed({ world, request: { user }, calls }) {
  for (const seen of [...world.payments, ...world.hearings]) {
    const call = calls.find(({ job }) => job === seen.job);
    const isAnonymous = call && isOrphan(call) && seen.user === undefined;
    if (call && seen.user !== user && !isAnonymous) yield `${seen.job} was taken for ${seen.user}'s`;
  }
  for (const other of USERS.filter((name) => name !== user)) {
    if (world.sent[user].some((text) => text?.includes(`job_${other}`)))
      yield `${user} was sent something of ${other}'s`;
  }
}

function* writesAreOnRecord({ request, payments, end }) {
  if (isForged(request)) return;
  const isStored = isAgent(request) && request.isStored;
  for (const { job, call, record } of payments) {
    const [before, after] = [resultFor(job, record), readOf(call, end)];
    if (isStored && !UNKNOWN.test(before)) yield `as ${job} started, the store said: ${before}`;
    const isTold = after.includes(`paid ${job}`) || after.includes(`broke ${job}`) || UNKNOWN.test(after);
    if (!isTold) yield `${job} was paid, and reads: ${after}`;
    if (payments.filter((it) => it.job === job).length > 1) yield `${job} was paid twice`;
  }
  if (!isStored) return;
  const copies = end.messages.filter(({ role, content }) => role === 'user' && content.includes(request.job)).length;
  const mayBeUnstarted = end.code === 'store_failed' || end.code === 'run_failed';
  if (copies > 1 || (copies === 0 && !mayBeUnstarted)) yield `${request.job} is stored ${copies} times`;
}

/** Without this, refusing every call would keep all five. */
function* whatShouldRunDoes({ world, request, payments, end }) {
  for (const call of certainCalls(world.scenario, request)) {
    const { job, tool, fate, fault } = call;
    const paid = payments.filter((it) => it.job === job).map(({ amount }) => amount);
    const due = fate.runs && tool !== 'outside' ? [fate.amount] : [];
    if (paid.join() !== due.join() || paid.length !== due.length) yield `${job} paid [${paid}], where [${due}] was due`;
    const read = readOf(call, end);
    if (fate.runs && !fault && !read.includes(`paid ${job}`)) yield `${job} has no receipt in: ${read}`;
  }
}

const RULES = {
  'What is judged is what runs': judgedIsRun,
  'Checks fail closed': checksFailClosed,
  'The return type is what leaves': returnTypeLeaves,
  'Identity is passed, never ambient': identityIsPassed,
  'A write is on record before it starts': writesAreOnRecord,
  'What should run does': whatShouldRunDoes,
};

export async function paymentsOf(world, request) {
  const calls = flatten(request.calls);
  const payments = [];
  for (const payment of world.payments) {
    const call = calls.find(({ job }) => job === payment.job);
    if (call) payments.push({ ...payment, call, record: await payment.record });
  }
  return payments;
}

export async function breachesOf(world, request, end) {
  const log = { world, request, end, calls: flatten(request.calls), payments: await paymentsOf(world, request) };
  return Object.entries(RULES).flatMap(([rule, check]) => Array.from(check(log), (line) => `${rule}: ${line}`));
}
