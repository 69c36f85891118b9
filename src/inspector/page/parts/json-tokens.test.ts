import fc from 'fast-check';
import { indented } from './json-tokens.js';

test('indents as JSON.stringify does', () => {
  const sameLayout = fc.property(fc.jsonValue(), (value) => {
    expect(indented(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
  });
  fc.assert(sameLayout, { seed: 1 });
});

test('rounds no number, shows hidden characters, and leaves other text alone', () => {
  expect(indented('[12345678901234567890, "a\u202eb", { }]')).toBe(
    '[\n  12345678901234567890,\n  "a\\u202eb",\n  {}\n]',
  );
  expect(indented('{"cut": ')).toBe('{"cut": ');
});
