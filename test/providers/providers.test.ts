// SEED=7 RUNS=500 tries other conversations.
import { once } from 'node:events';
import { createServer } from 'node:net';
import fc from 'fast-check';
import { lossesIn, rewrites } from './faults.js';
import { Journey } from './journey.js';
import { scenarios } from './scenarios.js';
import { chat } from './wires/chat.js';

const seed = Number(process.env.SEED ?? 1);
const numRuns = Number(process.env.RUNS ?? 60);

test(
  'a conversation from any server goes on at every other, whole, and only grows at its end',
  async () => {
    // Links lead here, so that nothing which follows one leaves the machine.
    const deadEnd = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
    await once(deadEnd, 'listening');
    const site = `https://127.0.0.1:${(deadEnd.address() as any).port}`;

    const goesOn = fc.asyncProperty(scenarios, async (scenario) => {
      expect((await new Journey(site).play(scenario)).faults).toEqual([]);
    });
    await fc
      .assert(goesOn, { seed, numRuns, unbiased: true, includeErrorInReport: true })
      .finally(() => deadEnd.close());
  },
  Math.max(numRuns * 2000, 120_000),
);

test('the checks notice a lost text, swapped results and a rewritten history', () => {
  const call = (n) => ({ id: `c${n}`, function: { name: 'look', arguments: `{"n":${n}}` } });
  const messages = [
    { role: 'assistant', tool_calls: [call(1), call(2)] },
    { role: 'tool', tool_call_id: 'c1', content: 'result-2;' },
    { role: 'tool', tool_call_id: 'c2', content: 'result-1;' },
  ];
  const request: any = { body: { messages }, turns: chat.turns({ messages }) };
  expect(lossesIn(request, ['said-3;', 'result-1;'])).toEqual([
    'lost said-3;',
    'call 1 has the result of 2',
    'call 2 has the result of 1',
  ]);
  expect(rewrites(messages.slice(0, 2), messages)).toEqual([]);
  expect(rewrites(messages.slice(1), messages)).toHaveLength(1);
});
