import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import fc from 'fast-check';
import { Agent, extractTools, openaiModel } from 'toolwright';
import { connectMcp } from 'toolwright/mcp';
import { CodeTools } from 'toolwright/toolsets/code';
import { parseExactly } from '../core/exact-json.js';
import { afterTest } from './fixtures/clients.js';

const ID = '1234567890123456789';
const PRICE = '12345678.123456789012345';
const ROW = `{"id":${ID},"price":${PRICE},"count":2,"note":"é ${ID}"}`;
const row = { id: ID, price: PRICE, count: 2, note: `é ${ID}` };
const program = { command: process.execPath, args: ['src/mcp/fixtures/raw-server.js'] };
const textBlock = (text) => JSON.stringify({ type: 'text', text });

async function open(over) {
  let target: any = over === 'transport' ? { transport: new StdioClientTransport(program) } : program;
  if (over === 'json' || over === 'events') {
    const child = spawn(program.command, [...program.args, 'http']);
    afterTest(() => child.kill());
    const [port] = await once(child.stdout, 'data');
    target = { url: `http://127.0.0.1:${parseInt(port)}/${over}` };
  }
  const { tools, close } = await connectMcp(target);
  afterTest(close);
  const reply = (blocks, data?) =>
    tools.call('reply', { result: `{"content":[${blocks}]${data ? `,"structuredContent":${data}` : ''}}` }) as any;
  return { tools, reply };
}

test.each(['stdio', 'json', 'events'])('long numbers arrive whole over %s', async (over) => {
  const { reply } = await open(over);
  expect((await reply('', ROW)).value).toEqual(row);
  expect(JSON.parse((await reply(textBlock(ROW), ROW)).text)).toEqual(row);
  expect((await reply(textBlock(`[${ID}]`), `{"result":[${ID}]}`)).value).toEqual([ID]);
  expect((await reply(textBlock('Found.'), ROW)).value).toEqual(['Found.', row]);
  expect((await reply(textBlock(ROW))).text).toBe(ROW);
  for (const contents of [{ text: ROW }, { blob: Buffer.from(ROW).toString('base64'), mimeType: 'application/json' }]) {
    expect((await reply(JSON.stringify({ type: 'resource', resource: { uri: 'db:row', ...contents } }))).text).toBe(
      ROW,
    );
  }
  const ranked = '{"type":"text","text":"Found.","annotations":{"priority":0.10000000000000001}}';
  expect((await reply(ranked, ROW)).value).toEqual(['Found.', row]);
});

test("a given transport's rounded integers are restored from the text, or marked", async () => {
  const { reply } = await open('transport');
  expect((await reply(textBlock(ROW), ROW)).value).toEqual(row);
  expect((await reply('', `{"id":${ID},"atoms":6.02e23}`)).value).toEqual({
    id: 'about 1234567890123456800 (its last digits are unknown)',
    atoms: 6.02e23,
  });
});

test('a long integer goes back exact or not at all', async () => {
  const { tools } = await open('stdio');
  expect((await tools.call('echo', `{"key":"${ID}"}`)).text).toBe(`{"key":"${ID}"}`);
  expect((await tools.call('echo', { id: 1.5e18 })).text).toBe('{"id":1500000000000000000}');
  for (const args of [
    '{"id":1234567890123456800}',
    `{"id":${ID}}`,
    `{"id":"${ID}"}`,
    `{"key":${ID}}`,
    { id: Number(ID) },
  ]) {
    expect(await tools.call('echo', args)).toMatchObject({ error: { code: 'invalid_arguments' } });
  }
});

test('a script reads a long integer exactly, and cannot send it rounded', async () => {
  const scripts = extractTools(new CodeTools({ tools: (await open('stdio')).tools }));
  const read = `const { id } = await tools.reply({ result: '{"content":[],"structuredContent":${ROW}}' });`;
  const run = (code) => scripts.call('run_javascript', { code: read + code });
  expect((await run('return tools.echo({ key: id })')).text).toContain(ID);
  expect(await run('return tools.echo({ id: Number(id) })')).toMatchObject({
    ok: false,
    text: expect.stringMatching(/too large/),
  });
});

test('keeps any integer and any float', () => {
  const property = fc.property(fc.bigInt(), fc.double({ min: -9e15, max: 9e15, noNaN: true }), (integer, float) => {
    const [whole, fraction] = parseExactly(`[${integer},${float}]`) as any;
    expect([String(whole), fraction]).toEqual([String(integer), float + 0]);
  });
  fc.assert(property, { seed: 1 });
  expect(parseExactly('[1e999,1e-999,1.50000000000000000000]')).toEqual(['1e999', '1e-999', 1.5]);
});

test('keeps a long number beside megabytes of escapes', () => {
  const json = `[${JSON.stringify('\n'.repeat(5_000_000))},${ID}]`;
  expect(parseExactly(json)[1]).toBe(ID);
});

test('odd content is relabelled or noted, and the conversation goes on', async () => {
  const jpeg = Buffer.from('ffd8ffe000104a46494600', 'hex').toString('base64');
  const blob = (bytes, mimeType?) => ({
    type: 'resource',
    resource: { uri: '', mimeType, blob: Buffer.from(bytes).toString('base64') },
  });
  const content = [
    { type: 'text', text: 'Saved.' },
    { type: 'image', mimeType: 'image/png', data: jpeg },
    { type: 'image', mimeType: 'image/png', data: 'not base64!' },
    { type: 'image', mimeType: 'image/png', data: btoa('<html>') },
    { type: 'image', mimeType: 'image/png', data: '' },
    { type: 'audio', mimeType: 'audio/wav', data: btoa('RIFF\0\0\0\0WAVE') },
    { type: 'hologram' },
    null,
    blob('<html>', 'application/pdf'),
    blob('%PDF-1.7'),
    blob([0, 255]),
    blob([0x63, 0x61, 0x66, 0xe9], 'text/plain; charset=latin1'),
  ];
  const call = {
    id: 'call_1',
    type: 'function',
    function: { name: 'reply', arguments: JSON.stringify({ result: JSON.stringify({ content }) }) },
  };
  const sent = [];
  const provider = createServer(async (request, response) => {
    sent.push(JSON.parse(Buffer.concat(await request.toArray()).toString()).messages);
    const choice =
      sent.length === 1
        ? { message: { role: 'assistant', tool_calls: [call] }, finish_reason: 'tool_calls' }
        : { message: { role: 'assistant', content: 'Done.' }, finish_reason: 'stop' };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ choices: [choice] }));
  });
  await once(provider.listen(0, '127.0.0.1'), 'listening');
  afterTest(() => provider.close().closeAllConnections());
  const model = openaiModel('m', { baseURL: `http://127.0.0.1:${(provider.address() as any).port}/v1`, apiKey: 'k' });
  const agent = new Agent({ name: 'A', model, tools: (await open('stdio')).tools });

  const { messages } = await agent.run('Go.');
  await agent.run([...JSON.parse(JSON.stringify(messages)), { role: 'user', content: 'Again.' }]);
  expect(sent).toHaveLength(3);
  for (const history of sent.slice(1)) {
    expect(JSON.stringify(history).match(/data:[^"]*/g)).toEqual([
      `data:image/jpeg;base64,${jpeg}`,
      `data:application/pdf;base64,${btoa('%PDF-1.7')}`,
    ]);
    const result = history.find(({ role }) => role === 'tool').content;
    expect(result).toMatch(/Saved\..*Malformed content.*audio\/wav, which cannot be shown.*café/s);
  }
});
