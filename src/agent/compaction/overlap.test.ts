import { jest } from '@jest/globals';
import fc from 'fast-check';
import { Agent, MemoryStore } from 'toolwright';
import { calls, tick, toolOf } from '../fixtures/harness.js';
import { read, windowed } from '../fixtures/windowed.js';

const reads = (count) => Array.from({ length: count }, (_, n) => calls(['read', { n }]));

function setUp(options = {}) {
  const store = new MemoryStore();
  const conversation = store.conversation('c', options);
  /** A reply may be a function, which does something else while the run waits for its model. */
  function agentFor(replies, tools = []) {
    const left = [...replies];
    const next = () => (typeof left[0] === 'function' ? left.shift()() : (left.shift() ?? 'Done.'));
    return new Agent({
      name: 'Main',
      model: windowed(16_000, next, { tells: 'ahead' }),
      tools: [read, ...tools],
      maxIterations: 500,
    });
  }
  const run = (input, replies = [], tools = []) => agentFor(replies, tools).run(input, { conversation });
  async function nextPrompt() {
    const agent = agentFor([]);
    await agent.run('And now?', { conversation });
    return agent.model.log.prompts.at(-1);
  }
  return { store, conversation, agentFor, run, nextPrompt };
}

const pay = toolOf('pay', ({ n }) => `Paid ${n}.`);

describe.each([{}, { maxMessages: 400 }])('with %o, a compaction does not cover', (options) => {
  test('a run or a system message that was stored meanwhile', async () => {
    const { conversation, run, nextPrompt } = setUp(options);
    await run('Hello.');
    async function meanwhile() {
      await run('Pay seven.', [calls(['pay', { n: 7 }])], [pay]);
      await conversation.append([{ role: 'system', content: 'Speak French.' }]);
      return calls(['read', { n: 0 }]);
    }
    await run('Read all.', [meanwhile, ...reads(90)]);
    for (let round = 0; round < 2; round++) {
      const prompt = await nextPrompt();
      for (const text of ['Paid 7.', 'Speak French.']) expect(prompt.split(text)).toHaveLength(2);
      await run('Read more.', reads(90));
    }
  });

  test('the end of a write that was under way, however many compactions later it comes', async () => {
    const { run, nextPrompt } = setUp(options);
    const slow = toolOf('pay', async () => {
      for (let round = 0; round < 2; round++) await run('Read all.', reads(90));
      expect(await nextPrompt()).toContain('NOT SETTLED');
      return 'Paid at last.';
    });
    await run('Pay.', [calls(['pay', { n: 1 }])], [slow]);
    for (let round = 0; round < 2; round++) {
      const prompt = await nextPrompt();
      expect([prompt.split('Paid at last.').length, prompt.includes('NOT SETTLED')]).toEqual([2, false]);
      await run('Read more.', reads(90));
    }
  });
});

test('a run that compacted before its pause is shown what was added during it', async () => {
  const { conversation, agentFor, nextPrompt } = setUp();
  const agent = agentFor([...reads(25), calls('ask')], [toolOf('ask', () => 'Yes.', { needsApproval: true })]);
  const { state, pending, messages } = await agent.run('Read all.', { conversation });
  expect(messages.some(({ compaction }) => compaction)).toBe(true);
  await conversation.append([{ role: 'system', content: 'Speak French.' }]);
  await agent.resume(state, { [pending[0].id]: true }, { conversation });
  for (const prompt of [agent.model.log.prompts.at(-1), await nextPrompt()]) expect(prompt).toContain('Speak French.');
});

test('a long run covers its own entries, and not one that came between them', async () => {
  const { store, conversation, run, nextPrompt } = setUp();
  const stretch = (n) => [calls(['pay', { n }, `pay_${n}`]), ...reads(40)];
  const note = () => conversation.append([{ role: 'system', content: 'Speak French.' }]).then(() => calls('read'));
  await run('Work.', [...stretch(1), note, ...[2, 3, 4].flatMap(stretch)], [pay]);
  expect((await store.read('c', {})).length).toBeGreaterThan(3);
  const prompt = await nextPrompt();
  for (const text of ['Paid 1.', 'Paid 4.', 'Speak French.']) expect(prompt.split(text)).toHaveLength(2);
  expect((await run('Again.')).messages.length).toBeLessThan(200);
});

test('messages that were compacted elsewhere hide nothing of the conversation that they join', async () => {
  const { conversation, agentFor, run, nextPrompt } = setUp();
  await run('Pay.', [calls(['pay', { n: 7 }])], [pay]);
  await conversation.append((await agentFor(reads(90)).run('Read all.')).messages);
  expect(await nextPrompt()).toContain('Paid 7.');
});

test('runs that always overlap still load little', async () => {
  const { store, run } = setUp();
  const spy = jest.spyOn(store, 'read');
  for (let n = 0; n < 70; n++) await Promise.all([run(`A${n}`, reads(2)), run(`B${n}`, reads(2))]);
  expect(Math.max(...spy.mock.calls.map(([, { last }]) => last))).toBeLessThan(100);
});

test('however runs interleave, the next prompt has each write once', async () => {
  const step = fc.record({ pays: fc.boolean(), reads: fc.nat(12), waits: fc.nat(30) });
  const lanes = fc.array(fc.array(fc.array(step, { maxLength: 4 }), { maxLength: 3 }), { minLength: 2, maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(lanes, async (lanes) => {
      const { run, nextPrompt } = setUp();
      let count = 0;
      const slow = toolOf('pay', async ({ n, waits }) => {
        for (let left = waits; left > 0; left--) await tick();
        return `Paid ${n}.`;
      });
      const repliesOf = ({ pays, reads: length, waits }) => [
        ...(pays ? [calls(['pay', { n: ++count, waits }, `pay_${count}`])] : []),
        ...reads(length),
      ];
      await Promise.all(
        lanes.map(async (runs) => {
          for (const steps of runs) await run('Go.', steps.flatMap(repliesOf), [slow]);
        }),
      );
      const prompt = await nextPrompt();
      for (let n = 1; n <= count; n++) expect(prompt.split(`Paid ${n}.`)).toHaveLength(2);
      expect(prompt).not.toContain('NOT SETTLED');
    }),
    { seed: Number(process.env.SEED ?? 17), numRuns: Number(process.env.RUNS ?? 10) },
  );
});
