import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { scratchProject } from '../generator/fixtures/scratch.js';
import { CLI, clientOf, startInspector } from './fixtures/inspector.js';

const project = scratchProject({ 'tools.js': readFileSync('src/inspector/fixtures/odd-tools.js', 'utf8') });
let inspector, client;
beforeAll(async () => {
  inspector = await startInspector(project, 'tools.js', '--context', '{"userId":"u1"}');
  client = await clientOf(inspector);
});
afterAll(async () => expect(await inspector.stop('SIGINT')).toEqual([0, null]));

async function statusOf(path: string, headers: object, body?: string) {
  const sent = request(inspector.origin + path, {
    method: body ? 'POST' : 'GET',
    headers: { ...headers },
    agent: false,
  });
  const [response] = await once(sent.end(body), 'response');
  response.destroy();
  return response.statusCode;
}

describe('access', () => {
  const call = JSON.stringify({ type: 'call', tool: 'echo', args: '{"text":"let in"}' });

  test('data and commands need the token', async () => {
    for (const headers of [
      {},
      { authorization: 'Bearer wrong' },
      { authorization: `${inspector.headers.authorization}x` },
    ]) {
      expect(await statusOf('/api/updates', headers)).toBe(401);
      expect(await statusOf('/api/schema?tool=echo&for=mcp', headers)).toBe(401);
      expect(await statusOf('/api/commands', headers, call)).toBe(401);
    }
    expect(client.updates.filter(({ type }) => type === 'call')).toEqual([]);
  });

  test.each([
    { host: 'example.invalid' },
    { host: 'localhost.example.invalid' },
    { host: 'example.invalid', origin: 'http://example.invalid' },
    { origin: 'https://example.invalid' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ])('the headers %j are refused, even with the token', async (headers) => {
    expect(await statusOf('/', headers)).toBe(403);
    expect(await statusOf('/api/commands', { ...inspector.headers, ...headers }, call)).toBe(403);
  });

  test('a forwarded port works', async () => {
    const headers = { ...inspector.headers, host: 'localhost:9000', origin: 'http://localhost:9000' };
    expect(await statusOf('/api/updates', headers)).toBe(200);
  });

  test('it serves its page under a strict policy, and no other file', async () => {
    expect(inspector.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=[\w-]{32}$/);
    const page = await fetch(inspector.origin);
    expect(page.headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self'; /);
    expect(await statusOf('/tools.js', inspector.headers)).toBe(404);
  });

  test.each([
    [{ type: 'constructor' }, 'type is one of: call'],
    [{ type: 'decide', id: 'a', approved: 'false', reason: '' }, 'needs a boolean as "approved"'],
    [{ type: 'decide', id: 'a', approved: true, reason: '' }, 'no longer waits'],
    [{ type: 'say', text: 'x'.repeat(5_000_000) }, 'at most 5 MB'],
  ])('a bad command is named (%#)', async (command, fault) => {
    const response = await client.send(command);
    expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(fault)]);
  });
});

describe('calls from a form', () => {
  test('get the context, and are validated', async () => {
    expect(await client.call('whoami')).toEqual({ ok: true, text: '{"userId":"u1"}' });
    expect(await client.call('echo', { txet: 'a' })).toMatchObject({ ok: false, error: { code: 'invalid_arguments' } });
  });

  test('show the original error with its place and cause, less secrets', async () => {
    const { error } = await client.call('fail');
    expect(error.stack).toMatch(/tools\.js:\d+[^]*Caused by: the root/);
    expect(error.message).toContain('[redacted]');
    expect(JSON.stringify(client.updates)).not.toContain('made-up-secret');
  });

  test('run only once approved', async () => {
    const decide = async (text: string, approved: boolean) => {
      await client.start('save', { text });
      const { approval } = await client.next('call', (call) => call.approval);
      await client.send({ type: 'decide', id: approval.id, approved, reason: 'Not now.' });
      return (await client.result()).text;
    };
    expect(await decide('a', false)).toContain('Reason: Not now.');
    expect(await decide('b', true)).toBe('["b"]');
  });

  test('report progress, run one at a time, and can be cancelled', async () => {
    await client.start('wait_for', { text: 'nothing' });
    await client.next('call', ({ progress }) => progress === 'waiting');
    expect(await (await client.start('wait_for')).text()).toContain('still running');
    await client.send({ type: 'cancel', tool: 'wait_for' });
    expect((await client.result()).text).toContain('outcome is unknown');
  });

  test("what a tool prints cannot steer the terminal, and its span has the model's very text", async () => {
    const text = '\u001b[2JBearer bonds';
    await client.start('echo', { text });
    expect((await client.next('span', ({ outcome }) => outcome === 'ok')).output).toBe(text);
    await client.result();
    while (!inspector.stderr().includes('bonds')) await new Promise((resolve) => setTimeout(resolve, 10));
    expect(inspector.stderr()).toContain('\\u001b[2JBearer bonds');
  });
});

describe('the chat', () => {
  beforeEach(() => client.send({ type: 'new_chat' }));
  const say = (text: unknown) =>
    client.send({ type: 'say', text: typeof text === 'string' ? text : JSON.stringify(text) });
  const end = () => client.next('entry', ({ kind }) => kind === 'end');
  const paused = async () => (await client.next('chat', ({ approvals }) => approvals.length > 0)).approvals;

  /** What a page that opens now is given. */
  async function seenAfresh(type: string) {
    const fresh = await clientOf(inspector);
    await fresh.next('chat');
    return fresh.updates.filter((update) => update.type === type).map((update) => update[type]);
  }

  test('streams, and goes on after a failure', async () => {
    await say('break');
    expect((await end()).error.message).toBe('The model broke.');
    await say('hello');
    await end();
    expect(client.updates.filter(({ type }) => type === 'text').length).toBeGreaterThan(1);
    expect((await seenAfresh('entry')).at(-2)).toMatchObject({ kind: 'assistant', text: '1 messages, then hello' });
  });

  test('waits for every decision, also across a reload', async () => {
    await say(['x', 'y'].map((text) => ({ name: 'save', args: { text } })));
    const [x, y] = await paused();
    await client.send({ type: 'decide', id: x.id, approved: false, reason: 'No x.' });
    expect(await paused()).toEqual([y]);
    await client.send({ type: 'reload' });
    await client.send({ type: 'decide', id: y.id, approved: true, reason: '' });
    await end();
    expect((await seenAfresh('entry')).filter(({ kind }) => kind === 'call')).toMatchObject([
      { outcome: 'refused', text: expect.stringContaining('No x.') },
      { outcome: 'ok', text: '["y"]' },
    ]);
  });

  test('a new message drops the calls that wait', async () => {
    await say([{ name: 'save', args: { text: 'z' } }]);
    const [{ id }] = await paused();
    await say('never mind');
    await end();
    expect((await end()).error).toBeUndefined();
    expect((await client.send({ type: 'decide', id, approved: true, reason: '' })).status).toBe(400);
  });

  test('stops', async () => {
    await say([{ name: 'wait_for', args: { text: 'nothing' } }]);
    await client.next('entry', ({ progress }) => progress === 'waiting');
    await client.send({ type: 'stop' });
    expect((await end()).error.code).toBe('aborted');
  });

  test("nests a nested agent's spans, with usage", async () => {
    await say([{ name: 'helper', args: { input: '[{"name":"whoami"}]' } }]);
    const { runId } = await end();
    const spans = (await seenAfresh('span')).filter((span) => span.runId === runId);
    const pathOf = (span) => (span ? `${pathOf(spans.find(({ id }) => id === span.parentId))}/${span.name}` : '');
    expect(spans.filter(({ kind }) => kind === 'tool').map(pathOf)).toEqual([
      '/Odd/helper',
      '/Odd/helper/Helper/whoami',
    ]);
    expect(spans.at(-1)).toMatchObject({ kind: 'model', toolCount: 9, steps: [{ inputTokens: 12, outputTokens: 3 }] });
  });
});

test('a process that exits or hangs is reported, and the next call starts another', async () => {
  await client.start('exit');
  expect((await client.result()).error.message).toMatch(/exited with code 7.*may have taken effect/);
  await client.start('spin');
  await client.next('call', ({ progress }) => progress === 'spinning');
  await client.send({ type: 'cancel', tool: 'spin' });
  expect(await client.next('span', ({ name }) => name === 'spin')).toMatchObject({ outcome: 'stopped' });
  expect((await client.result()).error.code).toBe('module_stuck');
  expect((await client.call('echo', { text: 'back' })).text).toBe('back');
});

test('a missing file or a taken port is an error at once', () => {
  const run = (...args: string[]) =>
    spawnSync(process.execPath, [CLI, 'inspect', ...args], { cwd: project, encoding: 'utf8' });
  expect(run('nope.ts')).toMatchObject({ status: 2, stderr: expect.stringContaining('There is no file nope.ts') });
  const taken = run('tools.js', '--json', '--port', new URL(inspector.url).port);
  expect([taken.status, JSON.parse(taken.stdout).error.code]).toEqual([2, 'port_unavailable']);
});
