import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer';
import { hasData } from '../../../test/fixtures/shared-data.js';
import { readFunctions } from '../../../test/fixtures/bfcl.js';
import { type Dialect, ToolRegistry, createFunctionTool, renderTool } from '../../index.js';
import { findBreakingChanges } from './breaking.js';
import { estimateTokens, lintTools } from './index.js';
import { savedToolOf } from './saved-tools.js';

const DIALECTS: Dialect[] = ['mcp', 'anthropic', 'openai', 'openai-chat', 'gemini'];
const object = (properties, required = []) => ({ type: 'object', properties, required, additionalProperties: false });
const make = (options = {}) =>
  createFunctionTool(() => '', {
    name: 'refund',
    description: 'Give back the money paid.',
    schema: object({}),
    ...options,
  });
const rules = (...tools) => lintTools(tools).findings.map(({ rule }) => rule);
const text = { type: 'string', description: 'Words.' };

describe('lintTools', () => {
  test.each([
    [{}, []],
    [{ name: 'add', description: 'Add two numbers.' }, []],
    [{ description: '退还订单的全部金额' }, []],
    [{ name: 'getUser', description: 'Fetches the user.' }, ['vague_description']],
    [{ description: 'Does stuff' }, ['vague_description']],
    [{ description: 'TODO' }, ['missing_description']],
    [{ description: 'Give back the money. '.repeat(60) }, ['long_description']],
    [{ name: '2fa' }, ['illegal_tool_name']],
    [{ schema: object({ año: text }) }, ['illegal_parameter_name']],
    [{ schema: object({ tags: { type: 'object', description: 'Any.' } }) }, ['not_strict']],
    [{ schema: object({ tags: { type: 'object', description: 'Any.' } }), strict: false }, []],
    [
      { schema: object({ code: { ...text, enum: Array.from({ length: 600 }, (_, n) => `code-${n}`) } }) },
      ['costly_tool'],
    ],
  ])('case %#', (options, expected) => expect(rules(make(options))).toEqual(expected));

  test('names each undescribed field by its path', () => {
    const schema = object({
      lines: { type: 'array', description: 'Lines.', items: object({ sku: { type: 'string' }, note: text }) },
    });
    expect(lintTools([make({ schema })]).findings).toMatchObject([
      { tool: 'refund', message: '`lines[].sku` has no description.' },
    ]);
  });

  test('tells tools that are alike from tools that are merely related', () => {
    const pair = (...tools) => rules(...tools.map(([name, description]) => make({ name, description })));
    expect(
      pair(['find_orders', 'Find orders by customer name.'], ['lookup', 'Searches for an order by the customer name']),
    ).toEqual(['alike_tools']);
    expect(pair(['add', 'Add two numbers.'], ['subtract', 'Subtract two numbers.'])).toEqual([]);
  });

  test('counts the whole set', () => {
    const tools = Array.from({ length: 1000 }, (_, n) => make({ name: `t${n}`, description: `Read gauge ${n}.` }));
    expect(rules(...tools)).toEqual(['too_many_tools', 'costly_toolset']);
  });

  (hasData('../shared/data/bfcl') ? test : test.skip)(
    'estimates tokens within 15% of o200k for 19 in 20 real tools',
    () => {
      const errors = readFunctions('../shared/data/bfcl').map(({ description, schema }) => {
        const tool = { name: 'tool', origin: '', description, inputSchema: schema };
        return Math.abs(estimateTokens(tool) / countTokens(JSON.stringify(renderTool(tool, 'anthropic'))) - 1);
      });
      expect(errors.sort((a, b) => a - b)[Math.floor(errors.length * 0.95)]).toBeLessThan(0.15);
    },
  );
});

describe('findBreakingChanges', () => {
  const changes = (before, after, dialect: Dialect = 'mcp') => {
    const saved = savedToolOf(JSON.parse(JSON.stringify(renderTool(make(before), dialect))));
    return findBreakingChanges([saved], new ToolRegistry([make(after)])).map(({ message }) => message);
  };
  const one = (field, required = ['a']) => ({ schema: object({ a: field }, required) });
  const tree = (leaf) => ({ schema: object({ leaf, children: { type: 'array', items: { $ref: '#' } } }) });
  const kinds = (...names) =>
    one({ anyOf: names.map((name) => object({ kind: { const: name }, [name]: text }, ['kind'])) });

  describe.each(DIALECTS)('saved for %s', (dialect) => {
    test.each([
      [one(text), { name: 'refunds' }, 'The tool refund is gone.'],
      [one(text), {}, 'The parameter `a` is gone.'],
      [one(text, []), one(text), '`a` is now required.'],
      [one({ type: 'number' }), one({ type: 'integer' }), '`a` no longer takes number.'],
      [one({ enum: ['x', 'y'] }), one({ enum: ['x', 'z'] }), '`a` no longer takes "y".'],
      [one({ ...text, maxLength: 9 }), one({ ...text, maxLength: 5 }), '`a` has changed its maxLength from 9 to 5.'],
      [
        one({ ...text, default: 'x' }, []),
        one({ ...text, default: 'y' }, []),
        '`a` has changed its default from "x" to "y".',
      ],
      [
        one({ type: 'array', items: text }),
        one({ type: 'array', items: { type: 'number' } }),
        '`a[]` no longer takes string.',
      ],
      [tree(text), tree({ type: 'number' }), '`leaf` no longer takes string.'],
      [kinds('card', 'cash'), kinds('card'), '`a.kind` no longer takes "cash".'],
    ])('finds break %#', (before, after, message) => expect(changes(before, after, dialect)).toContain(message));

    test.each([
      [one(text), { schema: object({ a: text, b: text }, ['a']) }],
      [one(text), one(text, [])],
      [one(text, []), { schema: object({ a: text, b: { type: 'object' } }) }],
      [one({ ...text, minLength: 2 }), { ...one({ ...text, minLength: 2 }), strict: false }],
      [one(text), one({ ...text, description: 'Other words.' })],
      [one({ type: 'integer', minimum: 1 }), one({ type: ['number', 'string'], minimum: 0 })],
      [one({ enum: ['x'] }), one(text)],
      [kinds('card', 'cash'), kinds('gift', 'cash', 'card')],
      [tree(text), tree(text)],
    ])('allows change %#', (before, after) => expect(changes(before, after, dialect)).toEqual([]));
  });

  test('a result may gain fields but not lose them, and a read must stay one', () => {
    const result = (...names) => ({
      outputSchema: object(Object.fromEntries(names.map((name) => [name, text])), names),
    });
    expect(changes(result('a'), result('a', 'b'))).toEqual([]);
    expect(changes(result('a', 'b'), result('a'))).toEqual(["The result's `b` may now be missing."]);
    expect(changes({ readOnly: true }, {})).toEqual([expect.stringContaining('no longer read-only')]);
  });

  test('with no break found, every call that was valid still is', async () => {
    const bound = fc.integer({ min: 0, max: 2 });
    const field = fc.oneof(
      fc.record(
        { type: fc.constantFrom('number', 'integer'), minimum: bound, maximum: bound },
        { requiredKeys: ['type'] },
      ),
      fc.record({ type: fc.constantFrom('string', ['string', 'null']), minLength: bound }, { requiredKeys: ['type'] }),
      fc.record({ enum: fc.subarray([0, 1, 'x', 'xx'], { minLength: 1 }) }),
    );
    const options = fc
      .tuple(field, fc.subarray(['a']))
      .map(([a, required]) => one(JSON.parse(JSON.stringify(a)), required));
    const calls = [{}, ...[0, 1, 1.5, 3, -1, '', 'x', 'xx'].map((a) => ({ a }))];
    const property = fc.asyncProperty(options, options, async (before, after) => {
      if (changes(before, after).length > 0) return;
      const [old, current] = [before, after].map((it) => new ToolRegistry([make(it)]));
      for (const args of calls)
        if ((await old.call('refund', args)).ok) expect((await current.call('refund', args)).ok).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
