import fc from 'fast-check';
import { createValidator } from '../schema/validation/validator.js';
import { ts } from './compiler.js';
import { templatePattern } from './template-pattern.js';

/** The pattern of a template with a `${string}` between each two texts. */
const patternOf = (...texts: string[]) =>
  templatePattern({
    flags: ts.TypeFlags.TemplateLiteral,
    texts,
    types: texts.slice(1).map(() => ({ flags: ts.TypeFlags.String, isIntersection: () => false })),
    isIntersection: () => false,
  } as any)!;

test('a text full of separators gets a verdict', () => {
  const validator = createValidator({ pattern: patternOf('', '/', '/', '.json') });
  const slashes = '/'.repeat(100_000);
  expect(validator.verify(slashes).issues).toEqual([{ path: [], message: expect.stringMatching(/^must match/) }]);
  expect(validator.verify(`${slashes}.json`).issues).toEqual([]);
});

test('a text matches when it has the literal parts in order', () => {
  const text = (maxLength) => fc.string({ unit: fc.constantFrom('a', '-', '^', ']', '\\'), maxLength });
  fc.assert(
    fc.property(fc.array(text(2), { minLength: 2, maxLength: 4 }), text(8), (texts, sample) => {
      const naive = texts.map((part) => part.replace(/[\^\]\\]/g, '\\$&')).join('.*');
      return new RegExp(patternOf(...texts), 'u').test(sample) === new RegExp(`^${naive}$`).test(sample);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
