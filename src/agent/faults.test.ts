import { getEventListeners } from 'node:events';
import fc from 'fast-check';
import { RunError } from 'toolwright';
import { agentOf, calls, expectWholeHistory, hang, modes, stored, tick, toolOf } from './fixtures/harness.js';

const kinds = ['read', 'write', 'guarded', 'broken', 'unknown', 'inner'];
const turns = fc.array(fc.array(fc.constantFrom(...kinds), { minLength: 1, maxLength: 4 }), {
  minLength: 1,
  maxLength: 3,
});

/** Plays a plan to its end, with one fault at the given step, continuing from every pause and failure. */
async function play(plan, { mode, run, resume }, fault, faultAt) {
  let [steps, controller] = [0, new AbortController()];
  const started = [];
  const step = async () => {
    if (steps++ !== faultAt) return;
    if (fault === 'error') throw new Error('Injected.');
    controller.abort();
    await (fault === 'abort and hang' ? hang() : tick());
  };
  const work = async (_args, ctx) => (started.push(ctx.idempotencyKey), await step());
  const modelOf =
    (script) =>
    async ({ messages }) => {
      await step();
      const turn = script[messages.filter(({ role }) => role === 'assistant').length];
      return turn ? calls(...turn.map((name) => [name, { input: 'Go.' }, 'same-id'])) : 'Done.';
    };
  const tools = [
    // A read may start early, in a turn that is then lost and asked for again.
    toolOf('read', mode === 'plain' ? work : step, { readOnly: true }),
    toolOf('write', work, { onError: 'throw' }),
    toolOf('guarded', work, { needsApproval: true }),
    toolOf('broken', () => Promise.reject(new Error('Broken.')), { concurrent: true }),
  ];
  const inner = agentOf(modelOf([['write', 'guarded']]), tools, { name: 'Inner' });
  const agent = agentOf(modelOf(plan), [...tools, inner.asTool()]);

  let next = () => run(agent, 'Go.', controller);
  for (;;) {
    const end = await next().catch((error) => RunError.of(error));
    expectWholeHistory(end.messages);
    if (end.status === 'completed') break;
    controller = new AbortController();
    const decisions = Object.fromEntries((end.pending ?? []).map(({ id }) => [id, true]));
    next = () => resume(agent, stored(end.state), decisions, controller);
  }
  expect(new Set(started).size).toBe(started.length);
  return steps;
}

test('a fault or an abort at any step leaves a whole history, and no call runs twice', async () => {
  const faults = fc.constantFrom('error', 'abort', 'abort and hang');
  await fc.assert(
    fc.asyncProperty(turns, fc.constantFrom(...modes), faults, async (plan, mode, fault) => {
      const steps = await play(plan, mode, fault, -1);
      for (let faultAt = 0; faultAt < steps; faultAt++) await play(plan, mode, fault, faultAt);
    }),
    { seed: 2027, numRuns: 25 },
  );
});

test('runs that share a signal hold one listener between them, and none afterwards', async () => {
  const { signal } = new AbortController();
  const counts = new Set();
  const look = toolOf('look', async () => (await tick(), counts.add(getEventListeners(signal, 'abort').length)));
  const agent = agentOf(({ messages }) => (messages.length === 1 ? calls('look') : 'Done.'), [look], {
    budget: { timeMs: 60_000 },
  });
  await Promise.all(Array.from({ length: 200 }, (_, index) => modes[index % 2].run(agent, 'Go.', { signal })));
  expect([[...counts], getEventListeners(signal, 'abort')]).toEqual([[1], []]);
});
