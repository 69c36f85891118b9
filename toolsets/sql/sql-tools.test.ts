import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { ToolContext, extractTools, tool } from 'toolwright';
import { SqlTools } from 'toolwright/toolsets/sql';
import { POSTGRES, RUNAWAY, count, createDatabase, until, type TestDatabase } from './fixtures/databases.js';

let shop: TestDatabase, sql: SqlTools;
beforeAll(async () => {
  shop = await createDatabase('sqlite');
  sql = new SqlTools({ ...shop.options, maxRows: 1000, maxBytes: 100_000 });
});
afterAll(async () => {
  await sql.close();
  await shop.remove();
});

it('offers three read-only tools', () => {
  const tools = [...extractTools(sql)].map((each) => [each.name, each.inputSchema.required ?? [], each.readOnly]);
  expect(tools).toEqual([
    ['list_tables', [], true],
    ['describe_table', ['table'], true],
    ['run_query', ['query'], true],
  ]);
});

it('answers through the pipeline', async () => {
  const tools = extractTools(sql);
  const text = async (name, args) => (await tools.call(name, args)).text;
  expect(await text('list_tables', '')).toContain('{"name":"staff","columns":["id","name"]}');
  expect(await text('describe_table', { table: 'orders' })).toContain('"samples":["open","paid"]');
  expect(await text('run_query', { query: 'SELECT 1 AS a' })).toBe('{"columns":["a"],"rows":[[1]]}');
  expect(await text('run_query', { query: 'SELECT totl FROM orders' })).toContain('Did you mean total?');
  const long = await text('run_query', { query: `${count(900)} SELECT hex(zeroblob(50)) FROM n` });
  expect(JSON.parse(long).rows).toHaveLength(900);
});

it('can be subclassed', async () => {
  class ShopTools extends SqlTools {
    @tool('Count the open orders.', { schema: { type: 'object', properties: {} } })
    async openOrders(_args: object, ctx: ToolContext) {
      return (await this.database.query("SELECT count(*) FROM orders WHERE status = 'open'", ctx.signal)).rows[0][0];
    }
  }
  const own = new ShopTools(shop.options);
  expect(await extractTools(own).call('openOrders', {})).toMatchObject({ value: 2 });
  expect(await extractTools(own).call('run_query', { query: 'SELECT 1' })).toMatchObject({ ok: true });
  await own.close();
});

describe('the built package', () => {
  const program = (load: string, options: object, body: string) => `(async () => {
    const [{ extractTools }, { SqlTools }] = [await ${load}('toolwright'), await ${load}('toolwright/toolsets/sql')];
    const tools = extractTools(new SqlTools(${JSON.stringify(options)}));
    const run = async (query) => console.log((await tools.call('run_query', { query })).text);
    await run('SELECT count(*) AS n FROM orders');
    ${body}
  })()`;

  for (const engine of ['sqlite', 'postgres'] as const) {
    (engine === 'sqlite' || POSTGRES ? it : it.skip).each(['import', 'require'])(
      `queries ${engine} through %s, and lets the process end without close()`,
      async (load) => {
        const own = await createDatabase(engine);
        // Ending only when the connection has idled out would show as a second line.
        const late = "setTimeout(() => console.log('still running'), 15_000).unref()";
        const output = await promisify(execFile)(process.execPath, ['-e', program(load, own.options, late)]);
        expect(output).toMatchObject({ stdout: '{"columns":["n"],"rows":[[4]]}\n', stderr: '' });
        await own.remove();
      },
    );
  }

  (process.platform === 'win32' ? it.skip : it)('leaves no process behind when killed in mid-query', async () => {
    const processes = () =>
      execFileSync('ps', ['-A', '-o', 'pid=,ppid=,state='], { encoding: 'utf8' })
        .split('\n')
        .map((line) => line.trim().split(/\s+/));
    const body = `run(${JSON.stringify(RUNAWAY)}); setTimeout(() => console.log('busy'), 500)`;
    const app = spawn(process.execPath, ['-e', program('import', { ...shop.options, timeoutMs: 60_000 }, body)]);
    for (let line = ''; !line.includes('busy');) line = String(await once(app.stdout, 'data'));
    const [child] = processes().find(([, parent]) => parent === String(app.pid))!;
    app.kill('SIGKILL');
    await until(() => !processes().some(([pid, , state]) => pid === child && !state.startsWith('Z')));
  });
});
