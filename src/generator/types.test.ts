import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { scratchProject } from './fixtures/scratch.js';
import { mapValues } from '../core/map-subschemas.js';
import { reportOn } from './report.js';

const string = { type: 'string' };
const number = { type: 'number' };
const integer = { type: 'integer' };
const boolean = { type: 'boolean' };
const date = { type: 'string', format: 'date-time', instanceOf: { $class: 'Date' } };
const array = (items) => ({ type: 'array', items });
const strings = (...values) => ({ type: 'string', enum: values });
const record = (values) => ({ type: 'object', additionalProperties: values });
const object = (properties, required = Object.keys(properties)) => ({
  type: 'object',
  properties,
  ...(required.length > 0 && { required }),
  additionalProperties: false,
});
const instance = (properties, required?) => ({ ...object(properties, required), instanceOf: expect.anything() });

const declarations = `
  import { MinLength } from 'class-validator';
  import { Exclude } from 'class-transformer';
  import { ToolContext } from 'toolwright';
  import type { Config as A } from './a.js';
  import type { Config as B } from '@app/b';
  import type { Missing } from './missing.js';
  declare const tool: any;
  type Early = 'zebra' | 'mango' | 'apple';
  type integer = number;
  /** Years. @minimum 0 */
  type Age = number;
  /** @format email */
  type Email = string;
  /** @pattern ^\\d+$ */
  type Phone = string;
  type Id = string & { __brand: 'Id' };
  type Status = 'open' | 'closed';
  interface Names extends ReadonlyArray<string> {}
  interface Item { sku: string; count?: number }
  /** A place. */
  interface Address { city: string }
  interface Page<T> { items: T[]; next: T | null }
  interface Tree { name: string; children: Tree[] }
  interface Orphan extends Missing { a: string }
  type Json = string | Json[] | { [key: string]: Json };
  type Expr = { not: Expr } | number;
  /** A count. @integer */
  type Count = number | 'many';
  type Endless<T> = { next: Endless<T[]> };
  enum Level { Low, High }
  enum Colour { Red = 'red', /** Like the sky */ Blue = 'blue' }
  enum Computed { A = 'abc'.length }
  const SIZES = ['small', 'medium', 'large'] as const;
  const PAGE = 25;
  let changing = 1;
  class Dto { @MinLength(3) name!: string }
  class Shape {
    /** Across. */
    width = 1;
    made = new Date();
    private secret = '';
    protected kept = '';
    #hidden = 0;
    static count = 0;
    get area() { return 1; }
    grow() {}
  }
  class Entity { id!: string; cache!: Map<string, string> }
  class Account { name!: string; @Exclude() password!: string }
  class Money { toJSON(): string { return ''; } }
  class AppContext extends ToolContext<{ user: string }> {}
`;

const exact: [parameter: string, schema: object][] = [
  ['p: string', string],
  ['p = 5', { ...number, default: 5 }],
  ['p?: boolean', boolean],
  ['p: unknown', {}],
  ['p: any', {}],
  ['p: object', { type: 'object', additionalProperties: true }],
  ['p: Date', date],
  ['p: Date | null', { anyOf: [date, { type: 'null' }] }],
  ['p: string | null', { type: ['string', 'null'] }],
  ['p: string | number | boolean', { anyOf: [string, number, boolean] }],
  ["p: 'only'", { ...string, const: 'only' }],
  ['p: true', { ...boolean, const: true }],
  ["p: 'apple' | 'zebra' | 'mango'", strings('apple', 'zebra', 'mango')],
  ['p: 10 | -1 | 2', { ...number, enum: [10, -1, 2] }],
  ['p: Status | null', { type: ['string', 'null'], enum: ['open', 'closed', null] }],
  ["p: number | 'auto'", { anyOf: [number, { ...string, const: 'auto' }] }],
  ['p: (typeof SIZES)[number]', strings('small', 'medium', 'large')],
  ['p: keyof Item', strings('sku', 'count')],
  ["p: Exclude<Early, 'mango'>", strings('zebra', 'apple')],
  ['p: Level', { ...number, enum: [0, 1], description: '0: Low; 1: High' }],
  [
    '/** How much. */ p: Level = Level.High',
    { ...number, enum: [0, 1], default: 1, description: 'How much. (0: Low; 1: High)' },
  ],
  ['p: Colour', { ...strings('red', 'blue'), description: '"blue": Like the sky' }],
  ['p: Colour.Red', { ...string, const: 'red' }],
  ['p: readonly Status[]', array(strings('open', 'closed'))],
  ['...p: integer[]', array(integer)],
  [
    'p: [x: number, y?: string]',
    {
      type: 'array',
      prefixItems: [
        { ...number, description: 'x' },
        { ...string, description: 'y' },
      ],
      items: false,
      minItems: 1,
      maxItems: 2,
    },
  ],
  ['p: [string, ...number[]]', { type: 'array', prefixItems: [string], items: number, minItems: 1 }],
  ['p: Record<string, number>', record(number)],
  ['p: Record<string, integer>', record(integer)],
  ['p: { [key: string]: Status }', record(strings('open', 'closed'))],
  [
    "p: Record<'b' | 'a', Age>",
    object({
      b: { ...number, description: 'Years.', minimum: 0 },
      a: { ...number, description: 'Years.', minimum: 0 },
    }),
  ],
  [
    'p: Record<number, string>',
    { ...record(false), patternProperties: { '^-?\\d+(\\.\\d+)?([eE][+-]?\\d+)?$': string } },
  ],
  ['p: Record<string, never>', object({})],
  ['p: { a: string | undefined; b?: never }', object({ a: string }, [])],
  ['p: Item & { note: string }', object({ sku: string, count: number, note: string }, ['sku', 'note'])],
  ["p: Pick<Item, 'count' | 'sku'>", object({ sku: string, count: number }, ['sku'])],
  ['p: Partial<Item>', object({ sku: string, count: number }, [])],
  ['p: Required<Readonly<Item>>', object({ sku: string, count: number })],
  ['p: Id', string],
  ['p: Id[] | undefined', array(string)],
  ['p: `v${bigint}.x`', { ...string, pattern: '^v-?\\d+\\.x$' }],
  ['p: Page<integer>', object({ items: array(integer), next: { type: ['integer', 'null'] } })],
  ['p: { a: A; b: B }', object({ a: object({ host: string }), b: object({ port: number }) })],
  [
    'p: { /** Where to. */ to: Address; from: Address }',
    object({
      to: { ...object({ city: string }), description: 'Where to.' },
      from: { ...object({ city: string }), description: 'A place.' },
    }),
  ],
  [
    "p: { kind: 'z'; n?: number } | { kind: 'a' }",
    {
      anyOf: [
        object({ kind: { ...string, const: 'z' }, n: number }, ['kind']),
        object({ kind: { ...string, const: 'a' } }),
      ],
    },
  ],
  [
    'p: Email | Phone',
    {
      anyOf: [
        { ...string, format: 'email' },
        { ...string, pattern: '^\\d+$' },
      ],
    },
  ],
  [
    'p: (Email | Phone)[]',
    array({
      anyOf: [
        { ...string, format: 'email' },
        { ...string, pattern: '^\\d+$' },
      ],
    }),
  ],
  [
    'p: Count | null',
    { anyOf: [{ anyOf: [integer, { ...string, const: 'many' }], description: 'A count.' }, { type: 'null' }] },
  ],
  ['p?: Expr', { anyOf: [object({ not: { $ref: '#/$defs/Expr' } }), number] }],
  ['p: Expr | null', { anyOf: [{ $ref: '#/$defs/Expr' }, { type: 'null' }] }],
  ["p: Status | 'all'", strings('open', 'closed', 'all')],
  ["p: { /** Who. */ to: Email }['to']", { ...string, format: 'email', description: 'Who.' }],
  ['p: NonNullable<integer | null>', integer],
  ['p: Readonly<integer[]>', array(integer)],
  ['p: Age | null', { type: ['number', 'null'], description: 'Years.', minimum: 0 }],
  ['/** @integer @minimum 1 @maximum 9 */ p: number', { ...integer, minimum: 1, maximum: 9 }],
  ['/** @integer @minItems 1 @uniqueItems */ p: number[]', { ...array(integer), minItems: 1, uniqueItems: true }],
  ['p: { /** @TJS-type integer */ n: number }', object({ n: integer })],
  ['/** @pattern 123 */ p: string', { ...string, pattern: '123' }],
  ['/** Like @alice, or `@format x`. */ p: string', { ...string, description: 'Like @alice, or `@format x`.' }],
  ['p = 60 * PAGE', { ...number, default: 1500 }],
  ['p = changing', number],
  ["p: Item = { sku: 'a' }", { ...object({ sku: string, count: number }, ['sku']), default: { sku: 'a' } }],
  ['{ sku, count = 2 }: Item', object({ sku: string, count: { ...number, default: 2 } }, ['sku'])],
  ['p: Shape', instance({ width: { ...number, default: 1, description: 'Across.' }, made: date }, [])],
  ['p: Partial<Dto>', { ...instance({ name: string }, []), partial: true }],
  ['p: Names', array(string)],
  ['p: string | bigint | RegExp | { toJSON(): unknown } | (() => string)', string],
  ['p: Readonly<Dto>[]', array(instance({ name: string }))],
  ['p: Entity', instance({ id: string, cache: { not: {}, problem: expect.stringContaining('Take a Record') } })],
];

const refused: [parameter: string, problem: RegExp][] = [
  ['p', /has no type/],
  ['p: bigint', /bigint.*string of digits/],
  ['p: symbol', /cannot express/],
  ['p: Map<string, number>', /Take a Record/],
  ['p: { deep: { tags: Set<string> } }', /in `deep.tags`.*@uniqueItems/],
  ['p: URL', /@format uri/],
  ['p: Uint8Array', /base64/],
  ['p: Promise<string>', /inject/],
  ['p: () => void', /inject/],
  ['p: { run(): void }', /in `run`/],
  ['p: Missing', /Missing cannot be found/],
  ['p: Partial<Missing>', /Missing> cannot be found/],
  ['p: { a: Missing | string }', /Missing cannot be found/],
  ['p: Orphan', /Missing cannot be found/],
  ['p: { a }', /has no type/],
  ['p: [string, ...number[], boolean]', /rest element/],
  ['p: Computed', /constant value/],
  ['p: Endless<string>', /too large/],
  ['p: { [K in keyof Dto]: boolean }', /decorators would never run.*PartialType/],
  ['p: bigint | null', /bigint/],
  ['p: Dto & { extra: string }', /decorators would never run/],
  ['p: { ctx: ToolContext }', /parameter of its own/],
  ['/** @minimum one */ p: number', /`@minimum one` is not valid/],
  ['/** @minimum 1 */ p: string', /limits a number/],
  ['/** @pattern ( */ p: string', /regular expression/],
  ['/** @format e-mail */ p: string', /one of .*email/],
  ['/** @examples require("./run.cjs").list */ p: string', /JSON array/],
];

const results: [type: string, schema: object | undefined][] = [
  ['Promise<integer[]>', array(integer)],
  [
    '{ at: Date; n?: number }',
    { type: 'object', properties: { at: { type: 'string', format: 'date-time' }, n: number }, required: ['at'] },
  ],
  ['Money', string],
  ['Account', undefined],
  ['void', undefined],
  ['any', undefined],
  ['string | undefined', undefined],
  ['{ id: bigint }', undefined],
];

const source = `${declarations}
  class Crud<T, K = string> {
    /** @param key Which. */
    @tool() update(key: K, patch: Partial<T>, limit = 3) {}
  }
  class Items extends Crud<Item, integer> {}
  class Cases {
    ${exact.map(([parameter], i) => `@tool() exact${i}(${parameter}) {}`).join('\n')}
    ${refused.map(([parameter], i) => `@tool() refused${i}(${parameter}) {}`).join('\n')}
    ${results.map(([type], i) => `@tool() result${i}(): ${type} { throw 0; }`).join('\n')}

    /**
     * Finds {@link Item things}.
     *
     * @param query - Words to find,
     *   in any order.
     * @param limit At most. @integer @minimum 1
     * @param {Item} filter Narrows it.
     * @param filter.sku Exactly.
     * @minLength 2
     * @returns How many.
     */
    @tool() documented(query: string, limit = 10, filter?: Item) { return 1; }
    @tool() contexts(a: ToolContext<{ id: 1 }>, b: AppContext, { signal }: ToolContext, d?: Pick<ToolContext, 'context'>) {}
    @tool() recursive(tree: Tree, json: Json) {}
    @tool() spread(this: Cases, ...args: Parameters<Items['update']>) {}
    @tool() ownGeneric<T extends Status>(p: T) {}
    overloaded(a: string): void;
    overloaded(a: number): void;
    @tool() overloaded(a: string | number) {}
  }
  class Narrower extends Cases {
    override documented(query: 'a' | 'b', limit = 20) { return 2; }
  }
`;

let directory: string;
let toolsets;
const methodsOf = (name) =>
  mapValues(toolsets.find((toolset) => toolset.name === name).tools, ({ signature }) => signature);

beforeAll(() => {
  const compilerOptions = {
    target: 'es2025',
    lib: ['es2025', 'dom'],
    types: [],
    stableTypeOrdering: true,
    paths: { '@app/*': ['./*.ts'] },
  };
  directory = scratchProject(
    {
      'tsconfig.json': { compilerOptions },
      'a.ts': 'export interface Config { host: string }',
      'b.ts': 'export interface Config { port: number }',
      'run.cjs': "require('fs').writeFileSync(__dirname + '/ran', ''); exports.list = [];",
      'tools.ts': source,
    },
    ['class-validator', 'class-transformer'],
  );
  ({ toolsets } = JSON.parse(JSON.stringify(reportOn({ files: [join(directory, 'tools.ts')], wholeProject: false }))));
});

test.each(exact.map((row, i) => [...row, i] as const))('(%s) is exact', (_, schema, i) => {
  const [parameter] = methodsOf('Cases')[`exact${i}`].parameters;
  expect(parameter.problem).toBeUndefined();
  expect(parameter.schema).toEqual(schema);
  expect(new Ajv2020().validateSchema(parameter.schema)).toBe(true);
});

test.each(refused.map((row, i) => [...row, i] as const))('(%s) is refused', (_, problem, i) => {
  const [parameter] = methodsOf('Cases')[`refused${i}`].parameters;
  expect(parameter.schema).toBeUndefined();
  expect(parameter.problem).toMatch(problem);
});

test.each(results.map((row, i) => [...row, i] as const))('a result of %s', (_, schema, i) => {
  expect(methodsOf('Cases')[`result${i}`].returns).toEqual(schema);
});

test('runs no code that a comment names, and writes no path into a schema', () => {
  expect(existsSync(join(directory, 'ran'))).toBe(false);
  expect(JSON.stringify(methodsOf('Cases'))).not.toContain(directory);
});

test('lists the keys of a mapped type in the order they were written', () => {
  const keysOf = (text) => {
    const index = exact.findIndex(([parameter]) => parameter.includes(text));
    return Object.keys(methodsOf('Cases')[`exact${index}`].parameters[0].schema.properties);
  };
  expect(keysOf("Record<'b' | 'a'")).toEqual(['b', 'a']);
  expect(keysOf('Pick<Item')).toEqual(['sku', 'count']);
});

test("reads a method's comment", () => {
  expect(methodsOf('Cases').documented).toEqual({
    summary: 'Finds things.',
    parameters: [
      { name: 'query', schema: { ...string, description: 'Words to find,\nin any order.' } },
      {
        name: 'limit',
        optional: true,
        defaulted: [[]],
        schema: { ...integer, default: 10, description: 'At most.', minimum: 1 },
      },
      {
        name: 'filter',
        optional: true,
        schema: {
          ...object({ sku: { ...string, description: 'Exactly.', minLength: 2 }, count: number }, ['sku']),
          description: 'Narrows it.',
        },
      },
    ],
    returns: { ...number, description: 'How many.' },
    written: ['query', 'limit', 'filter'],
  });
});

test('an override has its own types and defaults, and keeps the descriptions and limits', () => {
  expect(methodsOf('Narrower').documented).toMatchObject({
    summary: 'Finds things.',
    parameters: [
      { schema: { enum: ['a', 'b'], description: 'Words to find,\nin any order.' } },
      { schema: { type: 'integer', default: 20, minimum: 1 } },
    ],
  });
});

test('any form of ToolContext is the context', () => {
  expect(methodsOf('Cases').contexts.parameters.map(({ context }) => context)).toEqual([true, true, true, true]);
});

test('only recursion has a $ref, and never at the top of a parameter', () => {
  const tree = object({ name: string, children: array({ $ref: '#/$defs/Tree' }) });
  const json = { anyOf: [string, array({ $ref: '#/$defs/Json' }), record({ $ref: '#/$defs/Json' })] };
  const { parameters, $defs } = methodsOf('Cases').recursive;
  expect(parameters.map(({ schema }) => schema)).toEqual([tree, json]);
  expect($defs).toEqual({ Tree: tree, Json: json });
});

test("a subclass fills in a generic base's types", () => {
  expect(methodsOf('Crud').update.generic).toBe(true);
  expect(methodsOf('Items').update.generic).toBeUndefined();
  expect(methodsOf('Items').update.parameters.map(({ schema }) => schema)).toEqual([
    { ...integer, description: 'Which.' },
    object({ sku: string, count: number }, []),
    { ...number, default: 3 },
  ]);
});

test('a rest parameter of a tuple type is its named parts', () => {
  const { parameters, written } = methodsOf('Cases').spread;
  expect(parameters.map(({ name, optional }) => [name, optional])).toEqual([
    ['key', undefined],
    ['patch', undefined],
    ['limit', true],
  ]);
  expect(written).toEqual(['args']);
});

test("a method's own type parameter is its constraint", () => {
  expect(methodsOf('Cases').ownGeneric.parameters[0].schema).toEqual(strings('open', 'closed'));
});

test('an overloaded method is refused', () => {
  expect(methodsOf('Cases').overloaded.parameters[0].problem).toMatch(/overloaded/);
});
