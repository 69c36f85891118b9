import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { ToolRegistry, createFunctionTool } from 'toolwright';

const UNREAD = '[a stream that the tool did not read]';
const giving = (value, options = {}) =>
  new ToolRegistry([
    createFunctionTool(() => value, { name: 'get', description: 'Get.', schema: { type: 'object' }, ...options }),
  ]);

test('no stream, socket or HTTP message is written out, at the top or below it', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const request = get({ host: '127.0.0.1', port: (server.address() as any).port, auth: 'own:key', agent: false });
  const [received, reply] = await once(server, 'request');
  reply.setHeader('set-cookie', 'sid=1').end('text');
  const [response] = await once(request, 'response');
  const node = [request, received, reply, response, response.socket, Readable.from(['a']), new Writable()];
  const web = [new Response('a'), new Request('http://127.0.0.1/'), new ReadableStream(), new WritableStream()];
  try {
    for (const value of [...node, ...web]) {
      expect((await giving(value).call('get')).text).toBe(UNREAD);
      expect((await giving({ Body: value, size: 4 }).call('get')).text).toBe(`{"Body":"${UNREAD}","size":4}`);
    }
  } finally {
    request.destroy();
    server.close();
  }
});

test('middleware can read a stream beside a field that is left out', async () => {
  const tools = giving({ Body: Readable.from(['a']), key: 'k' }, { omit: ['key'] });
  tools.use(async (_call, next) => text(((await next()) as any).Body));
  expect((await tools.call('get')).text).toBe('a');
});
