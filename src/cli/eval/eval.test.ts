import { join } from 'node:path';
import fc from 'fast-check';
import { hasData } from '../../../test/fixtures/shared-data.js';
import { scratchProject, writeFiles } from '../../generator/fixtures/scratch.js';
import { ToolRegistry, createFunctionTool } from '../../index.js';
import { readCases } from './cases.js';
import { judge } from './judge.js';
import { differences } from './match.js';

const properties = { city: { type: 'string' }, zip: { type: 'string' }, days: { type: 'integer', default: 1 } };
const schema = { type: 'object', properties, required: ['city'] };
const tools = new ToolRegistry([createFunctionTool(() => '', { name: 'weather', description: 'Weather.', schema })]);
const folder = scratchProject({});
const read = (text: string) => (writeFiles(folder, { cases: text }), readCases(join(folder, 'cases'), tools));

describe('cases', () => {
  const calls = [{ tool: 'weather', arguments: { city: 'Köln', zip: '01067' } }];
  const [first, second] = [
    { question: 'Rain?', calls },
    { question: 'Hi', calls: [] },
  ].map((it) => JSON.stringify(it));

  test.each([
    `${first}\n${second}`,
    `\uFEFF// Weather\r\n${first},\r\n\r\n  ${second}\r\n`,
    `\`\`\`jsonl\n${first}\n${second.replace(/}$/, ',}')}\n\`\`\``,
    `[\n\t${first},\n\t${second}\n]`,
    '- question: Rain?\n  tool: weather\n  arguments: { city: Köln, zip: 01067 }\n- question: Hi\n  tool:',
    '---\nQuestion: >\n  Rain?\nexpect: { name: weather, args: { city: Köln, zip: "01067" } }\n---\ninput: Hi\nexpect: []\n---\n',
    'base: &base { city: Köln }\ncases:\n- { prompt: Rain?, tool: weather, args: { <<: *base, zip: 01067 } }\n- { prompt: Hi, calls: [] }',
  ])('reads %j', (text) => {
    expect(read(text).map(({ question, calls }) => JSON.stringify({ question, calls }))).toEqual([first, second]);
  });

  test.each([
    ['- question: a\n  tool: wether', ':1: there is no tool "wether". Did you mean "weather"?'],
    [
      '\n- question: a\n  tool: weather\n  argumnets: {}',
      ':2: a case has no field "argumnets". Did you mean "arguments"?',
    ],
    ['question: a\ntool: weather\narguments: { citty: a }', 'has no parameter "citty"'],
    ['question: a\ntool: weather\narguments: { city: { $oneof: [a] } }', 'Did you mean $oneOf?'],
    ['question: a\ntool: weather\narguments: { days: n/a }', 'no valid call has "n/a" as days, which must be'],
    ['- question: a\n\ttool: weather', 'this file has tabs'],
    ['question: a', 'For no call, write calls: []'],
    ['tool: weather', '"question" must be text'],
    ['- question: Note: it rains\n  tool: weather', 'in quotes'],
    [`${first}\n{"question":`, ':2: the line is not JSON'],
    ['# Nothing yet', 'holds no cases'],
  ])('refuses %j', (text, message) => expect(() => read(text)).toThrow(message));
});

test.each([
  [' new  YORK', 'New York', true],
  [12, '12', true],
  ['1.10', 1.1, true],
  ['1.10', '1.1', false],
  ['', 0, false],
  ['no', false, true],
  [0, false, false],
  [null, undefined, true],
  [null, 0, false],
  ['undefined', undefined, false],
  ['2026-01-01T01:00:00+01:00', '2026-01-01T00:00:00.000Z', true],
  [[1, 2], [2, 1], false],
  [{ $oneOf: [null, 3] }, 3, true],
  [{ $contains: 'acme' }, 'Late Acme order', true],
  [{ $contains: 2 }, [1, 3], false],
])('expecting %j, %j is right: %s', (expected, actual, isRight) => {
  expect(differences(expected, actual).length === 0).toBe(isRight);
});

test('any JSON value meets itself', () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => differences(value, structuredClone(value)).length === 0),
    { seed: 1 },
  );
});

describe('judge', () => {
  const verdict = (expected: object[], given: object[]) =>
    judge(
      expected.map((args: any) => ({ tool: 'weather', arguments: args })),
      given.map((args) => ({ id: '', name: 'weather', arguments: JSON.stringify(args) })),
      tools,
    );

  test('pairs calls in any order, a loose expectation giving way to a strict one', async () => {
    expect(await verdict([{}, { city: 'Rome', days: 1 }], [{ city: 'Rome' }, { city: 'Oslo' }])).toMatchObject({
      rightArguments: true,
    });
    expect(await verdict([{ city: 'Rome' }, { city: 'Rome' }], [{ city: 'Rome' }, { city: 'Oslo' }])).toEqual({
      rightTool: true,
      rightArguments: false,
      problems: ['weather: city is "Oslo", not "Rome"'],
    });
  });

  test('an invalid or a surplus call is wrong', async () => {
    expect(await verdict([{}], [{ days: 2 }])).toMatchObject({
      rightArguments: false,
      problems: [expect.stringContaining('city')],
    });
    expect(await verdict([{}], [{ city: 'a' }, { city: 'b' }])).toMatchObject({ rightTool: false });
  });
});

(hasData('../shared/data/bfcl') ? test : test.skip)("BFCL's own answers are judged right", async () => {
  const { sample } = await import('../../../bench/eval/sample.js');
  const drawn = sample('../shared/data/bfcl', 200, 2027);
  const registry = new ToolRegistry(
    drawn.tools.map((tool) => createFunctionTool(() => '', JSON.parse(JSON.stringify(tool)))),
  );
  const answer = (key, value) => (value?.$oneOf ? (value.$oneOf.find((it) => it !== null) ?? undefined) : value);
  const wrong = [];
  for (const { id, calls } of drawn.cases) {
    const given = calls.map((call) => ({ name: call.tool, arguments: JSON.stringify(call.arguments, answer) }));
    const { problems } = await judge(calls, given.reverse(), registry);
    if (problems.length > 0) wrong.push([id, problems]);
  }
  expect(wrong).toEqual([]);
});
