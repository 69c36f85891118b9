import fc from 'fast-check';
import { TextEnvelope } from './text-envelope.js';

const eventOf = (content, more = {}) => JSON.stringify({ id: 'c', choices: [{ delta: { content, ...more } }] });

test('gives the text that parsing would, or nothing', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('"', '\\', '"content":"', 'a","refusal":"b'));
  fc.assert(
    fc.property(text, text, (first, second) => {
      const envelope = new TextEnvelope();
      envelope.learn(eventOf(first), first);
      expect([undefined, second]).toContain(envelope.textIn(eventOf(second)));
      expect(envelope.textIn(eventOf(second, { refusal: 'No.' }))).toBeUndefined();
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('reads a repeated event, and learns nothing from one with two contents', () => {
  const [plain, unclear] = [new TextEnvelope(), new TextEnvelope()];
  plain.learn(eventOf('Hello'), 'Hello');
  const twice = (text) => `{"other":{"content":"${text}"},${eventOf('a').slice(1)}`;
  unclear.learn(twice('a'), 'a');
  expect([plain.textIn(eventOf(' wörld')), unclear.textIn(twice('b'))]).toEqual([' wörld', undefined]);
});
