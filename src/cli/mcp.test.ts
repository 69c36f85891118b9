import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { scratchProject } from '../generator/fixtures/scratch.js';
import { afterTest, connect } from '../mcp/fixtures/clients.js';
import { CLI, SHOP, cleanEnv, toolwright } from './fixtures/cli.js';

const cwd = scratchProject({ 'shop.js': SHOP });

test("serves stdio with the context, and asks the client's user for approval", async () => {
  const target = { command: process.execPath, args: [CLI, 'mcp', 'shop.js', '--context', '"u1"'], cwd };
  const { client, tools, text } = await connect('2.x', target, { elicit: () => ({ action: 'decline' }) });
  afterTest(() => client.close());
  client.onerror = (error) => tools.push(error);
  expect(JSON.parse(await text('search', { query: 'late' }))).toMatchObject({ query: 'late', context: 'u1' });
  expect(await text('refund', { id: '7' })).toContain('refused');
  expect(tools).toHaveLength(5);
});

test('ends with its input, having written nothing but the protocol', async () => {
  expect(await toolwright(cwd, ['mcp', 'shop.js'])).toMatchObject({ status: 0, stdout: '' });
});

test('serves HTTP to the bearer of the token, and stops on SIGTERM', async () => {
  const env = { ...cleanEnv, TOOLWRIGHT_MCP_TOKEN: 'open-sesame' };
  const child = spawn(process.execPath, [CLI, 'mcp', 'shop.js', '--port', '0', '--json'], { cwd, env });
  afterTest(() => child.kill());
  const { url } = JSON.parse((await once(child.stdout, 'data'))[0]);
  expect((await fetch(url, { method: 'POST', body: '{}' })).status).toBe(401);
  const { client, text } = await connect('2.x', url, { headers: { authorization: 'Bearer open-sesame' } });
  expect(await text('search', { query: 'late' })).toContain('late');
  expect(await text('refund', { id: '7' })).toContain('approval');
  await client.close();
  child.kill();
  expect((await once(child, 'close'))[0]).toBe(0);
});

test('will not answer to other names without a token', async () => {
  const { status, stderr } = await toolwright(cwd, ['mcp', 'shop.js', '--allow-host', 'tools.test']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('TOOLWRIGHT_MCP_TOKEN')]);
});
