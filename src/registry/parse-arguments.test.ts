import fc from 'fast-check';
import { parseArguments } from './parse-arguments.js';

test('a value is read exactly as its JSON text is, with NaN spelt out, and is never shared', () => {
  const values = [fc.string(), fc.boolean(), fc.integer(), fc.constantFrom(null, undefined, -0, NaN, 0.5, 1e300)];
  const key = fc.oneof(fc.string(), fc.constantFrom('__proto__', 'toJSON'));
  const property = fc.property(fc.object({ key, values, withDate: true, withSparseArray: true }), (args) => {
    const parsed = parseArguments(args);
    expect(parsed).toEqual(
      parseArguments(
        JSON.stringify(args, (_, item) => (typeof item === 'number' && !Number.isFinite(item) ? String(item) : item)),
      ),
    );
    expect(parsed.value).not.toBe(args);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a value meets the limits on depth and size', () => {
  const nested = (depth) => (depth === 0 ? 1 : { a: nested(depth - 1) });
  expect(parseArguments(nested(64)).issues).toBeUndefined();
  expect(parseArguments(nested(65)).issues).toHaveLength(1);
  expect(parseArguments({ text: 'a'.repeat(1_000_000) }).issues).toBeUndefined();
  expect(parseArguments({ text: '\0'.repeat(200_000) }).issues).toHaveLength(1);
});

test("an integer that another program's parser may have rounded is refused", () => {
  expect(parseArguments(JSON.parse('{"id":9007199254740993}')).issues).toMatchObject([{ path: ['id'] }]);
  expect(parseArguments({ wei: 1e18, atoms: 6.02214076e23 }).issues).toBeUndefined();
});
