import { inspect } from 'node:util';
import { trace as otel } from '@opentelemetry/api';
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { configureTracing, extractTools, tool } from 'toolwright';
import { answer, redirector, serve } from './fixtures/loopback.js';
import { ApiTools } from './index.js';

const KEY = 'shop/key+0123456789';
const env = 'TOOLWRIGHT_TEST_SHOP_KEY';
beforeEach(() => void (process.env[env] = `${KEY}\n`));

class Shop extends ApiTools {
  @tool('Send.', { schema: { type: 'object' } })
  send({ path = '/orders', ...request }) {
    return this.request(path, request);
  }
}

async function shop(handler, options = {}) {
  const server = await serve(handler);
  const tools = extractTools(
    new Shop({ baseUrl: 'http://api.test/v1', key: { env }, network: server.network, ...options }),
  );
  return { ...server, send: (request = {}) => tools.call('send', request) };
}

test('sends the key as a bearer token, in a header or in the query', async () => {
  const sent = async (key) => {
    const { send, requests } = await shop(redirector, { key: { env, ...key } });
    await send();
    return [requests[0].url, requests[0].headers.authorization, requests[0].headers['x-key']];
  };
  expect(await sent({})).toEqual(['/v1/orders', `Bearer ${KEY}`, undefined]);
  expect(await sent({ header: 'X-Key' })).toEqual(['/v1/orders', undefined, KEY]);
  expect(await sent({ query: 'k' })).toEqual([`/v1/orders?k=${encodeURIComponent(KEY)}`, undefined, undefined]);
});

test('sends a form as a form, and anything else as JSON', async () => {
  const { network, requests } = await serve(redirector);
  const api = new Shop({ baseUrl: 'http://api.test/v1', network });
  const asForm = { 'Content-Type': 'application/x-www-form-urlencoded' };
  const upload = new FormData();
  upload.set('a', 'é');
  await api.send({ method: 'POST', body: new URLSearchParams({ a: 'é' }) });
  await api.send({ method: 'POST', body: 'a=1', headers: asForm });
  await api.send({ method: 'POST', body: upload });
  await api.send({ method: 'POST', body: 'a=1' });
  expect(requests.map(({ headers, body }) => [headers['content-type'].split(';')[0], body])).toEqual([
    [asForm['Content-Type'], 'a=%C3%A9'],
    [asForm['Content-Type'], 'a=1'],
    ['multipart/form-data', expect.stringContaining('name="a"\r\n\r\né')],
    ['application/json', '"a=1"'],
  ]);
});

test('names the variable when the key is missing, unless it is optional', async () => {
  process.env[env] = '';
  const { send, requests } = await shop(redirector);
  expect(await send()).toMatchObject({ error: { code: 'missing_api_key' }, text: expect.stringContaining(env) });
  expect(requests).toEqual([]);
  expect((await (await shop(redirector, { key: { env, optional: true } })).send()).ok).toBe(true);
});

test('refuses a key in place of its variable, without showing it', () => {
  for (const key of [KEY, { env: KEY }]) {
    expect(() => new Shop({ baseUrl: 'http://api.test', key })).toThrow(/^Shop: key must be [^/]*$/);
  }
});

test.each(['http://other.test/', 'http://api.test:81/', 'https://api.test/', '//api.test.other.test/'])(
  'a redirect to %s is not followed',
  async (to) => {
    const { send, dialled } = await shop(redirector);
    expect((await send({ query: { to } })).error.code).toBe('http_host_not_allowed');
    expect(dialled).toHaveLength(1);
  },
);

test('a redirect within the origin keeps the key, and a 307 the body', async () => {
  const { send, requests } = await shop(redirector);
  await send({ method: 'POST', body: { a: 1 }, query: { to: '/moved', status: 307 } });
  await send({ method: 'POST', body: { a: 1 }, query: { to: '/done', status: 303 } });
  const headers = { authorization: `Bearer ${KEY}` };
  expect(requests[1]).toMatchObject({ method: 'POST', url: '/moved', body: '{"a":1}', headers });
  expect(requests[3]).toMatchObject({ method: 'GET', url: '/done', body: '', headers });
});

test("a model's text stays inside its segment or parameter", async () => {
  const { send, requests } = await shop(redirector);
  await send({ path: '/orders/{id}', params: { id: '../x?y#z' }, query: { q: ['a&b=c', 2] } });
  await send({ path: '//other.test/' });
  expect(requests.map(({ url }) => url)).toEqual(['/v1/orders/..%2Fx%3Fy%23z?q=a%26b%3Dc&q=2', '/v1//other.test/']);
  for (const request of [{ path: '/a/{id}', params: { id: '..' } }, { path: '/a/{id}' }, { path: '/../admin' }]) {
    expect((await send(request)).error.code).toBe('http_bad_url');
  }
});

test('the key is in no result, error or trace, even when the API repeats it', async () => {
  const exporter = new InMemorySpanExporter();
  otel.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));
  configureTracing({ recordContent: true });
  const escaped = JSON.stringify({ key: KEY }).replace('/', '\\/');
  const handlers = [
    answer('application/json', escaped),
    answer('application/json', escaped, {}, 401),
    answer('text/plain', `${'x'.repeat(485)}${KEY}`, {}, 500),
    answer('text/plain', KEY),
    (request, response) => response.writeHead(302, { location: `ftp://other.test${request.url}` }).end(),
    (request) => request.socket.destroy(),
    (request) => request.socket.end(`Bad request: ${request.url}\r\n\r\n`),
  ];
  const results = [];
  for (const handler of handlers) results.push(await (await shop(handler, { key: { env, query: 'k' } })).send());
  expect(results[0].value).toEqual({ key: '[redacted]' });
  expect(results[1]).toMatchObject({
    error: { status: 401 },
    text: expect.stringContaining(`check the key in ${env}`),
  });

  const spans = exporter.getFinishedSpans().map(({ attributes, events, status }) => ({ attributes, events, status }));
  expect(inspect(spans, { depth: 9 })).toContain('[redacted]');
  expect(inspect([results, spans], { depth: 9 })).not.toMatch(/01234|73 68 6f 70/);
  otel.disable();
});

test('long integers are not rounded, and an empty answer has no value', async () => {
  const body = '[9007199254740993,-1234567890123456,0.12345678901234567,"\\" 9007199254740993"]';
  expect((await (await shop(answer('application/json', body))).send()).value).toEqual([
    '9007199254740993',
    -1234567890123456,
    Number('0.12345678901234567'),
    '" 9007199254740993',
  ]);
  expect(await (await shop(answer('application/json', '', {}, 204))).send()).toMatchObject({
    ok: true,
    value: undefined,
  });
});

test.each([
  Buffer.from('"caf\xe9 \x80"', 'latin1'),
  Buffer.from('\ufeff"café €"', 'utf16le'),
  Buffer.from('\ufeff"café €"'),
])('reads an answer that names no charset: %#', async (body) => {
  expect((await (await shop(answer('application/json', body))).send()).value).toBe('café €');
});

test('a DELETE carries its body', async () => {
  const { send, requests } = await shop(redirector);
  await send({ method: 'DELETE', body: ['é'] });
  expect(requests).toMatchObject([{ method: 'DELETE', body: '["é"]' }]);
});

test('limits hold, and a write that was cut short may have taken effect', async () => {
  const large = await shop(answer('application/json', `"${'x'.repeat(200)}"`), { maxBytes: 100 });
  expect((await large.send()).error.code).toBe('http_too_large');
  const { send } = await shop(() => {}, { timeoutMs: 50 });
  expect((await send({ method: 'POST' })).text).toMatch(/50 ms.* may have taken effect/);
  expect((await send()).text).not.toMatch(/taken effect/);
});
