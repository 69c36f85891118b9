import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'libsql';
import { runExample } from '../fixtures/run-example.js';
import { createShop } from './database.js';
import { printable } from './format.js';
import { REPLAY_LABEL, replayQuery } from './replay.js';

const home = mkdtempSync(join(tmpdir(), 'toolwright-demo-'));
afterAll(() => rmSync(home, { recursive: true }));

async function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => once(server.close(), 'close') };
}

/** Runs the demo with no weights on disk, and with one server as both the model hub and, if asked, the provider. */
async function demo({ handler, args = [], asProvider = false, variables = {} }) {
  const server = await listen(handler);
  if (!handler) await server.close();
  const provider = asProvider ? { OPENAI_BASE_URL: `${server.url}/v1` } : {};
  try {
    const isolated = { HOME: home, USERPROFILE: home, MODEL_ENDPOINT: server.url };
    return await runExample('shop/main.ts', args, { ...isolated, ...provider, ...variables });
  } finally {
    if (handler) await server.close();
  }
}

const refuse = (status, message) => (_, response) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ error: { message } }));

function expectOneMessage({ code, stderr }, pattern) {
  expect(stderr).toMatch(pattern);
  expect(stderr.match(/✖/g)).toHaveLength(1);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(code).toBe(1);
}

test('with no weights, it replays the default question and says so', async () => {
  const { code, stdout, stderr } = await demo({ handler: refuse(403) });
  expect(stderr).toMatch(/Could not download .*\nThis is a replay/);
  expect(stdout.split(REPLAY_LABEL)).toHaveLength(3);
  expect(stdout).toMatch(/▸ run_query[^]*│ Dalia Haddad +21[^]*● Dalia Haddad.* 21 /);
  expect(code).toBe(0);
});

test('with no weights, another question gets no replay', async () => {
  const result = await demo({ handler: refuse(403), args: ['Who', 'sold', 'least?'] });
  expectOneMessage(result, /Only the default question can be replayed/);
  expect(result.stdout).toBe('');
});

test('a bad key gets one message', async () => {
  const handler = refuse(401, 'Incorrect API key provided');
  expectOneMessage(
    await demo({ handler, asProvider: true, variables: { OPENAI_API_KEY: 'sk-bad' } }),
    /OPENAI_API_KEY/,
  );
});

test('an unreachable server gets one message', async () => {
  expectOneMessage(await demo({ asProvider: true }), /127\.0\.0\.1/);
});

test("a provider's calls and text are shown with their control characters spelt out", async () => {
  const call = (index, name, args) => ({ index, id: `c${index}`, function: { name, arguments: JSON.stringify(args) } });
  const query = "SELECT char(27) || '[2J' AS cell";
  const replies = [
    {
      delta: { tool_calls: [call(0, 'run_query', { query }), call(1, 'wipe\x1b[H', {})] },
      finish_reason: 'tool_calls',
    },
    { delta: { content: 'Done\x1b]0;title\x07' }, finish_reason: 'stop' },
  ];
  const handler = (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(`data: ${JSON.stringify({ choices: [{ index: 0, ...replies.shift() }] })}\n\ndata: [DONE]\n\n`);

  const { code, stdout } = await demo({ handler, asProvider: true, args: ['Hello?'] });
  expect(stdout).toContain('? Hello?');
  expect(stdout).toContain('│ \\u001b[2J');
  expect(stdout).toContain('● Done\\u001b]0;title\\u0007');
  expect(stdout).not.toContain('\x1b');
  expect(code).toBe(0);
});

test('a model that only guesses is not shown as answering', async () => {
  const chunk = { choices: [{ index: 0, delta: { content: 'Laptop' }, finish_reason: 'stop' }] };
  const handler = (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  const result = await demo({ handler, asProvider: true, args: ['Which product sells best?'] });
  expectOneMessage(result, /could not answer/);
  expect(result.stdout).not.toContain('Laptop');
});

test('printable spells out carriage returns, C1 controls and direction marks', () => {
  expect(printable('a\r\x9b\u202eé\n')).toBe('a\\u000d\\u009b\\u202eé\n');
});

test.each([
  ['2027-01-01', '2026-12'],
  ['2028-03-31', '2028-02'],
])("on %s, the replay's answer is true by any measure of sales", (today, lastMonth) => {
  const path = join(home, `${today}.db`);
  createShop(path, new Date(today));
  const database = new Database(path);
  for (const measure of ['count(*)', 'sum(quantity)', 'sum(total)']) {
    const query = `SELECT name FROM orders JOIN employees ON employees.id = employee_id
      WHERE order_date LIKE '${lastMonth}%' GROUP BY name ORDER BY ${measure} DESC`;
    expect(database.prepare(query).get().name).toBe('Dalia Haddad');
  }
  expect(
    database
      .prepare(replayQuery(new Date(today)))
      .raw()
      .all(),
  ).toEqual([['Dalia Haddad', 21]]);
  database.close();
});
