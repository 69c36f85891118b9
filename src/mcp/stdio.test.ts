import { text } from 'node:stream/consumers';
import { CLIENTS, afterTest, connect } from './fixtures/clients.js';

const server = { command: process.execPath, args: ['--import', 'tsx', 'src/mcp/fixtures/stdio-server.ts'] };

test.each(CLIENTS)('the %s client is undisturbed by logging, and the server ends with it', async (kind) => {
  const { client, transport, call } = await connect(kind, server);
  afterTest(() => client.close());
  const stderr = text(transport.stderr);
  const faults = [];
  client.onerror = (error) => faults.push(error);

  expect(client.getServerVersion().name).toBe('sample');
  expect((await call('noisy')).content).toEqual([{ type: 'text', text: 'Heard.' }]);
  const sums = await Promise.all(Array.from({ length: 50 }, (_, a) => call('add', { a })));
  expect(sums.map(({ structuredContent }) => structuredContent.total)).toEqual(sums.map((_, a) => a + 1));
  await client.close();

  expect(faults).toEqual([]);
  expect(await stderr).toBe('starting up\na log line\nhalf a linestopped\n');
});
