import fc from 'fast-check';
import { MemoryStore, trimMessages, type Message } from 'toolwright';
import { faultInHistory } from '../history.js';

const user = (content = 'question'): Message => ({ role: 'user', content });
const answer: Message = { role: 'assistant', content: 'answer' };
const step = (...ids: string[]): Message[] => [
  { role: 'assistant', content: '', toolCalls: ids.map((id) => ({ id, name: 'find', arguments: '{}' })) },
  ...ids.map((callId): Message => ({ role: 'tool', callId, name: 'find', content: 'result' })),
];

test.each([
  [1, [answer]],
  [2, [user(), answer]],
  [3, [user(), answer]],
  [4, [user(), ...step('a'), answer]],
])('a question, a call, its result and the answer, trimmed to %i', (limit, expected) => {
  expect(trimMessages([user(), ...step('a'), answer], limit)).toEqual(expected);
});

test('the cut falls before a question', () => {
  expect(trimMessages([user('old'), ...step('a'), answer, user(), answer], 5)).toEqual([user(), answer]);
});

test('an exchange that is too long keeps its question and its newest steps', () => {
  expect(trimMessages([user(), ...step('a', 'b'), ...step('c'), answer], 6)).toEqual([user(), ...step('c'), answer]);
});

test.each([0, -1, 1.5, NaN, '3'])('the limit %p is refused', (limit) => {
  expect(() => trimMessages([], limit as number)).toThrow('maxMessages');
});

test('any history stays whole and within the limit, and loads from a store just as it trims', async () => {
  const exchange = fc.tuple(fc.array(fc.integer({ min: 1, max: 4 }), { maxLength: 3 }), fc.boolean());
  const property = fc.asyncProperty(
    fc.array(exchange),
    fc.integer({ min: 1, max: 20 }),
    async (shapes, maxMessages) => {
      let id = 0;
      const exchanges = shapes.map(([widths, answered], index) => [
        user(`question ${index}`),
        ...widths.flatMap((length) => step(...Array.from({ length }, () => `call_${id++}`))),
        ...(answered ? [answer] : []),
      ]);
      const trimmed = trimMessages(exchanges.flat(), maxMessages);
      expect(faultInHistory(trimmed)).toBeUndefined();
      expect(trimmed.length).toBeLessThanOrEqual(maxMessages);
      const newest = exchanges.at(-1);
      if (newest && newest.length <= maxMessages) expect(trimmed.slice(-newest.length)).toEqual(newest);

      const conversation = new MemoryStore().conversation('id', { maxMessages });
      for (const messages of exchanges) await conversation.append(messages);
      expect(await conversation.messages()).toEqual(trimmed);
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 300 });
});
