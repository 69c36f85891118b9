import { jest } from '@jest/globals';
import { Transform, Type } from 'class-transformer';
import * as cv from 'class-validator';
import { compile, source, withField } from './fixtures/compile.js';

const { IsArray, IsIn, IsInt, IsOptional, IsString, IsUppercase, MinLength, ValidateIf } = cv;

enum Level {
  Low,
  High,
}
enum Colour {
  Red = 'red',
  Green = 'green',
}

describe('keywords', () => {
  test.each<[string, PropertyDecorator[], object]>([
    ['MinLength', [MinLength(3)], { type: 'string', minLength: 3 }],
    ['Length', [cv.Length(1, 5)], { type: 'string', minLength: 1, maxLength: 5 }],
    ['the tighter of two', [cv.IsNotEmpty(), MinLength(4), cv.Length(2)], { type: 'string', minLength: 4 }],
    ['Min and Max', [IsInt(), cv.Min(1), cv.Max(9)], { type: 'integer', minimum: 1, maximum: 9 }],
    ['IsPositive', [cv.IsPositive()], { type: 'number', exclusiveMinimum: 0 }],
    ['IsDivisibleBy', [cv.IsDivisibleBy(5)], { type: 'number', multipleOf: 5 }],
    ['a string enum', [cv.IsEnum(Colour)], { type: 'string', enum: ['red', 'green'] }],
    ['a numeric enum', [cv.IsEnum(Level)], { type: 'number', enum: [0, 1] }],
    ['IsIn', [IsString(), IsIn(['a', 'b'])], { type: 'string', enum: ['a', 'b'] }],
    ['Equals', [cv.Equals(true)], { type: 'boolean', enum: [true] }],
    ['IsEmail', [cv.IsEmail()], { type: 'string', format: 'email' }],
    ['IsUUID', [cv.IsUUID('4')], { type: 'string', format: 'uuid', description: 'UUID version: 4.' }],
    ['IsDate', [cv.IsDate()], { type: 'string', format: 'date-time' }],
    ['Matches', [cv.Matches(/^a\d+$/)], { type: 'string', pattern: '^a\\d+$' }],
    ['Matches with a flag', [cv.Matches(/^a$/i)], { type: 'string', description: 'Must match /^a$/i.' }],
    [
      'two patterns',
      [cv.Matches(/a/), cv.Matches(/b/)],
      { type: 'string', pattern: 'a', description: 'Must match /b/.' },
    ],
    ['IsIBAN', [cv.IsIBAN()], { type: 'string', description: 'Must be an IBAN.' }],
    ['a locale', [cv.IsPostalCode('DE')], { type: 'string', description: 'Must be a postal code ("DE").' }],
    [
      'each',
      [cv.ArrayMaxSize(3), cv.ArrayUnique(), MinLength(2, { each: true })],
      { type: 'array', maxItems: 3, uniqueItems: true, items: { type: 'string', minLength: 2 } },
    ],
    [
      'each, in words',
      [cv.IsIBAN(undefined, { each: true })],
      { type: 'array', items: { type: 'string' }, description: 'Each item: Must be an IBAN.' },
    ],
  ])('%s', (_name, decorators, expected) => {
    expect(compile(withField(...decorators)).fields.x).toEqual(expected);
  });

  const ARGUMENTS: Record<string, unknown[]> = {
    ...{ Equals: ['a'], NotEquals: ['a'], IsIn: [['a']], IsNotIn: [['a']], IsEnum: [Colour], IsHash: ['md5'] },
    ...{ Contains: ['a'], NotContains: ['a'], ArrayContains: [['a']], ArrayNotContains: [['a']], Matches: [/a/] },
    ...{ Min: [1], Max: [1], IsDivisibleBy: [2], MinLength: [2], MaxLength: [2], Length: [1, 2], IsByteLength: [1, 2] },
    ...{ ArrayMinSize: [1], ArrayMaxSize: [1], MinDate: [new Date(0)], MaxDate: [() => new Date()] },
    ...{ IsPostalCode: ['DE'], IsPassportNumber: ['DE'], IsIdentityCard: ['ES'] },
  };
  const STRUCTURAL = /^(Validat|Metadata|Allow|IsOptional|IsDefined|IsEmpty|IsInstance|Is\w*Object|IsArray)/;
  const decorators = Object.keys(cv).filter((name) => /^[A-Z][a-z]/.test(name) && !STRUCTURAL.test(name));

  test('every built-in decorator is said in a keyword or in words', () => {
    expect(decorators.length).toBeGreaterThan(90);
    for (const name of decorators) {
      const Sample = withField((cv as any)[name](...(ARGUMENTS[name] ?? [])));
      const type = name.startsWith('Array')
        ? { type: 'array', items: {} }
        : name === 'IsNotEmpty'
          ? { type: 'string' }
          : {};
      const { x } = compile(source(Sample, { x: type })).fields;
      expect([name, x]).not.toEqual([name, type]);
      expect(`${name} ${x.description ?? ''}`).not.toMatch(/undefined|\$|Must pass|May be refused|\[object/);
      if (!/^(NotEquals|IsNotIn|IsLatitude|IsLongitude)$/.test(name)) expect([name, 'type' in x]).toEqual([name, true]);
    }
  });
});

describe('enforcement', () => {
  test('all faults come at once, by path, and read on from it', async () => {
    class Payment {
      @cv.IsIBAN() iban!: string;
      @cv.IsHexColor({ each: true }) colours!: string[];
      @IsUppercase({ message: 'code needs capitals' }) code!: string;
      @IsUppercase({ message: 'Shout "$value" please' }) word!: string;
    }
    expect(await compile(Payment).faults({ iban: 'x', colours: ['#fff', 'no'], code: 'a', word: 'a' })).toEqual([
      'iban must be an IBAN',
      'colours each item must be a hexadecimal color',
      'code needs capitals',
      'word is invalid: Shout "a" please',
    ]);
  });

  test('a cycle made by a transform ends', async () => {
    const loop = Transform(({ value }) => Object.assign(value, { 1: value }));
    expect(
      await compile(
        withField(
          loop,
          cv.ArrayMinSize(2),
          cv.IsDefined({ each: true }),
          Type(() => Number),
        ),
      ).faults({ x: [1] }),
    ).toEqual([]);
  });

  test('@ValidateIf makes a field optional, and its limits apply only under the condition', async () => {
    class Pay {
      @IsIn(['card', 'cash']) method!: string;
      @ValidateIf((pay) => pay.method === 'card') @MinLength(4) pin?: string;
    }
    const { schema, fields, faults, accepts } = compile(Pay);
    expect(schema.required).toEqual(['method']);
    expect(fields.pin).toEqual({
      type: 'string',
      description: 'Whether it is needed and checked depends on the other fields. At least 4 characters.',
    });
    expect(await accepts({ method: 'cash', pin: '1' })).toBe(true);
    expect(await faults({ method: 'card' })).toEqual(['pin is required']);
    expect(await accepts({ method: 'card', pin: '1' })).toBe(false);
  });

  test("a rule's own validateIf is honoured", async () => {
    const Sample = withField(IsString(), MinLength(3, { validateIf: (_, value) => value !== '' }));
    const { accepts, fields } = compile(Sample);
    expect(fields.x).toEqual({ type: 'string', description: 'In some cases: At least 3 characters.' });
    expect(await Promise.all(['', 'a', 'abc'].map((x) => accepts({ x })))).toEqual([true, false, true]);
  });

  test('@IsOptional alone is not nullable, and a test for null is', async () => {
    expect(compile(withField(IsOptional(), IsString())).schema).toEqual({
      type: 'object',
      properties: { x: { type: 'string' } },
      additionalProperties: false,
    });
    const nullable = compile(
      withField(
        ValidateIf((_, value) => value !== null),
        MinLength(2),
      ),
    );
    expect(nullable.schema).toMatchObject({
      properties: { x: { type: ['string', 'null'], minLength: 2 } },
      required: ['x'],
    });
    expect((await nullable.build({ x: null })).value.x).toBeNull();
  });

  test('a custom validator sees the whole instance, and is described by its message', async () => {
    @cv.ValidatorConstraint({ name: 'after' })
    class After {
      validate(value: number, { object, constraints }: any) {
        return value > object[constraints[0]];
      }
      defaultMessage() {
        return '$property must be after $constraint1';
      }
    }
    class Span {
      @IsInt() @cv.Validate(After, ['from']) to!: number;
      @IsInt() from!: number;
    }
    const { fields, faults } = compile(Span);
    expect(fields.to.description).toBe('Must be after from.');
    expect(await faults({ from: 2, to: 1 })).toEqual(['to must be after from']);
    expect(await faults({ from: 1, to: 2 })).toEqual([]);
  });

  test('a validated getter is checked but not shown', async () => {
    class Range {
      @IsInt() low!: number;
      @cv.IsPositive() get next() {
        return this.low + 1;
      }
    }
    const { fields, faults } = compile(Range);
    expect(Object.keys(fields)).toEqual(['low']);
    expect(await faults({ low: -5 })).toEqual(['next must be a positive number']);
  });

  const check = (validate: (value: any) => any) => cv.ValidateBy({ name: 'isFree', validator: { validate } });

  test('an async validator is awaited, though it does not say that it is one', async () => {
    const isFree = check(async (name) => name !== 'root');
    const { faults, fields } = compile(withField(IsString(), isFree));
    expect(fields.x.description).toBe('Must pass the isFree check.');
    expect([await faults({ x: 'root' }), await faults({ x: 'ada' })]).toEqual([['x must pass the isFree check'], []]);
  });

  test.each(['matches', 'isString', 'min', 'length', 'validate'])('a custom rule named %s is run', async (name) => {
    const rule = cv.ValidateBy({ name, constraints: ['other'], validator: { validate: (value) => value === 'ok' } });
    const { accepts } = compile(withField(IsString(), rule));
    expect([await accepts({ x: 'ok' }), await accepts({ x: 'other' })]).toEqual([true, false]);
  });

  test.each([
    [cv.Matches(/^(\w+\s?)+$/i)],
    [cv.Matches('^(\\w+\\s?)+$', 'i')],
    [cv.Matches(/^(\w+\s?)+$/i, { each: true })],
  ])('a @Matches that no keyword can say is under the time limit too', async (rule) => {
    const { faults } = compile(source(withField(rule), { x: {} }));
    expect(await faults({ x: `${'a'.repeat(80)}!` })).toEqual([expect.stringMatching(/^x takes too long/)]);
    expect(await faults({ x: 'Two words' })).toEqual([]);
  });

  test('an initial value that breaks its own rule is refused', async () => {
    class Page {
      @IsInt() @cv.Min(1) size = 0;
    }
    expect(await compile(Page).faults({})).toEqual(['size must not be less than 1']);
  });

  test('a nested DTO is checked once, with or without @ValidateNested', async () => {
    const validate = jest.fn(() => false);
    const Inner = withField(IsString(), check(validate));
    for (const link of [cv.ValidateNested(), cv.Allow()]) {
      const Outer = withField(
        link,
        cv.IsNotEmptyObject(),
        Type(() => Inner),
      );
      expect(await compile(Outer).faults({ x: { x: 'a' } })).toEqual(['x.x must pass the isFree check']);
    }
    expect(validate).toHaveBeenCalledTimes(2);
  });

  test("a validator's own failure is an error, not a pass", async () => {
    const offline = check(() => Promise.reject(new Error('offline')));
    await expect(compile(withField(IsString(), offline)).build({ x: 'a' })).rejects.toThrow('offline');
  });

  test('a validator class comes from the container at call time', async () => {
    @cv.ValidatorConstraint({ name: 'known' })
    class Known {
      constructor(private readonly names: string[]) {}
      validate(value: string) {
        return this.names.includes(value);
      }
    }
    const { accepts } = compile(withField(IsString(), cv.Validate(Known)));
    const get = jest.fn((Class) => (Class === Known ? new Known(['ada']) : undefined));
    cv.useContainer({ get }, { fallback: true });
    expect([await accepts({ x: 'ada' }), await accepts({ x: 'bob' })]).toEqual([true, false]);
  });

  test('class-validator is not asked about rules that the schema says in full', async () => {
    const { accepts } = compile(withField(IsArray(), IsInt({ each: true })));
    const search = jest.spyOn(cv.getMetadataStorage(), 'getTargetValidationMetadatas');
    expect(await accepts({ x: [1] })).toBe(true);
    expect(search).not.toHaveBeenCalled();
  });
});

describe('inheritance', () => {
  test("a parent's @IsOptional() does not outweigh a child that declares the field required", async () => {
    class Draft {
      @IsOptional() @IsString() title?: string;
      @IsOptional() @IsString() note?: string;
      @IsOptional() @IsInt() page!: number;
    }
    class Post extends Draft {
      @MinLength(2) declare title: string;
      @MinLength(2) declare note?: string;
    }
    class Article extends Post {}
    for (const Class of [Post, Article]) {
      const type = source(Class, { title: { type: 'string' }, 'note?': { type: 'string' }, page: { type: 'number' } });
      const { schema, accepts } = compile(type);
      expect([schema.required, await accepts({ title: null })]).toEqual([['title'], false]);
    }
  });

  class Parent {
    @MinLength(10) p!: string;
    @IsInt() n!: number;
  }
  class Child extends Parent {
    @IsUppercase() declare p: string;
  }

  test("a child's validators on a field replace its parent's, in the schema as in class-validator", async () => {
    const { fields, accepts } = compile(Child);
    expect(fields).toEqual({ p: { type: 'string', description: 'Must be uppercase.' }, n: { type: 'integer' } });
    expect(cv.validateSync(Object.assign(new Child(), { p: 'HELLO', n: 1 }))).toEqual([]);
    expect([await accepts({ p: 'HELLO', n: 1 }), await accepts({ p: 'hello there', n: 1 })]).toEqual([true, false]);
    expect(await compile(Parent).accepts({ p: 'HELLO', n: 1 })).toBe(false);
  });
});
