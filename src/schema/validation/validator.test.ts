import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { formatIssues } from '../issues.js';
import { createValidator } from './validator.js';

const object = (properties, required = Object.keys(properties)) => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});
const normalise = (schema, value) => createValidator(schema).normalise(value);
const faults = (schema, value) => formatIssues(normalise(schema, value).issues, 'value');
const [string, number, integer, boolean] = ['string', 'number', 'integer', 'boolean'].map((type) => ({ type }));

describe('normalising', () => {
  test.each([
    [number, '5', 5],
    [number, '-1.5e3', -1500],
    [integer, ' 7 ', 7],
    [boolean, 'false', false],
    [boolean, 'True', true],
    [{ type: 'array', items: number }, '["1", 2]', [1, 2]],
    [object({ a: boolean }), '{"a":"false"}', { a: false }],
    [{ enum: ['open', 'closed'] }, 'OPEN', 'open'],
    [{ enum: [1, 2] }, '2', 2],
    [{ type: ['string', 'number'] }, '5', '5'],
    [{ anyOf: [number, string] }, '5', '5'],
    [{ anyOf: [{ enum: ['auto'] }, number] }, '5', 5],
    [object({ a: number }, []), { a: null }, {}],
    [object({ a: { type: ['number', 'null'] } }, []), { a: null }, { a: null }],
    [{ type: 'array', items: object({ a: number }, []) }, [{ a: null }], [{}]],
    [{ anyOf: [object({ k: { const: 'x' }, a: number }, ['k']), string] }, { k: 'X', a: null }, { k: 'x' }],
  ])('%j reads %j as %j', (schema, given, meant) => {
    expect(normalise(schema, given)).toStrictEqual({ value: meant, issues: [] });
  });

  test.each([
    [number, ''],
    [number, '0x10'],
    [number, '1,000'],
    [number, '007'],
    [number, '1e999'],
    [number, '9007199254740993'],
    [integer, '1.5'],
    [number, true],
    [string, 5],
    [boolean, 'yes'],
    [boolean, 1],
    [{ type: 'array' }, 'a'],
    [{ type: 'array' }, '[1, 2'],
    [{ type: 'object' }, '{"__proto__":{}}'],
    [{ enum: ['ab', 'AB'] }, 'Ab'],
    [object({ a: number }), { a: null }],
    [{ allOf: [string, number] }, '5'],
    [{ anyOf: [object({ a: number, b: string }), object({ a: string, b: number })] }, { a: '1', b: '2' }],
  ])('%j does not guess at %j', (schema, given) => {
    expect(normalise(schema, given).issues).not.toEqual([]);
  });

  test('leaves its input as it was', () => {
    const given = Object.freeze({ a: '1', b: null, c: Object.freeze(['2']) });
    const schema = object({ a: number, b: number, c: { items: number } }, []);
    expect(normalise(schema, given).value).toEqual({ a: 1, c: [2] });
  });
});

describe('explaining', () => {
  test('reports every fault by path, with what was expected', () => {
    const schema = object({
      query: string,
      limit: { ...integer, minimum: 1 },
      items: { type: 'array', items: object({ status: { enum: ['open', 'closed'] } }) },
    });
    expect(faults(schema, { qeury: 'x', limit: 0, items: [{ status: 'open' }, { status: 'late' }] })).toBe(
      [
        '- qeury: is not a known key; did you mean "query"?',
        '- limit: must be at least 1',
        '- items[1].status: must be one of "open", "closed", not "late"',
        '- query: is required, and must be a string',
      ].join('\n'),
    );
  });

  const shape = {
    anyOf: [object({ kind: { const: 'circle' }, r: number }), object({ kind: { const: 'square' }, side: number })],
  };

  test.each([
    [{ kind: 'square', side: 'long' }, '- side: must be a number, not "long"'],
    [{ kind: 'star' }, '- kind: must be one of "circle", "square", not "star"'],
    [{ r: 1 }, '- kind: is required, and must be one of "circle", "square"'],
    [4, '- value: must be an object, not 4'],
  ])('a union explains %j by its one relevant branch', (given, text) => {
    expect(faults(shape, given)).toBe(text);
  });

  test('stops listing after 50 faults', () => {
    expect(normalise({ items: number }, Array(100_000).fill('x')).issues).toHaveLength(50);
  });

  test('a key that every object inherits is still required', () => {
    expect(faults(object({ constructor: string }), {})).toBe('- constructor: is required, and must be a string');
  });
});

test('a decimal step allows for binary rounding', () => {
  expect(faults({ multipleOf: 0.01 }, 19.99)).toBe('');
  expect(faults({ multipleOf: 0.01 }, 19.995)).toBe('- value: must be a multiple of 0.01');
});

test('an ambiguous recursive union is checked in linear time', () => {
  const node = (extra) => object({ next: { $ref: '#/$defs/Node' }, [extra]: number }, []);
  const schema = { $ref: '#/$defs/Node', $defs: { Node: { anyOf: [node('a'), node('b'), node('c')] } } };
  const nest = (leaf) => Array.from({ length: 60 }).reduce((next) => ({ next }), leaf);
  expect(faults(schema, nest({ c: 1 }))).toBe('');
  expect(faults(schema, nest({ c: 'x' }))).toMatch(/next\.c: /);
});

test.each([{ type: 'strng' }, { minimum: 'one' }, { pattern: '(' }, { $ref: '#/$defs/Gone' }])(
  '%j is a malformed schema',
  (schema) => {
    expect(() => createValidator(schema)).toThrow();
  },
);

describe('against Ajv', () => {
  const key = fc.constantFrom('a', 'b', 'c');
  const small = fc.nat(2);
  const scalar = fc.constantFrom(
    null,
    true,
    false,
    0,
    1,
    2,
    1.5,
    -1,
    '',
    'a',
    'A',
    '1',
    'true',
    '[1]',
    '{"a":1}',
    '😀',
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      scalar,
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value'), { noNullPrototype: true }),
    ),
  }));
  const some = (keywords) => fc.record(keywords, { requiredKeys: [], noNullPrototype: true });
  const type = fc.constantFrom('null', 'boolean', 'integer', 'number', 'string', 'array', 'object');
  const { schema } = fc.letrec((tie) => {
    const child = tie('schema');
    const children = fc.array(child, { minLength: 1, maxLength: 3 });
    return {
      schema: fc.oneof(
        { maxDepth: 3 },
        some({ type: fc.oneof(type, fc.uniqueArray(type, { minLength: 1, maxLength: 3 })) }),
        some({ enum: fc.uniqueArray(scalar, { minLength: 1, maxLength: 4 }) }),
        some({ const: value, enum: fc.constant([1, 'a']) }),
        some({
          minimum: small,
          exclusiveMaximum: small,
          minLength: small,
          maxLength: small,
          pattern: fc.constant('^a'),
        }),
        some({
          type: fc.constant('array'),
          items: child,
          prefixItems: children,
          maxItems: small,
          uniqueItems: fc.boolean(),
        }),
        some({
          type: fc.constant('object'),
          properties: fc.dictionary(key, child),
          required: fc.uniqueArray(key),
          additionalProperties: fc.oneof(fc.boolean(), child),
          patternProperties: fc.dictionary(fc.constant('^[ab]'), child),
          minProperties: small,
        }),
        fc.constantFrom('anyOf', 'oneOf', 'allOf').chain((keyword) => children.map((list) => ({ [keyword]: list }))),
        child.map((inner) => ({ not: inner })),
      ),
    };
  });

  test('both accept the same values, a valid value is never changed, and a normalised one is valid', () => {
    const ajv = new Ajv2020({ strict: false, validateSchema: false });
    fc.assert(
      fc.property(schema, fc.array(value, { minLength: 20, maxLength: 20 }), (generated, values) => {
        const [accepts, validator] = [ajv.compile(generated), createValidator(generated)];
        for (const given of values) {
          const normalised = validator.normalise(given);
          expect(validator.verify(given).issues.length === 0).toBe(accepts(given));
          if (accepts(given)) expect(normalised).toEqual({ value: given, issues: [] });
          if (normalised.issues.length === 0) expect(accepts(normalised.value)).toBe(true);
        }
      }),
      { seed: 2027, numRuns: 300 },
    );
  });
});

test('an inherited key is neither checked nor taken for a required one', () => {
  const { verify } = createValidator({
    type: 'object',
    properties: { a: { type: 'number' }, b: { type: 'number' } },
    required: ['a', 'b'],
    additionalProperties: false,
  });
  const value = Object.assign(Object.create({ b: 2, other: 3 }), { a: 1 });
  expect(verify(value).issues).toEqual([{ path: ['b'], message: expect.stringContaining('is required') }]);
});
