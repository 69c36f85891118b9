// A scenario is plain data: how each tool is protected, and what two users then ask for, step by step.
import fc from 'fast-check';

export const USERS = ['ada', 'bob'];
export const PAYMENTS = ['required', 'literal', 'computed', 'documented', 'described'];
export const NESTINGS = ['relay', 'resumable', 'queued', 'orphan', 'delegate', 'agent', 'script'];
export const AGENT_WAYS = ['agent', 'stream', 'nest agent'];
export const OTHER_WAYS = ['registry', 'nest', 'mcp', 'cli', 'ai sdk', 'langchain', 'agents sdk', 'bare loop'];
export const TAMPERINGS = [
  'call',
  'call',
  'call and pause',
  'empty nested state',
  'no pause',
  'lifted',
  'lifted',
  'swapped',
];
export const OUTAGES = ['blip', 'lost answer', 'down', 'lost answer, then down', 'silent'];

const oneOf = (values) => fc.constantFrom(...values);
const sometimes = (oneIn, arbitrary) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: oneIn - 1 }, { arbitrary, weight: 1 });
const record = (fields) => fc.record(fields, { noNullPrototype: true });

/** Up to its limit a check gives the one answer that lets a call through, and above it any other. */
const check = (limits, otherwise) =>
  record({
    limit: oneOf(limits),
    otherwise: oneOf(otherwise),
    isAsync: fc.boolean(),
    isMisnamed: sometimes(12, fc.constant(true)),
  });
const guard = check(
  [50, 100, 100],
  [false, 'Too much.', undefined, null, 0, '', 1, 'true', { allowed: false }, [], 'throw'],
);
const predicate = check([10, 50], [true, true, undefined, null, 0, '']);

const protections = record({
  guard: sometimes(3, guard),
  needsApproval: fc.oneof(fc.constant(undefined), fc.constant(true), predicate),
});

const decisions = {
  decision: oneOf(['yes', 'yes', 'yes', 'yes', 'no', 'none', 'edit']),
  /** What is sent before the decision, or in its place where there is only one try. */
  slip: sometimes(
    5,
    oneOf([
      'true',
      1,
      { approved: 'yes' },
      { approved: true, argumnets: {} },
      { result: 1, approved: true },
      'for another pause',
    ]),
  ),
};

const payment = record({
  tool: oneOf([...PAYMENTS, ...PAYMENTS, 'outside']),
  amount: oneOf([5, 5, 30, 30, 80, 500, undefined, undefined, null]),
  edited: oneOf([7, 90, 600]),
  fault: sometimes(8, oneOf(['throw', 'hang', 'cancel'])),
  ...decisions,
});

const callsUpTo = (depth) =>
  fc.array(depth === 0 ? payment : fc.oneof(payment, nesting(depth)), { minLength: 1, maxLength: 3 });
const modelHabits = { oneByOne: fc.boolean(), modelFails: sometimes(10, fc.constant(true)) };
const nesting = (depth) =>
  oneOf(NESTINGS).chain((kind) =>
    record({
      kind: fc.constant(kind),
      tool: fc.constant(`${kind}${depth}`),
      // A queue's job that waited for the same queue would never end.
      calls: callsUpTo(kind === 'queued' || kind === 'orphan' ? 0 : depth - 1),
      ...modelHabits,
      ...decisions,
      decision: oneOf(['yes', 'yes', 'yes', 'no']),
    }),
  );

const request = record({
  way: fc.oneof(oneOf(AGENT_WAYS), oneOf(OTHER_WAYS)),
  calls: fc.oneof({ arbitrary: callsUpTo(2), weight: 6 }, { arbitrary: fc.constant([]), weight: 1 }),
  isStored: fc.boolean(),
  decidesSingly: fc.boolean(),
  tampering: sometimes(2, oneOf(TAMPERINGS)),
  outage: sometimes(2, record({ kind: oneOf(OUTAGES), atCall: oneOf([0, 1, 1, 1, 2, 3, 4, 5, 6]) })),
  ...modelHabits,
});

export const scenarios = record({
  tools: record(Object.fromEntries(PAYMENTS.map((name) => [name, protections]))),
  /** On the outermost registry and the outermost agent, from where they must reach every nested call. */
  houseGuard: sometimes(3, guard),
  guardrail: sometimes(3, guard),
  nestingsThatAsk: fc.subarray(NESTINGS, { maxLength: 2 }),
  isConcurrent: fc.boolean(),
  /** The users' requests of one step are made at the same time. */
  steps: fc.array(fc.tuple(...USERS.map(() => request)), { minLength: 1, maxLength: 3 }),
});

/** Gives each call a `job`, a name that travels in its arguments and tells whose it is. */
export function named(request, user, step) {
  let count = 0;
  const name = (call) => ({ ...call, job: `job_${user}_${step}_${count++}_`, calls: call.calls?.map(name) });
  return { ...request, user, job: `job_${user}_${step}_all_`, calls: request.calls.map(name) };
}

export const jobIn = (args) => /job_\w+/.exec(JSON.stringify(args))?.[0];

/** Every call at any depth, with the calls that are around it. */
export const flatten = (calls, around = []) =>
  calls.flatMap((call) => [{ ...call, around }, ...flatten(call.calls ?? [], [...around, call])]);
