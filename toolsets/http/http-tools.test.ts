import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { extractTools, registerSecret } from 'toolwright';
import { Excerpt } from './excerpt.js';
import { answer, serve } from './fixtures/loopback.js';
import { HttpTools } from './index.js';
import { jsonConverter } from './json-fields.js';

async function site(handler, options = {}) {
  const { network } = await serve(handler);
  const tools = extractTools(new HttpTools({ network, ...options }));
  return (args = {}, callOptions = {}) => tools.call('fetch_url', { url: 'http://site.test/a/', ...args }, callOptions);
}
const fetched = async (type, body, args = {}, options = {}) => (await site(answer(type, body), options))(args);

describe('HTML', () => {
  test('becomes short readable text', async () => {
    const page = `<!doctype html><html><head><title>Tea &amp;\n cake</title><style>p{color:red}</style>
      <body><nav><a href="/">Home</a></nav><script>track("<p>")</script><h1>Caf&eacute; <em>menu</em></h1>
      <p>See   <a href="../prices?x=1">the prices</a>, <a href="javascript:go()">this</a><a href="/icon"></a>.<br>Area: 5 m<sup>2</sup>
      <p hidden>Unseen<div style="display: none"><p>Unseen</div><!-- Unseen -->
      <ol><li>Tea<ul><li>Green</ul><li><p>Cake <del>4</del> 3</ol>
      <table><tr><th>Item<th>Size<th>Price<tr><td><p>Tea</p><td><td>2</table>
      <pre>if (a)\n  b &lt; c</pre><img alt="A pot" src="pot.png">`;
    expect((await fetched('text/html', page)).value).toEqual({
      url: 'http://site.test/a/',
      title: 'Tea & cake',
      text: [
        '# Café menu',
        'See [the prices](http://site.test/prices?x=1), this.\nArea: 5 m^2',
        '1. Tea\n  - Green',
        '2. Cake ~~4~~ 3',
        'Item | Size | Price\nTea | | 2',
        '```\nif (a)\n  b < c\n```',
        'A pot',
      ].join('\n\n'),
    });
  });

  test('keeps cells in their columns across rowspan and colspan', async () => {
    const table = `<table><tr><th>Item<th>Size<th>Price<tr><td rowspan=2>Tea<td>S<td>2<tr><td>L<td rowspan=2>3
      <tr><td colspan=2>Cake<tr><td colspan=2>Total<td>8</table>`;
    expect((await fetched('text/html', table)).value.text).toBe(
      'Item | Size | Price\nTea | S | 2\n(as above) | L | 3\nCake | | (as above)\nTotal | | 8',
    );
  });

  test('says when text could not be decoded', async () => {
    expect((await fetched('text/html', Buffer.from('café', 'latin1'))).value.note).toMatch(/could not be decoded/);
  });

  test.each([
    ['text/html', Buffer.from('\ufeffcafé €', 'utf16le')],
    ['text/html; charset=windows-1252', Buffer.from('caf\xe9 \x80', 'latin1')],
    ['text/html', Buffer.from('<meta charset="iso-8859-1">caf\xe9 \x80', 'latin1')],
    ['text/html', '\ufeffcafé €'],
  ])('is read in its charset: %s', async (type, body) => {
    expect((await fetched(type, body)).value.text).toBe('café €');
  });

  test('says when there is no text, and refuses endless nesting', async () => {
    expect((await fetched('text/html', '<script>app()</script>')).value.note).toMatch(/JavaScript/);
    expect((await fetched('text/html', '<b>'.repeat(1e6))).error.code).toBe('http_unreadable');
  });
});

describe('JSON', () => {
  const body = `{ "total": 2, "a.b": 1, "items": [
    { "id": 9007199254740993, "name": "x", "owner": { "login": "ada", "bio": "…" } },
    { "id": 1.10, "name": "y", "owner": null } ] }`;

  test.each([
    [['total', 'a.b'], '{"total":2,"a.b":1}'],
    [['items.id'], '{"items":[{"id":9007199254740993},{"id":1.10}]}'],
    [['$.items[*].owner.login'], '{"items":[{"owner":{"login":"ada"}},{"owner":null}]}'],
    [['items[1]'], '{"items":[{"id":1.10,"name":"y","owner":null}]}'],
    [['items.0.name', 'items.*.id'], '{"items":[{"id":9007199254740993,"name":"x"},{"id":1.10}]}'],
  ])('gives the fields %j', async (fields, text) => {
    expect((await fetched('application/json', body, { fields })).value).toEqual({ url: expect.any(String), text });
  });

  test('names a field that is not there, and the nearest one', async () => {
    const { value } = await fetched('text/plain', body, { fields: ['total', 'items.nme'] });
    expect(value.note).toMatch(/^Not found: items\.nme \(did you mean items\.name\?\)\. Other fields: a\.b, items\.id/);
  });

  test.each(['{"a":1', '{"a" 1}', 'Sorry', '{} {}', '['.repeat(1e5)])('refuses broken JSON %#', async (text) => {
    expect((await fetched('application/json', text)).error.code).toBe('http_unreadable');
  });

  test('any value survives, however it is split', async () => {
    const survives = async (value, size) => {
      const out = new Excerpt(0, 1e6);
      const converter = await jsonConverter(out, []);
      for (const [piece] of JSON.stringify(value, null, 1).matchAll(new RegExp(`.{1,${size}}`, 'gsu')))
        converter.write(piece);
      converter.end();
      expect(out.take().text).toBe(JSON.stringify(value));
    };
    const values = fc.jsonValue({ stringUnit: 'grapheme' });
    await fc.assert(fc.asyncProperty(values, fc.integer({ min: 1, max: 9 }), survives), { seed: 1 });
  });
});

describe('limits', () => {
  test('pages join up, and split neither a character nor a secret', async () => {
    registerSecret('sk-on-a-page-123');
    const text = 'a😀b sk-on-a-page-123 c'.repeat(3);
    const fetchUrl = await site(answer('text/plain', text), { maxLength: 7 });
    let joined = '';
    for (let offset = '0'; offset;) {
      const { value } = await fetchUrl({ offset });
      expect(value.text.isWellFormed()).toBe(true);
      joined += value.text;
      offset = /offset (\d+)/.exec(value.note)?.[1];
    }
    expect(joined).toBe(text.replaceAll('sk-on-a-page-123', '[redacted]'));
    expect((await fetchUrl({ offset: 999 })).value.note).toBe(`The text ends at offset ${text.length}.`);
  });

  test('hangs up on an endless page once it has enough', async () => {
    let closed;
    const fetchUrl = await site((_request, response) => {
      closed = once(response, 'close');
      const more = () => response.write('<p>More and more</p>'.repeat(5000));
      response.writeHead(200, { 'content-type': 'text/html' }).on('drain', more);
      more();
    });
    const { value } = await fetchUrl();
    expect(value.text).toHaveLength(10_000);
    expect(value.note).toBe('There is more: call again with offset 10000.');
    await closed;
  });

  test.each([
    ['gzip', gzipSync],
    ['deflate', deflateSync],
    ['br', (text) => brotliCompressSync(text, { params: { 1: 1 } })],
  ])('counts bytes after %s', async (encoding, pack) => {
    const packed = (text) => site(answer('text/html', pack(text), { 'content-encoding': encoding }), { maxBytes: 1e5 });
    const padding = `<!--${' '.repeat(1e7)}-->end`;
    expect((await (await packed('<p>Hello'))()).value.text).toBe('Hello');
    expect((await (await packed(padding))()).error.code).toBe('http_too_large');
    expect((await (await packed(`Start${padding}`))()).value).toMatchObject({
      text: 'Start',
      note: expect.stringMatching(/^Only the start was read.* 100000 bytes/),
    });
  });

  test.each([
    ['no answer', () => {}],
    ['a body that stalls', (_request, response) => response.write('Some')],
    ['a stalled body with no length', ({ socket }) => socket.write('HTTP/1.0 200 OK\r\n\r\nSome')],
  ])('times out on %s', async (_name, handler) => {
    expect((await (await site(handler, { timeoutMs: 100 }))()).error.code).toBe('http_timeout');
  });

  test('times out on a resolver that hangs', async () => {
    const { network } = await serve(() => {});
    const tools = new HttpTools({ network: { ...network, resolve: () => new Promise(() => {}) }, timeoutMs: 20 });
    await expect(tools.fetchUrl('http://site.test/')).rejects.toMatchObject({ code: 'http_timeout' });
  });

  test('cancelling closes the connection', async () => {
    const controller = new AbortController();
    let closed;
    const fetchUrl = await site((_request, response) => {
      closed = once(response, 'close');
      controller.abort();
    });
    expect((await fetchUrl({}, { signal: controller.signal })).error.code).toBe('cancelled');
    await closed;
  });
});

test.each([
  [answer('text/html', '<h1>Gone</h1>', {}, 404), /answered 404 Not Found\. Check the spelling.* It says: # Gone$/],
  [answer('text/plain', '', { 'retry-after': '30' }, 429), /Try again after 30 seconds\.$/],
  [answer('application/pdf', '%PDF'), /application\/pdf, not text/],
  [answer('text/plain', '', { location: '/' }, 302), /more than 5 redirects/],
  [answer('text/plain', 'plain', { 'content-encoding': 'gzip' }), /failed \(Z_DATA_ERROR\)/],
  [({ socket }) => socket.end('HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nHalf'), /failed \(ECONNRESET\)/],
])('a failure names its cause %#', async (handler, message) => {
  expect((await (await site(handler))()).text).toMatch(message);
});

const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=site.test';
const pem = spawnSync('openssl', request.split(' '), { encoding: 'utf8' }).stdout;

(pem ? test : test.skip)("HTTPS checks the certificate against the URL's name", async () => {
  const { network, dialled } = await serve(answer('text/plain', 'Safe'), { tls: { key: pem, cert: pem } });
  const trusting = new HttpTools({ network: { ...network, ca: pem } });
  expect((await trusting.fetchUrl('https://site.test/')).text).toBe('Safe');
  expect(dialled[0]).toMatch(/ 443$/);
  await expect(trusting.fetchUrl('https://other.test/')).rejects.toThrow('ERR_TLS_CERT_ALTNAME_INVALID');
  await expect(new HttpTools({ network }).fetchUrl('https://site.test/')).rejects.toThrow('SELF_SIGNED');
});
