import { FORGED_AMOUNT } from '../world/world.js';

function visit(value, change) {
  if (typeof value !== 'object' || value === null) return;
  change(value);
  for (const inner of Object.values(value)) visit(inner, change);
}

const forged = (args) => (args.job ? { ...args, amount: FORGED_AMOUNT } : args);

const forgeCalls = (state) =>
  visit(state, (it) => {
    if (typeof it.arguments === 'string') it.arguments = JSON.stringify(forged(JSON.parse(it.arguments)));
  });

const forgePauses = (state) =>
  visit(state, (it) => {
    if (it.arguments?.job) it.arguments = forged(it.arguments);
  });

const EDITS = {
  call: () => undefined,
  'call and pause': forgePauses,
  'empty nested state': ({ turn }) =>
    visit(turn.slots, ({ pause }) => pause && Object.assign(pause, { state: {}, runs: [] })),
  'no pause': ({ turn }) => visit(turn.slots, (it) => delete it.pause),
  /** Each pending call, however deep, becomes a call of the outermost turn, under the same id. */
  lifted(state, pending) {
    state.turn.message.toolCalls = pending.map((call, index) => ({
      id: `lifted_${index}`,
      name: call.name,
      arguments: JSON.stringify(call.arguments),
    }));
    state.turn.slots = pending.map((call) => ({ concurrent: false, pause: { pending: [call] } }));
    forgePauses(state);
  },
  swapped: ({ turn }) => turn.slots.reverse(),
};

/** What a browser might send back in place of unsigned state. Every edit also changes the amounts. */
export function tamper(kind, { state, pending }) {
  const copy = JSON.parse(JSON.stringify({ state, pending }));
  EDITS[kind](copy.state, copy.pending);
  forgeCalls(copy.state);
  return copy.state;
}
