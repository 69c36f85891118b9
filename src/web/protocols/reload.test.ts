import fc from 'fast-check';
import { calls } from '../../agent/fixtures/harness.js';
import * as agUi from './fixtures/ag-ui-page.js';
import * as aiSdk from './fixtures/ai-sdk-page.js';
import { desk } from './fixtures/desk.js';

const ARGUMENTS = {
  look: { order: 'A"1' },
  mail: {},
  draw: {},
  fail: {},
  refund: { amount: 80 },
  locate: {},
  checkout: {},
  clerk: { input: 'File it.' },
  unknown: {},
};

const prose = fc.constantFrom('', 'It is late.', 'Zwölf 🙂\n\ndata: [DONE]');
const call = (...ids) =>
  fc
    .tuple(fc.constantFrom(...Object.keys(ARGUMENTS)), fc.constantFrom(...ids))
    .map(([name, id]) => [name, ARGUMENTS[name], id]);
const turn = fc
  .record({
    reasoning: prose,
    text: prose,
    citations: fc.constantFrom(undefined, [{ url: 'https://example.com/' }]),
    first: fc.option(fc.record({ reasoning: prose, text: prose, call: fc.boolean() }), { freq: 2 }),
    // A call whose id the run replaces is shown when it is dispatched, and a third that waits would pass a queued second.
    entries: fc.oneof(
      fc.array(call(undefined), { maxLength: 4 }),
      fc.array(call(undefined, 'call_0', ''), { maxLength: 2 }),
    ),
  })
  .map(({ entries, text, ...rest }) => ({
    ...rest,
    ...calls(...entries),
    text: text || (entries.length ? '' : 'Yes.'),
  }));
const plans = [fc.array(turn, { minLength: 1, maxLength: 4 }), fc.infiniteStream(fc.constantFrom(80, 8, 500, 0))];
const holds = (check) => fc.assert(fc.asyncProperty(...plans, check), { seed: 18, numRuns: 40 });

describe('at every pause and at the end, a reload gives what was streamed', () => {
  test.each(aiSdk.versions)('to useChat $version', ({ sdk, version }) =>
    holds(async (turns, amounts) => {
      const server = desk('ai-sdk', turns);
      const runs = () => ({ output: { city: 'Oslo' } });
      const page = aiSdk.openPage(sdk, server, { runs, body: { resetStep: version >= 7 } });
      for (const question of ['One.', 'Two.']) {
        await page.say(question);
        for (;;) {
          expect(page.chat.error).toBeUndefined();
          expect(aiSdk.shown(page.chat.messages)).toEqual(aiSdk.shown((await server.history()).messages));
          if (page.approvals().length === 0) break;
          for (const part of page.approvals()) {
            const amount = amounts.next().value;
            await page.decide(part, amount > 0, amount === 80 ? undefined : JSON.stringify({ arguments: { amount } }));
          }
        }
        expect((await server.history()).status).toBe('completed');
      }
      expect(page.offered.filter((name) => name !== 'locate')).toEqual([]);
    }),
  );

  test('to AG-UI', () =>
    holds(async (turns, amounts) => {
      const server = desk('ag-ui', turns);
      const page = agUi.openPage(server);
      for (const question of ['One.', 'Two.']) {
        await page.say(question);
        for (;;) {
          const { messages, outcome } = await server.history();
          expect(agUi.shown(page.agent.messages)).toEqual(agUi.shown(messages));
          expect(page.events.at(-1).outcome).toEqual(outcome);
          expect(page.offered.filter((id) => page.call(id).name !== 'locate')).toEqual([]);
          for (const id of page.offered) page.give(id, '{"city":"Oslo"}');
          const amount = amounts.next().value;
          if (outcome.interrupts) await page.decide({ approved: amount > 0, editedArgs: { amount } });
          else if (page.offered.length > 0) await page.run();
          else break;
        }
        expect((await server.history()).status).toBe('completed');
      }
    }));
});
