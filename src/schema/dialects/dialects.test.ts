import { renderTool, toStrictSchema } from './index.js';

const string = { type: 'string' };
const object = (properties: object, required = Object.keys(properties)): any => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});
const toolOf = (inputSchema: any, options = {}) => ({ name: 'search', description: 'Find.', inputSchema, ...options });
const strictField = (x: object, required = ['x']) =>
  (toStrictSchema(object({ x }, required)) as any).schema.properties.x;

const search = object({ query: string, limit: { type: 'number', default: 10 } }, ['query']);
const strictSearch = object({ query: string, limit: { type: ['number', 'null'], description: 'Default: 10.' } });
const tree = {
  ...object({ root: { $ref: '#/$defs/Tree', description: 'The top.' } }),
  $defs: { Tree: object({ children: { type: 'array', items: { $ref: '#/$defs/Tree' } } }) },
};

describe('renderTool', () => {
  const head = { name: 'search', description: 'Find.' };

  test("gives each provider's entry", () => {
    const tool = toolOf(search);
    expect(renderTool(tool, 'openai')).toEqual({ type: 'function', ...head, parameters: strictSearch, strict: true });
    expect(renderTool(tool, 'openai-chat')).toEqual({
      type: 'function',
      function: { ...head, parameters: strictSearch, strict: true },
    });
    expect(renderTool(tool, 'anthropic')).toEqual({ ...head, input_schema: search });
    expect(renderTool(tool, 'mcp')).toEqual({ ...head, inputSchema: search });
    expect(renderTool(tool, 'gemini')).toEqual({
      ...head,
      parametersJsonSchema: object({ query: string, limit: { type: 'number', description: 'Default: 10.' } }, [
        'query',
      ]),
    });
    expect(() => renderTool(tool, 'toString' as any)).toThrow(/no dialect "toString".*anthropic/);
  });

  test('is not strict when told so, or when the schema cannot be', () => {
    const labelled = object({ labels: { type: 'object', additionalProperties: string } });
    expect(renderTool(toolOf(search, { strict: false }), 'openai')).toMatchObject({
      parameters: search,
      strict: false,
    });
    expect(renderTool(toolOf(labelled), 'openai-chat').function).toEqual({ ...head, parameters: labelled });
  });

  test('gives MCP its hints, and an output schema that is an object', () => {
    expect(renderTool(toolOf(search, { readOnly: true, idempotent: true, outputSchema: search }), 'mcp')).toMatchObject(
      {
        outputSchema: search,
        annotations: { readOnlyHint: true, idempotentHint: true },
      },
    );
    expect(renderTool(toolOf(search, { outputSchema: string }), 'mcp')).not.toHaveProperty('outputSchema');
  });

  test('converts a shared schema once, to the same bytes as an equal one', () => {
    expect(renderTool(toolOf(search), 'openai').parameters).toBe(renderTool(toolOf(search), 'openai').parameters);
    const bytes = (schema: object) => JSON.stringify(renderTool(toolOf(schema), 'gemini'));
    expect(bytes(structuredClone(tree))).toBe(bytes(tree));
  });

  test('makes a union at the root one object', () => {
    const kind = (name: string) => ({ type: 'string', const: name });
    const union = {
      anyOf: [object({ kind: kind('card'), pin: string }), object({ kind: kind('cash'), note: string }, ['kind'])],
    };
    expect(renderTool(toolOf(union), 'anthropic').input_schema).toEqual({
      type: 'object',
      properties: { kind: { anyOf: [kind('card'), kind('cash')] }, pin: string, note: string },
      required: ['kind'],
      description: 'Give {kind: "card", pin} or {kind: "cash", note?}.',
    });
  });

  test('gives every array an items schema', () => {
    const arrays = object({ any: { type: 'array' }, pair: { type: 'array', prefixItems: [string, {}], items: false } });
    expect((renderTool(toolOf(arrays), 'openai').parameters as any).properties).toEqual({
      any: { type: 'array', items: {} },
      pair: { type: 'array', prefixItems: [string, {}], items: {}, maxItems: 2 },
    });
  });

  test('keeps to what Gemini reads', () => {
    const gemini = (schema: object) => renderTool(toolOf(schema), 'gemini').parametersJsonSchema as any;
    const fields = {
      pattern: { type: 'string', pattern: '^a', description: 'A code' },
      kind: { type: 'string', const: 'a' },
      yes: { type: 'boolean', const: true },
      mode: { type: ['string', 'null'], enum: ['a', null] },
    };
    expect(gemini(object(fields)).properties).toEqual({
      pattern: { type: 'string', description: 'A code. Must match /^a/.' },
      kind: { type: 'string', enum: ['a'] },
      yes: { type: 'boolean', description: 'Must be true.' },
      mode: { type: ['string', 'null'], description: 'One of "a",null.' },
    });
    expect(gemini(tree)).toMatchObject({
      properties: { root: { anyOf: [{ $ref: '#/$defs/Tree' }], description: 'The top.' } },
      required: ['root'],
      $defs: { Tree: { properties: { children: { description: 'Required.' } }, required: [] } },
    });
  });
});

describe('toStrictSchema', () => {
  test.each<[object, object]>([
    [
      { type: 'string', enum: ['a'] },
      { type: ['string', 'null'], enum: ['a', null] },
    ],
    [{ const: 1 }, { type: ['number', 'null'], enum: [1, null] }],
    [{ oneOf: [string, { type: 'number' }] }, { anyOf: [string, { type: 'number' }, { type: 'null' }] }],
    [object({ a: string }, []), { ...object({ a: { type: ['string', 'null'] } }), type: ['object', 'null'] }],
  ])('optional %j becomes nullable', (field, expected) => {
    expect(strictField(field, [])).toEqual(expected);
  });

  test.each<[object, string]>([
    [{ type: 'string', format: 'uri' }, 'Format: uri.'],
    [{ type: 'string', pattern: '^(?!a)' }, 'Must match /^(?!a)/.'],
    [
      { type: 'string', description: 'A name', minLength: 2, maxLength: 5 },
      'A name. At least 2 characters. At most 5 characters.',
    ],
    [
      { type: 'string', not: { const: 'a' }, title: 'X', examples: ['b'] },
      'Must satisfy {"not":{"const":"a"}}. Examples: "b".',
    ],
  ])('%j moves into the description', (field, description) => {
    expect(strictField(field)).toEqual({ type: 'string', description });
  });

  test('a tuple of one type is an array of fixed length', () => {
    const pair = { type: 'array', prefixItems: [string, string], items: false, minItems: 2 };
    expect(strictField(pair)).toEqual({ type: 'array', items: string, minItems: 2, maxItems: 2 });
  });

  test('a $ref stays bare', () => {
    expect((toStrictSchema(tree) as any).schema).toEqual({
      ...tree,
      properties: { root: { anyOf: [{ $ref: '#/$defs/Tree' }], description: 'The top.' } },
    });
  });

  const numbered = (count: number, text = '') => Array.from({ length: count }, (_, index) => `${text}${index}`);
  const nest = (depth: number): object => (depth === 0 ? string : object({ x: nest(depth - 1) }));

  test.each<[any, RegExp]>([
    [object({ a: object({ labels: { type: 'object', additionalProperties: string } }) }), /^`a.labels` takes keys/],
    [object({ x: { type: 'object' } }), /`x` takes keys/],
    [object({ x: { type: ['string', 'null'] } }, []), /`x` is both optional and nullable/],
    [object({ x: { anyOf: [object({}), { type: 'null' }] } }, []), /`x` is both optional and nullable/],
    [object({ x: { type: 'array', items: {} } }), /`x\[\]` takes a value of any type/],
    [object({ x: { type: 'array', prefixItems: [string, { type: 'number' }], items: false } }), /tuple/],
    [object({ x: { allOf: [object({}), object({})] } }), /allOf/],
    [object({ x: { $ref: 'other.json' } }), /not under \$defs/],
    [object({ x: { enum: ['5"'] } }), /quotation mark/],
    [{ anyOf: [object({}), object({ a: string })] }, /root is not a single object/],
    [nest(11), /11 levels of nesting/],
    [object({ x: { enum: numbered(1001) } }), /1001 enum values/],
    [object({ x: { enum: numbered(251, 'x'.repeat(60)) } }), /one enum/],
    [object({ x: { const: 'x'.repeat(120_000) } }), /characters in names/],
    [object(Object.fromEntries(numbered(5001).map((name) => [name, string]))), /5001 properties/],
  ])('says why case %# cannot be strict', (schema, reason) => {
    expect(toStrictSchema(schema)).toEqual({ reason: expect.stringMatching(reason) });
  });

  test('takes a schema at the limits, and one with no fields', () => {
    expect(toStrictSchema(nest(10) as any)).toHaveProperty('schema');
    expect(toStrictSchema({ type: 'object', properties: {} })).toEqual({ schema: object({}) });
  });
});
