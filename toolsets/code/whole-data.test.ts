import { createServer } from 'node:http';
import { Agent, ToolRegistry, createFunctionTool, extractTools } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';
import { CodeTools, withScripts } from 'toolwright/toolsets/code';
import { DocumentTools } from 'toolwright/toolsets/documents';
import { FileTools } from 'toolwright/toolsets/files';
import { HttpTools } from 'toolwright/toolsets/http';
import { SqlTools } from 'toolwright/toolsets/sql';
import { tree } from '../files/fixtures/tree.js';
import { POSTGRES, count, createDatabase } from '../sql/fixtures/databases.js';

const PART = /gave only part of the data/;
const toolOf = (name, fn, options = {}) =>
  createFunctionTool(fn, { name, description: 'Act.', schema: { type: 'object' }, readOnly: true, ...options });
const over = (tools, options = {}) => {
  const scripts = extractTools(new CodeTools({ tools: new ToolRegistry(tools), ...options }));
  return async (code) => (await scripts.call('run_javascript', { code })).text;
};

describe.each(POSTGRES ? ['sqlite', 'postgres'] : ['sqlite'])('on %s', (engine: any) => {
  const opened = [];
  let shop;
  beforeAll(async () => (shop = await createDatabase(engine)));
  afterAll(() => Promise.all(opened.map((sql) => sql.close())).then(shop.remove));
  const open = (options = {}) => opened[opened.push(new SqlTools({ ...shop.options, ...options })) - 1];
  const rows = (to) => `tools.run_query({ query: '${count(to)} SELECT i FROM n' })`;
  const long = `tools.run_query({ query: "SELECT '${'x'.repeat(50_000)}'" })`;

  test('a script gets every row and all of a value, and a model does not', async () => {
    const tools = extractTools(open());
    for (const n of [412, 50_000]) {
      const sum = `(await ${rows(n)}).rows.reduce((sum, [i]) => sum + i, 0)`;
      expect(await over(tools)(sum)).toBe(String((n * (n + 1)) / 2));
    }
    expect(await over(tools)(`(await ${long}).rows[0][0].length`)).toBe('50000');
    const direct = await tools.call('run_query', { query: `${count(412)} SELECT i FROM n` });
    expect(direct).toMatchObject({ incomplete: true, text: expect.stringContaining('first 200 rows') });
  });

  test('a row is not taken for an object', async () => {
    const run = over(extractTools(open()));
    expect(await run(`(await ${rows(3)}).rows.reduce((sum, row) => sum + row.i, 0)`)).toMatch(
      /did not run[^]*by position/,
    );
    expect(await run(`const first = (rows) => rows[0].i; first((await ${rows(3)}).rows)`)).toMatch(/"i" from an array/);
    expect(await run(`(await ${rows(3)}).rows.map((row) => row[0].toFixed(1)).concat([[1]].flat())`)).toBe(
      '["1.0","2.0","3.0",1]',
    );
  });

  test('a limit that was chosen holds, and so does that of memory', async () => {
    const run = over(extractTools(open({ maxRows: 200, maxValueLength: 100 })));
    expect(await run(`await ${rows(201)}`)).toMatch(PART);
    expect(await run(`await ${long}`)).toMatch(PART);
    expect(await run(`await ${rows(412)}.catch((error) => error.partial.rows.length)`)).toBe('200');
    expect(await over(extractTools(open()), { maxMemoryBytes: 2 ** 24 })(`await ${rows(1e7)}`)).toMatch(PART);
  });

  test('a tool that passes on only its signal, or nothing, gives no part silently', async () => {
    const query = (sql) =>
      toolOf('all', (_args, ctx) => sql.database.query(`${count(412)} SELECT i FROM n`, ctx.signal));
    expect(await over([query(open())])('(await tools.all()).rows.length')).toBe('412');
    const blind = toolOf('all', () => open().runQuery(`${count(412)} SELECT i FROM n`));
    expect(await over([blind])('await tools.all()')).toMatch(PART);
    expect(await over([query(open({ maxRows: 9 }))])('await tools.all()')).toMatch(PART);
  });
});

describe('files', () => {
  const many = Object.fromEntries(Array.from({ length: 600 }, (_, n) => [`many/${n}.txt`, '']));
  const files = {
    ...many,
    'a.csv': 'a line of twenty-odd characters\n'.repeat(2240),
    'wide.log': `${'y'.repeat(900)} end`,
  };
  const open = (options = {}, more = {}) => {
    const { root } = tree({ ...files, 'logo.png': '\0', 'node_modules/a.js': '', ...more });
    return over(extractTools(new FileTools({ root, ...options })).merge(extractTools(new DocumentTools({ root }))));
  };
  const linesOf = (call) => `(await tools.${call}).split('\\n').filter(Boolean).length`;
  const CALLS = [
    ["read_file({ path: 'a.csv' })", '2240'],
    ["search_files({ query: 'line' })", '2240'],
    ["list_files({ glob: '*.txt' })", '600'],
  ];

  test('come whole, with no note among the lines', async () => {
    const run = open();
    const empty = [
      "read_file({ path: 'many/1.txt' })",
      "search_files({ query: 'no such' })",
      "list_files({ glob: '*.x' })",
    ];
    for (const [call, lines] of [...CALLS, ...empty.map((call) => [call, '0'])])
      expect(await run(linesOf(call))).toBe(lines);
    expect(await run("tools.search_files({ query: 'end' })")).toBe(`wide.log:1: ${files['wide.log']}`);
  });

  test.each(['search_files', 'search_documents'])('%s fails where a document could not be read', async (name) => {
    const run = open({}, { 'b.pdf': '' });
    expect(await run(`tools.${name}({ query: 'refunds' })`)).toMatch(/only part[^]*b\.pdf/);
  });

  test('keep a limit that was chosen', async () => {
    const run = open({ maxChars: 1000 });
    for (const [call] of CALLS) expect(await run(linesOf(call))).toMatch(PART);
  });
});

test('a body comes whole, with its long integers', async () => {
  const body = `[${Array(5000).fill('{"id":1234567890123456789}')}]`;
  const server = createServer((_request, response) => response.setHeader('content-type', 'application/json').end(body));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const host = `127.0.0.1:${(server.address() as any).port}`;
  const code = `const all = JSON.parse((await tools.fetch_url({ url: 'http://${host}' })).text); all.length + ' ' + all[9].id`;
  const run = (options) => over(extractTools(new HttpTools({ allowPrivate: [host], ...options })))(code);
  const texts = [await run({}), await run({ maxLength: 10_000 }), await run({ maxBytes: 10_000 })];
  server.close();
  expect(texts).toEqual(['5000 1234567890123456789', expect.stringMatching(PART), expect.stringMatching(PART)]);
});

test('any tool can mark a part, and no wording is taken for a mark', async () => {
  const page = toolOf('page', (_args, ctx) => (ctx.markPartial('Pass a cursor.'), [1]));
  const relay = toolOf(
    'relay',
    async (_args, parent) => (await new ToolRegistry([page]).call('page', {}, { parent })).ok,
  );
  const run = over([page, relay, toolOf('whole', () => ({ note: 'There are more.' }))]);
  expect(await run('await tools.page()')).toMatch(/only part of the data. Pass a cursor./);
  expect(await run('[await tools.relay(), await tools.whole()]')).toBe('[false,{"note":"There are more."}]');
});

test.each([
  {},
  { middleware: [(_call, next) => next()], returnType: { type: 'array', items: { properties: { n: {} } } } },
])('an iterator is read to its end, or fails', async (extra) => {
  function* upTo({ to = Infinity }) {
    for (let n = 0; n < to; n++) yield { n };
  }
  const run = over([{ ...toolOf('count', upTo), ...extra }]);
  expect(await run('(await tools.count({ to: 60000 })).length')).toBe('60000');
  expect(await run('(await tools.count()).length')).toMatch(PART);
});

test.each(['console.log(text); return "done"', 'console.log("start"); return text'])(
  'the model can search what is cut: %s',
  async (end) => {
    const code = `const text = 'a'.repeat(60000) + ' needle ' + 6 * 7; ${end}`;
    const calls = [
      { name: 'run_javascript', args: { code } },
      { name: 'read_history', args: { search: 'needle 42' } },
    ];
    const model = scriptedModel([...calls.map((call) => ({ toolCalls: [call] })), 'Done.']);
    const { messages } = await new Agent({ name: 'Coder', model, tools: withScripts([]) }).run('Go.');
    const [cut, found] = messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
    expect(cut.length).toBeLessThan(10_100);
    expect(found).toMatch(/^Matches: 1/);
  },
);
