import fc from 'fast-check';
import { WrappedCall } from './wrapped-call.js';

test.each([
  ['{"name":"a","arguments":{"id":12345678901234567890}}', '{"id":12345678901234567890}'],
  ['{"name":"a","arguments":"{\\"n\\":1}"}', '{"n":1}'],
  ['{"name":"a","city":"Oslo","days":[1, 2]}', '{"city":"Oslo","days":[1, 2]}'],
  ['{"name":"a"}', '{}'],
  ['{"name":"a","arguments":null}', '{}'],
  ['{"name":"a","arguments":{"text":"cut o', '{"text":"cut o'],
  ['{"name":"a","n":1', '{"n":1'],
  ['{"name":"a","n":1 2}', '{"n":1 2}'],
])('%s passes on %s', (text, args) => {
  expect(new WrappedCall().read(text).call).toEqual({ name: 'a', arguments: args });
});

test.each([
  '',
  '[]',
  '{"name":7}',
  '{"arguments":{"name":"a"}}',
  '{"name":"a","name":"b"}',
  '{"name":"a","arguments":{},"dryRun":true}',
  '{"name":"a","arguments":{}}{"name":"b","arguments":{}}',
])('%s is no call', (text) => {
  expect(new WrappedCall().read(text).call).toBeUndefined();
});

test('the streamed pieces add up to the arguments, in any order of fields and any size of piece', () => {
  const args = fc.dictionary(fc.oneof(fc.string(), fc.constantFrom('name', 'arguments')), fc.jsonValue());
  const property = fc.property(
    args,
    fc.boolean(),
    fc.integer({ min: 1, max: 9 }),
    fc.nat(2),
    (value, isNameLast, size, indent) => {
      const fields = isNameLast ? { arguments: value, name: 'a' } : { name: 'a', arguments: value };
      const text = JSON.stringify(fields, null, indent);
      const wrapped = new WrappedCall();
      let streamed = '';
      for (let at = 0; at < text.length; at += size)
        streamed += wrapped.read(text.slice(at, at + size)).news()?.text ?? '';
      expect(wrapped.call).toEqual({ name: 'a', arguments: streamed });
      expect(JSON.stringify(JSON.parse(streamed))).toBe(JSON.stringify(value));
    },
  );
  fc.assert(property, { seed: 17 });
});
