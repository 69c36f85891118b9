import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { ToolRegistry } from 'toolwright';
import { createMcpHandler, serveHttp } from 'toolwright/mcp';
import { CLIENTS, afterTest, connect, until } from './fixtures/clients.js';
import { define, sampleTools } from './fixtures/tools.js';

const CALL = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'whoami' } });

async function start(options = {}) {
  const { tools, events } = sampleTools();
  const { url, close } = await serveHttp(tools, options);
  afterTest(close);
  return { url, events };
}

async function post(url, headers = {}, body = CALL) {
  const usual = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const [response] = await once(
    request(url, { method: 'POST', headers: { ...usual, ...headers } }).end(body),
    'response',
  );
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

async function open(kind, url, headers?) {
  const connection = await connect(kind, url, { headers });
  afterTest(() => connection.client.close());
  return connection;
}

test('listens on loopback, and takes only the hosts and origins it was told of', async () => {
  const { url } = await start({ allowedHosts: ['MCP.example.com:8443'], allowedOrigins: ['https://app.example.com/'] });
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  const cases = [
    [{}, 200],
    [{ host: 'localhost:1' }, 200],
    [{ host: 'mcp.example.com' }, 200],
    [{ host: 'other.example.com' }, 403],
    [{ host: 'localhost.example.com' }, 403],
    [{ origin: 'http://localhost:5173' }, 200],
    [{ origin: 'https://app.example.com' }, 200],
    [{ origin: 'http://app.example.com' }, 403],
    [{ origin: 'https://other.example.com' }, 403],
    [{ origin: 'null' }, 403],
  ];
  for (const [headers, status] of cases)
    expect([headers, (await post(url, headers)).status]).toEqual([headers, status]);
});

test('refuses settings that would leave it open', async () => {
  await expect(start({ host: '0.0.0.0' })).rejects.toMatchObject({ code: 'mcp_unauthenticated' });
  await expect(start({ allowedOrigins: ['*'] })).rejects.toMatchObject({ code: 'invalid_option' });
});

test('answers bad requests and goes on', async () => {
  const { url } = await start({ maxBodyBytes: 1000 });
  expect((await post(url, {}, '{')).status).toBe(400);
  expect((await post(url, {}, ' '.repeat(2000))).status).toBe(413);
  expect((await post(url, { 'content-type': 'text/plain' })).status).toBe(415);
  expect((await post(`${url}/other`)).status).toBe(404);
  expect((await post(url)).body).toContain('nobody');
});

test('answers 401 when the hook throws or gives nothing, and does not say why', async () => {
  const authenticate = async ({ headers }) => headers.authorization && Promise.reject(new Error('bad signature'));
  const { url } = await start({ authenticate });
  for (const headers of [{}, { authorization: 'x' }]) {
    const refused = await post(url, headers);
    expect(refused).toMatchObject({ status: 401, headers: { 'www-authenticate': 'Bearer' } });
    expect(refused.body).not.toContain('signature');
  }
});

test.each(CLIENTS)('keeps callers of the %s client apart', async (kind) => {
  const { url } = await start({ authenticate: ({ headers }) => ({ user: headers.authorization }) });
  const users = ['ada', 'root'];
  const callers = await Promise.all(users.map((authorization) => open(kind, url, { authorization })));
  expect(callers.map(({ tools }) => tools.some(({ name }) => name === 'admin'))).toEqual([false, true]);
  const seen = await Promise.all(Array.from({ length: 10 }, (_, turn) => callers[turn % 2].text('whoami')));
  expect(seen).toEqual(seen.map((_, turn) => users[turn % 2]));
});

test("a cancellation leaves another client's call of the same id running", async () => {
  const { url, events } = await start();
  const [first, second] = [await open('1.x', url), await open('1.x', url)];
  const controller = new AbortController();
  const hang = ({ call }, signal?) =>
    new Promise((onprogress) => call('hang', {}, { signal, onprogress }).catch(() => 0));
  await hang(first, controller.signal);
  await hang(second);
  controller.abort();
  await until(() => events.length > 0);
  expect(await second.text('events')).toBe('["aborted"]');
});

test.each(CLIENTS)("takes a framework's parsed body, context, tools and guards from the %s client", async (kind) => {
  const handler = await createMcpHandler(new ToolRegistry());
  const server = createServer(async (request, response) => {
    const body = request.method === 'POST' ? await json(request) : undefined;
    const tools = new ToolRegistry([define('mine', (_, ctx) => ctx.context), define('barred', () => 'Ran.')]);
    await handler(request, response, { body, tools, context: 'ada', guards: [({ tool }) => tool.name === 'mine'] });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterTest(() => handler.close().then(() => server.close().closeAllConnections()));

  const { text } = await open(kind, `http://127.0.0.1:${(server.address() as any).port}`);
  expect(await text('mine')).toBe('ada');
  expect(await text('barred')).toMatch(/not allowed/);
});
