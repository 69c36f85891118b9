import { toCanonical } from './canonical.js';
import { createValidator } from './validation/validator.js';

const point = { type: 'object', properties: { x: { type: 'number' } } };

test('inlines references, with the description of the place that uses them', () => {
  const schema = {
    $schema: 'draft-07',
    properties: { at: { $ref: '#/definitions/P', description: 'Where.' } },
    definitions: { P: point },
  };
  expect(toCanonical(schema, 'output')).toEqual({ properties: { at: { ...point, description: 'Where.' } } });
});

test('keeps $ref for recursion only, under $defs, with an object at the root', () => {
  const tree = toCanonical(
    { type: 'object', properties: { children: { type: 'array', items: { $ref: '#' } } } },
    'input',
  );
  expect(tree).toMatchObject({ type: 'object', properties: { children: { items: { $ref: '#/$defs/Root' } } } });
  expect(createValidator(tree).verify({ children: [{ children: [{ leaf: 1 }] }] }).issues).toMatchObject([
    { path: ['children', 0, 'children', 0, 'leaf'] },
  ]);
});

test('respells draft-07 tuples and OpenAPI nullables', () => {
  expect(toCanonical({ items: [{ type: 'string', nullable: true }], additionalItems: false }, 'input')).toEqual({
    prefixItems: [{ type: ['string', 'null'] }],
    items: false,
  });
});

test.each([
  [
    { type: 'string', example: 'Rex', xml: { name: 'n' }, externalDocs: {} },
    { type: 'string', examples: ['Rex'] },
  ],
  [
    { type: 'string', enum: ['a'], nullable: true },
    { type: ['string', 'null'], enum: ['a', null] },
  ],
  [{ $ref: '#/$defs/P', $defs: { P: point }, nullable: true }, { anyOf: [point, { type: 'null' }] }],
  [{ allOf: [point], nullable: true }, { anyOf: [{ allOf: [point] }, { type: 'null' }] }],
  [
    { minimum: 0, exclusiveMinimum: true, maximum: 9, exclusiveMaximum: false },
    { exclusiveMinimum: 0, maximum: 9 },
  ],
  [{ properties: { example: point, xml: point } }, { properties: { example: point, xml: point } }],
])('understands the OpenAPI in %j', (schema, meant) => {
  expect(toCanonical(schema, 'output')).toEqual(meant);
});

test('closes input objects, but not parts of a composition or free-form ones', () => {
  const schema = { properties: { point, both: { allOf: [point, point] }, free: { type: 'object', properties: {} } } };
  expect(toCanonical(schema, 'input')).toEqual({
    properties: { ...schema.properties, point: { ...point, additionalProperties: false } },
    additionalProperties: false,
  });
});

test('refuses outside references and schemas that explode when inlined', () => {
  expect(() => toCanonical({ $ref: 'https://example.com/a.json' }, 'input')).toThrow('outside the schema');
  const level = (n) => (n === 40 ? {} : { prefixItems: [{ $ref: `#/$defs/${n + 1}` }, { $ref: `#/$defs/${n + 1}` }] });
  const $defs = Object.fromEntries(Array.from({ length: 41 }, (_, n) => [n, level(n)]));
  expect(() => toCanonical({ $ref: '#/$defs/0', $defs }, 'input')).toThrow('more than 50000 parts');
});
