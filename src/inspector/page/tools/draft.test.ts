import fc from 'fast-check';
import { draftOf } from './draft-of.js';
import { jsonOf, shapeOf, withoutStaleNulls } from './draft.js';

const object = (properties, required: string[] = []): any => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});
const draft = (fields: object) => new Map(Object.entries(fields));
const text = { type: 'string' };

test('a blank field is left out, but a required object or list is sent empty', () => {
  const list = { type: 'array', items: text };
  const schema = object({ a: text, b: object({ c: list }, ['c']), d: list, e: object({}), f: list }, ['d', 'e']);
  expect(jsonOf(schema, draft({ a: '', b: draft({ c: [''] }) }), true)).toBe('{"d":[],"e":{}}');
  expect(jsonOf(schema, draft({ a: null, f: ['x', undefined] }))).toBe('{"a":null,"d":[],"e":{},"f":["x"]}');
});

test('a number goes as typed, and a slip goes as a string for the tool to refuse', () => {
  expect(jsonOf({ type: 'integer' }, ' 9007199254740993 ')).toBe('9007199254740993');
  expect(jsonOf({ type: 'number' }, '1,5')).toBe('"1,5"');
  expect(jsonOf({}, '{"a": 1')).toBe('"{\\"a\\": 1"');
});

test('a choice that a reload took away is not sent', () => {
  expect([jsonOf({ enum: ['a', 1] }, '1'), jsonOf({ enum: ['a'] }, '1')]).toEqual(['1', undefined]);
});

test.each([
  [{ anyOf: [text, { type: 'null' }] }, 'text', true],
  [{ type: ['boolean', 'null'] }, 'choice', true],
  [{ anyOf: [text, { type: 'number' }] }, 'json', false],
  [{ type: 'object', additionalProperties: text }, 'json', false],
  [{ type: 'array', prefixItems: [text], items: false }, 'json', false],
  [{ $ref: '#/$defs/Tree' }, 'json', false],
])('%j gets a %s control', (schema: any, control, nullable) => {
  expect(shapeOf(schema)).toMatchObject({ control, nullable });
});

test('whatever is typed stays inside its own field', () => {
  const schemas = fc.constantFrom(text, { type: 'number' }, {});
  const typed = fc.oneof(fc.string({ minLength: 1 }), fc.json(), fc.constant('1,"other":2'));
  const staysInside = fc.property(fc.string(), schemas, typed, (name, schema, value) => {
    const sent = JSON.parse(jsonOf(object({ [name]: schema }), new Map([[name, value]]))!);
    expect(Object.keys(sent)).toEqual([name]);
    if (schema === text) expect(sent[name]).toBe(value);
  });
  fc.assert(staysInside, { seed: 1 });
});

test('a number may be written as people write it', () => {
  const typed = ['.5', '-.5', '5.', '+5', '007', '0', '1.e3', '.', '-', 'e3'];
  expect(typed.map((it) => jsonOf({ type: 'number' }, it)).join(' ')).toBe('0.5 -0.5 5 5 7 0 1e3 "." "-" "e3"');
});

test('null goes from each field that cannot take it, at any depth', () => {
  const row = object({ a: text, b: { type: ['string', 'null'] } });
  const schema = object({ rows: { type: 'array', items: row }, group: object({ a: text }) });
  const typed = draft({ rows: [draft({ a: null, b: null })], group: draft({ a: null }) });
  expect(jsonOf(schema, withoutStaleNulls(schema, typed))).toBe('{"rows":[{"b":null}]}');
});

describe('JSON that goes into the form', () => {
  const inner = object({ n: { type: 'number' }, on: { type: 'boolean' } });
  const schema = object({ a: { type: ['string', 'null'] }, list: { type: 'array', items: inner }, any: {} });

  test('comes out as it went in', () => {
    const item = fc.record({ n: fc.integer(), on: fc.boolean() }, { requiredKeys: [] });
    const fields = {
      a: fc.option(fc.string({ minLength: 1 })),
      list: fc.array(item, { minLength: 1 }),
      any: fc.jsonValue(),
    };
    const same = fc.property(fc.record(fields, { requiredKeys: [] }), (value) => {
      const json = JSON.stringify(value, null, 1);
      expect(JSON.parse(jsonOf(schema, draftOf(schema, json).draft, true)!)).toEqual(JSON.parse(json));
    });
    fc.assert(same, { seed: 1 });
    const long = '{"list":[{"n":9007199254740993}]}';
    expect(jsonOf(schema, draftOf(schema, long).draft)).toBe(long);
  });

  test.each(['{"a":', '{"b":1}', '{"a":1}', '{"a":""}', '{"list":[]}', '[]'])('is refused if it is %s', (json) =>
    expect(draftOf(schema, json)).toEqual({ problem: expect.stringContaining('form') }),
  );
});
