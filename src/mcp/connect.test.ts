import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
import { McpServer } from '@modelcontextprotocol/server';
import fc from 'fast-check';
import { Agent, ToolContext, ToolRegistry, instructionsFor, toJson } from 'toolwright';
import { connectMcp, serveHttp } from 'toolwright/mcp';
import { scriptedModel } from 'toolwright/testing';
import { afterTest, until } from './fixtures/clients.js';
import { define, sampleTools } from './fixtures/tools.js';
import { LegalNames } from './legal-names.js';
import { valueOf } from './remote-result.js';

const node = (...args) => ({ command: process.execPath, args, stderr: 'ignore' as const });
const reference = (name, ...args) => node(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`, ...args);
const odd = (...args) => node('src/mcp/fixtures/odd-server.js', ...args);
const namesOf = (tools) => [...tools].map(({ name }) => name);

async function open(target, options?) {
  const connection = await connectMcp(target, options);
  afterTest(connection.close);
  return connection;
}

test('uses server-everything', async () => {
  const { tools, skipped, instructions } = await open({ ...reference('everything'), env: { GIVEN: 'yes' } });
  expect(instructions).toMatch(/Everything/);
  expect(skipped).toEqual([{ name: 'simulate-research-query', reason: 'It runs only as an MCP task.' }]);

  expect((await tools.call('get-sum', { a: '2', b: 3 })).text).toBe('The sum of 2 and 3 is 5.');
  expect(await tools.call('get-sum', { a: 2 })).toMatchObject({ error: { code: 'invalid_arguments' } });
  expect(await tools.call('get-structured-content', { location: 'chicago' })).toMatchObject({
    value: { temperature: expect.any(Number) },
  });
  expect(await tools.call('get-tiny-image')).toMatchObject({
    attachments: [{ type: 'image', url: expect.stringMatching(/^data:image\/png;base64,iVBOR/) }],
  });
  expect((await tools.call('get-resource-links', { count: 1 })).text).toMatch(/\]\(demo:/);
  expect((await tools.call('get-resource-reference', { resourceType: 'Blob' })).text).toMatch(/Resource 1/);

  const variables = JSON.parse((await tools.call('get-env')).text);
  expect([variables.GIVEN, variables.JEST_WORKER_ID]).toEqual(['yes', undefined]);

  const progress = [];
  const onProgress = (message) => progress.push(message);
  await tools.call('trigger-long-running-operation', { duration: 0.3, steps: 3 }, { onProgress });
  expect(progress.slice(0, 2)).toEqual(['1 of 3', '2 of 3']);
});

test('gives an agent server-filesystem, with approval for its writes', async () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'toolwright-mcp-')));
  afterTest(() => rmSync(root, { recursive: true }));
  const path = join(root, 'note.txt');
  writeFileSync(path, 'old');
  const { tools, skipped } = await open(reference('filesystem', root), {
    prefix: 'fs',
    trustAnnotations: true,
    configure: ({ annotations }) => ({ needsApproval: !annotations?.readOnlyHint }),
  });
  expect(skipped).toEqual([]);
  expect([tools.get('fs_read_text_file').readOnly, tools.get('fs_write_file').readOnly]).toEqual([true, false]);

  const model = scriptedModel([
    { toolCalls: [{ name: 'fs_read_text_file', args: { path, head: null } }] },
    { toolCalls: [{ name: 'fs_read_text_file', args: { path: join(root, 'absent') } }] },
    { toolCalls: [{ name: 'fs_write_file', args: { path, content: 'new' } }] },
    'Done.',
  ]);
  const agent = new Agent({ name: 'Editor', model, tools });
  const paused = await agent.run('Edit my note.');
  expect(paused.messages.filter(({ role }) => role === 'tool').slice(0, 2)).toMatchObject([
    { content: 'old' },
    { isError: true, content: expect.stringMatching(/^Error: ENOENT/) },
  ]);
  expect(readFileSync(path, 'utf8')).toBe('old');
  await agent.resume(paused.state, { [paused.pending[0].id]: true });
  expect(readFileSync(path, 'utf8')).toBe('new');
});

describe('an odd server', () => {
  test('has every page read, its names made legal and its unusable tools reported', async () => {
    const warnings = [];
    const { tools, skipped } = await open(odd(), { onWarning: (warning) => warnings.push(warning.code) });
    const [dotted, plain, long, ...others] = namesOf(tools);
    expect([dotted, plain, long.length]).toEqual([expect.stringMatching(/^files_read_\w{8}$/), 'files_read', 64]);
    expect(others).toEqual(['die', 'unlock', 'misfit', 'bare']);
    expect((await tools.call(dotted)).text).toBe('ran files.read');
    expect(skipped).toEqual([
      { name: '', reason: 'It has no name.' },
      { name: 'list', reason: expect.stringMatching(/not "object"/) },
      { name: 'die', reason: 'An earlier tool has the same name.' },
      { name: 'linked', reason: expect.stringMatching(/points outside/) },
    ]);
    expect(warnings).toEqual(Array(4).fill('mcp_tool_skipped'));
    expect(tools.get('unlock')).toMatchObject({ readOnly: false, idempotent: false });
    expect(await tools.call('misfit')).toMatchObject({ ok: true, text: 'ran misfit' });
  });

  test("has a changed list ready for an agent's next turn, under the same guards", async () => {
    const { tools } = await open(odd(), { configure: ({ name }) => ({ enabled: name !== 'die' }) });
    const guarded = [];
    tools.guard(({ tool }) => guarded.push(tool.name) > 0);
    const model = scriptedModel([{ toolCalls: [{ name: 'unlock' }] }, { toolCalls: [{ name: 'unlocked' }] }, 'Done.']);
    await new Agent({ name: 'A', model, tools }).run('Go.');
    expect(model.requests.map((request) => namesOf(request.tools).includes('unlocked'))).toEqual([false, true, true]);
    expect(guarded).toEqual(['unlock', 'unlocked']);
    expect(tools.get('die')).toBeUndefined();
  });

  test('that dies leaves the call in doubt, and later ones not', async () => {
    const { tools, closed } = await open(odd());
    expect(await tools.call('die')).toMatchObject({
      error: { code: 'mcp_call_lost' },
      text: expect.stringMatching(/outcome is unknown/),
    });
    await closed;
    expect(await tools.call('bare')).toMatchObject({
      error: { code: 'mcp_unavailable' },
      text: expect.stringMatching(/did not run/),
    });
  });
});

test('uses a program that speaks only 2026-07-28', async () => {
  const { tools } = await open(node('src/mcp/fixtures/modern-server.js'));
  expect((await tools.call('hello')).text).toBe('Hello.');
});

test.each([
  [{ command: 'no-such-program' }, /"no-such-program".*ENOENT/],
  [node('-e', '0'), /closed.*stderr/],
  [odd('endless'), /does not end/],
  [{ url: 'not a url' }, /invalid URL/],
])('says why it cannot connect to %j', async (target, reason) => {
  const message = expect.stringMatching(reason);
  await expect(connectMcp(target)).rejects.toMatchObject({ code: 'mcp_connect_failed', message });
});

describe('over HTTP', () => {
  async function served(options = {}, headers?) {
    const { tools: registry, events } = sampleTools();
    const serving = await serveHttp(registry, options);
    afterTest(serving.close);
    return { ...(await open({ url: serving.url, headers })), registry, events, serving };
  }

  test('sends headers, reads results, and follows the list', async () => {
    const authenticate = ({ headers }) => headers.authorization === 'Bearer key' && { user: 'ada' };
    await expect(served({ authenticate })).rejects.toThrow(/401/);
    const { tools, registry } = await served({ authenticate }, { authorization: 'Bearer key' });
    expect((await tools.call('whoami')).text).toBe('ada');
    expect(await tools.call('rows', { count: 1 })).toMatchObject({ value: [{ id: 0 }] });
    expect((await tools.call('refuse')).text).toBe('Error: No such order.');
    registry.replace([define('fresh', () => 'New.')]);
    await until(() => tools.get('fresh'));
    expect(tools.size).toBe(1);
  });

  test('cancels a call on the server', async () => {
    const { tools, events } = await served();
    const controller = new AbortController();
    const result = await tools.call('hang', {}, { signal: controller.signal, onProgress: () => controller.abort() });
    expect(result).toMatchObject({ error: { code: 'cancelled' } });
    await until(() => events.includes('aborted'));
  });

  test('notices a server that goes away in the middle of a reply', async () => {
    const { tools, serving } = await served();
    expect(await tools.call('hang', {}, { onProgress: serving.close })).toMatchObject({
      error: { code: 'mcp_call_lost' },
    });
  });

  test('starts a new session when the server forgets its own, and ends it on closing', async () => {
    const sessions = new Map();
    let calls = 0;
    const http = createServer(async (request, response) => {
      const id = request.headers['mcp-session-id'];
      if (id) return sessions.get(id)?.handleRequest(request, response) ?? response.writeHead(404).end();
      const transport = new NodeStreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id) => void sessions.set(id, transport),
        onsessionclosed: (id) => void sessions.delete(id),
      });
      const server = new McpServer({ name: 'sessions', version: '1' });
      server.registerTool('count', {}, () => ({ content: [{ type: 'text', text: String(++calls) }] }));
      await server.connect(transport);
      await transport.handleRequest(request, response);
    });
    await once(http.listen(0, '127.0.0.1'), 'listening');
    afterTest(() => http.close().closeAllConnections());

    const { tools, close } = await open({ url: `http://127.0.0.1:${(http.address() as any).port}` });
    expect((await tools.call('count')).text).toBe('1');
    sessions.clear();
    const results = await Promise.all([tools.call('count'), tools.call('count')]);
    expect(results.map(({ text }) => text).sort()).toEqual(['2', '3']);
    expect(sessions.size).toBe(1);
    await close();
    expect(sessions.size).toBe(0);
  });
});

test.each([
  ['text alone', ['a', 'b'], undefined, 'a\nb'],
  ['data repeated as text', ['{ "n": 1 }'], { n: 1 }, { n: 1 }],
  ['text wrapped as data', ['a'], { content: 'a' }, 'a'],
  ['data alone', [], { n: 1 }, { n: 1 }],
  ['data that the text leaves out', ['Found.'], { n: 1 }, ['Found.', { n: 1 }]],
])('keeps all of %s, once', (_, texts, structuredContent, value) => {
  const content = texts.map((text) => ({ type: 'text' as const, text }));
  expect(toJson(valueOf({ content, structuredContent }))).toEqual(value);
});

test('gives any names legal ones that are distinct, and that later lists do not change', () => {
  const name = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.stringMatching(/^[a._]{1,3}$/),
    fc.stringMatching(/^a{62,66}$/),
  );
  const property = fc.property(fc.uniqueArray(name), fc.string(), (remote, prefix) => {
    const names = new LegalNames(prefix);
    const early = remote.slice(0, remote.length / 2);
    names.reserve(early);
    const before = early.map((name) => names.of(name));
    names.reserve(remote);
    const after = remote.map((name) => names.of(name));
    expect(after.slice(0, early.length)).toEqual(before);
    expect(new Set(after).size).toBe(remote.length);
    for (const name of after) expect(name).toMatch(/^[A-Za-z_][\w-]{0,63}$/);
  });
  fc.assert(property, { seed: 1 });
});

test("a server's instructions are guidance only if they are trusted", async () => {
  const { url, close } = await serveHttp(sampleTools().tools, { instructions: 'Be brief.' });
  afterTest(close);
  const told = async (options?) => instructionsFor((await open({ url }, options)).tools, new ToolContext());
  expect(await told()).toBe('');
  expect(await told({ trustInstructions: true, prefix: 'far' })).toMatch(/^About the tools far_.*:\nBe brief\.$/);
});

test('code is not given a result that a remote Toolwright server has cut', async () => {
  const remote = new ToolRegistry([
    define('long', () => 'x'.repeat(200), { maxResultLength: 100 }),
    define('page', (_args, ctx) => (ctx.markPartial('There are more.'), [1, 2])),
    define('whole', () => [1, 2]),
  ]);
  const { url, close } = await serveHttp(remote);
  afterTest(close);
  const { tools } = await open({ url });
  const outcomes = (options) => Promise.all(namesOf(tools).map((name) => tools.call(name, {}, options)));
  expect((await outcomes({ dataLimit: 1e6 })).map(({ error }) => error?.code)).toEqual([
    'partial_result',
    'partial_result',
    undefined,
  ]);
  expect((await outcomes({})).map(({ ok }) => ok)).toEqual([true, true, true]);
});
