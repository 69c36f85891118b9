import { compile, withField } from './fixtures/compile.js';
import { Transform, Type, plainToInstance } from 'class-transformer';
import * as cv from 'class-validator';
import fc from 'fast-check';

type Rule = (options: cv.ValidationOptions) => PropertyDecorator;

/** For each kind of field: the decorator that gives its type, others that suit it, and values near their limits. */
const KINDS: { type: Rule; rules: Rule[]; value: fc.Arbitrary<unknown> }[] = [
  {
    type: cv.IsString,
    rules: [
      (options) => cv.MinLength(2, options),
      (options) => cv.Length(1, 3, options),
      (options) => cv.Matches(/^a/, options),
      (options) => cv.Matches(/b$/i, options),
      (options) => cv.Matches(/^.$/, options),
      (options) => cv.IsIn(['', 'a'], options),
      (options) => cv.IsNotIn(['ab'], options),
      (options) => cv.Contains('b', options),
      (options) => cv.IsAlpha(undefined, options),
      cv.IsNotEmpty,
      cv.IsLowercase,
      () => Transform(({ value }) => (typeof value === 'string' ? value.trim() : value)),
    ],
    value: fc.string({ unit: fc.constantFrom('a', 'b', 'B', ' ', '😀'), maxLength: 4 }),
  },
  {
    type: (options) => cv.IsNumber({}, options),
    rules: [
      (options) => cv.Min(1, options),
      (options) => cv.Max(4, options),
      (options) => cv.IsDivisibleBy(2, options),
      (options) => cv.NotEquals(2, options),
      (options) => cv.IsIn([0, 2, 4], options),
      cv.IsInt,
      cv.IsPositive,
    ],
    value: fc.constantFrom(-1, 0, 1, 1.5, 2, 4, 6),
  },
  { type: cv.IsBoolean, rules: [(options) => cv.Equals(true, options), cv.IsDefined], value: fc.boolean() },
];
const LIST_RULES = [() => cv.ArrayNotEmpty(), () => cv.ArrayMaxSize(1), () => cv.ArrayUnique()];
const CONDITIONS = [() => cv.IsOptional(), () => cv.ValidateIf((_, value) => value !== undefined)];

const junk = fc.constantFrom(undefined, null, 'a', 1, true, [], [null], {});

/** Decorators for a field, with JSON that mostly suits it. */
const field: fc.Memo<{ decorators: PropertyDecorator[]; value: fc.Arbitrary<unknown> }> = fc.memo((depth) => {
  const scalar = fc
    .constantFrom(...KINDS)
    .chain(({ type, rules, value }) =>
      fc.subarray(rules, { maxLength: 2 }).map((chosen) => ({ rules: [type, ...chosen], value })),
    );
  const nested = () =>
    dto(depth - 1).map(({ Class, json }) => ({
      rules: [cv.ValidateNested, cv.IsObject, () => Type(() => Class)] as Rule[],
      value: json,
    }));
  return fc
    .tuple(
      depth > 1 ? fc.oneof(scalar, nested()) : scalar,
      fc.option(fc.subarray(LIST_RULES)),
      fc.boolean(),
      fc.subarray(CONDITIONS, { maxLength: 1 }),
    )
    .map(([{ rules, value }, listRules, isList, conditions]) => {
      const each = isList && listRules !== null;
      const outer = [...conditions, ...(each ? [() => cv.IsArray(), ...listRules] : [])];
      return {
        decorators: [...outer.map((make) => make()), ...rules.map((make) => make({ each }))],
        value: fc.oneof(
          { weight: 5, arbitrary: each ? fc.array(value, { maxLength: 2 }) : value },
          { weight: 1, arbitrary: junk },
        ),
      };
    });
});

/** A class, or a subclass that decorates the same field again. */
function dto(depth: number): fc.Arbitrary<{ Class: any; json: fc.Arbitrary<unknown> }> {
  return fc.tuple(field(depth), fc.boolean()).map(([{ decorators, value }, inherits]) => {
    const Base = withField(...decorators);
    class Child extends Base {}
    cv.IsOptional()(Child.prototype, 'x');
    return { Class: inherits ? Child : Base, json: value.map((x) => (x === undefined ? {} : { x })) };
  });
}

const hasNull = (json: unknown) => JSON.stringify(json).includes('null');

test('nothing that class-validator refuses gets through, and what it accepts does too', async () => {
  const verdicts = { accepted: 0, refused: 0 };
  const cases = dto(3).chain(({ Class, json }) =>
    fc.tuple(fc.constant(Class), fc.array(json, { minLength: 20, maxLength: 20 })),
  );
  await fc.assert(
    fc.asyncProperty(cases, async ([Class, inputs]) => {
      const { accepts, build, schema } = compile(Class);
      for (const json of inputs) {
        const theirs = plainToInstance(Class, json as object) as object;
        const passesTheirs = cv.validateSync(theirs).length === 0;
        const passesOurs = await accepts(json);
        verdicts[passesOurs ? 'accepted' : 'refused']++;
        if (passesOurs) expect([passesTheirs, (await build(json)).value]).toEqual([true, theirs]);
        // We refuse more in two ways: null for an optional field, and equal objects in a unique array.
        else if (!hasNull(json) && !JSON.stringify(schema).includes('uniqueItems'))
          expect([passesTheirs, json, schema]).toEqual([false, json, schema]);
      }
    }),
    { seed: 20270102, numRuns: 300 },
  );
  expect(Math.min(verdicts.accepted, verdicts.refused)).toBeGreaterThan(1000);
});
