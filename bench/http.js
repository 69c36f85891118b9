// fetch_url through the call pipeline, beside bare fetch, against a server on loopback.
//
//   npm run build && node bench/http.js
import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { extractTools } from '../dist/esm/index.js';
import { HttpTools } from '../dist/esm/toolsets/http.js';
import { measure, report, succeed } from './fresh-process.js';

const SECTION = `<div class="card card-wide"><h2>A heading</h2><p>Some <b>ordinary</b> words, and <a href="/next">a link</a>
  that leads on.</p><svg viewBox="0 0 8 8"><path d="M0 0h8v8H0z"/></svg><script>track({ seen: true })</script></div>`;
const ITEM = JSON.stringify({ id: 123456, name: 'An item', tags: ['a', 'b'], note: 'Some ordinary words about it' });
const filled = (piece, megabytes) => Buffer.alloc(piece.length * Math.round((megabytes * 1e6) / piece.length), piece);

const BODIES = {
  html: (megabytes) => ['text/html', filled(SECTION, megabytes)],
  gzip: (megabytes) => ['text/html', gzipSync(filled(SECTION, megabytes)), { 'content-encoding': 'gzip' }],
  // The field that is asked for comes last, so everything is read.
  json: (megabytes) => ['application/json', `{"items":[${filled(`${ITEM},`, megabytes)}{}],"total":1}`],
};
const CASES = ['html 0.2', 'html 2', 'html 100', 'gzip 100', 'json 0.2', 'json 2', 'json 20'];

const [name, port] = process.argv.slice(2);
if (name) {
  const [kind, megabytes, , client] = name.split(/,? /);
  const url = `http://127.0.0.1:${port}/${kind}/${megabytes}`;
  const tools = extractTools(new HttpTools({ allowPrivate: [`127.0.0.1:${port}`], maxBytes: Infinity }));
  const bare = async () => (await fetch(url))[kind === 'json' ? 'json' : 'text']();
  await measure(client === 'fetch' ? bare : () => succeed(tools, 'fetch_url', { url, fields: ['total'] }));
} else {
  const bodies = new Map(
    CASES.map((each) => each.split(' ')).map(([kind, size]) => [`/${kind}/${size}`, BODIES[kind](size)]),
  );
  const server = createServer((request, response) => {
    const [type, body, headers] = bodies.get(request.url);
    response.writeHead(200, { 'content-type': type, ...headers }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await report(
    CASES.flatMap((each) => [`${each} MB, fetch_url`, `${each} MB, fetch`]),
    server.address().port,
  );
  server.close();
}
