import { ToolRegistry, extractTools } from 'toolwright';
import { CodeTools } from 'toolwright/toolsets/code';
import { FileTools } from 'toolwright/toolsets/files';
import { SqlTools } from 'toolwright/toolsets/sql';
import { tree } from '../files/fixtures/tree.js';
import { count, createDatabase, type TestDatabase } from '../sql/fixtures/databases.js';

let shop: TestDatabase, sql: SqlTools, code: ToolRegistry;
beforeAll(async () => {
  shop = await createDatabase('sqlite');
  sql = new SqlTools(shop.options);
  const { root } = tree({ 'a.csv': 'a line of twenty-odd characters\n'.repeat(2240), 'b.csv': 'x\n[1, 2]' });
  const tools = [extractTools(sql), extractTools(new FileTools({ root, maxEntries: 1 }))].flatMap((each) => each.tools);
  code = extractTools(new CodeTools({ tools: new ToolRegistry(tools) }));
});
afterAll(() => sql.close().then(shop.remove));

const run = (script) => code.call('run_javascript', { code: script });
const rows = (to) => `tools.run_query({ query: '${count(to)} SELECT i FROM n' })`;

it.each([
  rows(412),
  "tools.run_query({ query: 'SELECT hex(zeroblob(3000))' })",
  "tools.read_file({ path: 'a.csv' })",
  "tools.search_files({ query: 'line' })",
  'tools.list_files()',
])('fails a script that would compute on a part: %s', async (call) => {
  expect(await run(`await ${call}; return 1`)).toMatchObject({ ok: false, text: expect.stringMatching(/only part/) });
});

it('gives whole results as they are, and a part to a script that asks for it', async () => {
  expect((await run(`(await ${rows(200)}).rows.length`)).text).toBe('200');
  expect((await run("await tools.read_file({ path: 'b.csv' })")).text).toBe('x\n[1, 2]');
  expect((await run(`await ${rows(412)}.catch((error) => error.partial.rows.length)`)).text).toBe('200');
});
