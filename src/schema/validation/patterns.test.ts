import fc from 'fast-check';
import { z } from 'zod';
import { ToolRegistry, createFunctionTool } from '../../index.js';
import { patternTest } from './patterns.js';
import { createValidator } from './validator.js';

// Unchecked, each of these texts would outlast the test by years.
const WORDS = '^(\\w+\\s?)+$';
const hostile = `${'a'.repeat(80)}!`;
const faults = (schema, value) =>
  createValidator(schema)
    .normalise(value)
    .issues.map(({ path, message }) => `${path.join('.')} ${message}`.trim());
const tooSlow = expect.stringContaining('takes too long to check against');

test.each([
  [WORDS, hostile],
  ['^(a|a)*$', hostile],
  ['^(-[a-]+)*$', `${'-'.repeat(200)}!`],
  ['^(\\w+_)*$', `${'_'.repeat(200)}!`],
  ['^(?=(a+)+$)', hostile],
  ['^(a{1,9}){1,90}$', hostile],
  [`^${'a?'.repeat(60)}${'a'.repeat(60)}$`, hostile],
  [`^${'a*'.repeat(20)}$`, hostile],
  ['^(a*)(a*)(a*)(a*)\\1\\2\\3$', `${'a'.repeat(5000)}!`],
  ['^.*/.*/.*\\.json$', '/'.repeat(50_000)],
  ['\\s+$', `${' '.repeat(900_000)}!`],
])('%s is given up on', (pattern, text) => {
  expect(faults({ properties: { a: { pattern } } }, { a: text })).toEqual([expect.stringMatching(/^a takes too long/)]);
});

test.each([
  ['patternProperties', { patternProperties: { [WORDS]: {} } }, { [hostile]: 1 }],
  ['propertyNames', { propertyNames: { pattern: WORDS } }, { [hostile]: 1 }],
  ['not', { not: { pattern: WORDS } }, hostile],
  ['contains', { contains: { pattern: WORDS } }, [hostile]],
  ['a union', { oneOf: [{ pattern: WORDS }, { type: 'string' }] }, hostile],
  ['a format', { format: 'url' }, `http://${':'.repeat(500_000)} `],
  ['a format under not', { not: { format: 'url' } }, `http://${':'.repeat(500_000)} `],
])('a slow match in %s refuses the value', (_name, schema, value) => {
  expect(faults(schema, value)).toEqual([tooSlow]);
});

test('the faults found before a slow match are kept', () => {
  expect(faults({ pattern: WORDS, maxLength: 20 }, hostile)).toEqual(['must be at most 20 characters long', tooSlow]);
});

test('texts that are each nearly too slow share one limit, and the next value starts afresh', () => {
  const schema = { items: { pattern: '^(?:(a+)+b|a+)$' } };
  expect(faults(schema, Array(100_000).fill('a'.repeat(19)))).toEqual([tooSlow]);
  expect(faults(schema, ['aab'])).toEqual([]);
});

test('long and many honest texts pass', () => {
  expect(faults({ pattern: WORDS }, 'lorem ipsum '.repeat(20_000))).toEqual([]);
  expect(faults({ items: { pattern: WORDS } }, Array(500).fill('two words'))).toEqual([]);
});

test("a schema library's own check never gets the text", async () => {
  const schema = z.object({ tags: z.array(z.number()), name: z.string().max(20).regex(new RegExp(WORDS)) });
  const registry = new ToolRegistry([createFunctionTool(() => 'ran', { name: 'save', description: 'Save.', schema })]);
  expect((await registry.call('save', { tags: [], name: hostile })).text).toEqual(tooSlow);
  expect((await registry.call('save', { tags: Array(60).fill('x'), name: hostile })).text).toContain('first 50 faults');
});

test('an email address may have letters outside ASCII', () => {
  const addresses = ['josé@münchen.de', 'josé@', 'jo sé@example.com'];
  expect(addresses.map((text) => faults({ format: 'email' }, text).length)).toEqual([0, 1, 1]);
});

test('a verdict is that of the expression', () => {
  const atom = fc.constantFrom('a', 'b', '.', '[ab]', '\\(', '[+)]', '(a|b)', '(?:ab?)', '(a+)');
  const piece = fc.tuple(atom, fc.constantFrom('', '*', '+?', '?', '{1,2}')).map((parts) => parts.join(''));
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '(', '+'), maxLength: 8 });
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 3 }), text, (pieces, sample) => {
      const pattern = `^${pieces.join('')}$`;
      return patternTest(pattern)(sample) === new RegExp(pattern).test(sample);
    }),
    { seed: 1, numRuns: 500 },
  );
});
