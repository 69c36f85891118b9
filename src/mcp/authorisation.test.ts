import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import {
  ClientCredentialsProvider,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
import { McpServer } from '@modelcontextprotocol/server';
import { connectMcp } from 'toolwright/mcp';
import { afterTest } from './fixtures/clients.js';

/** A server with sessions, which is its own OAuth server. */
async function protectedServer() {
  const state = { url: '', token: 'first', issues: true, scoped: true, calls: 0, sessions: new Map() };
  const http = createServer(async (request, response) => {
    const json = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const { origin } = new URL(state.url);
    if (request.url.includes('oauth-protected-resource')) {
      return json(200, { resource: state.url, authorization_servers: [origin] });
    }
    if (request.url.includes('oauth-authorization-server')) {
      const endpoints = { authorization_endpoint: `${origin}/authorize`, token_endpoint: `${origin}/token` };
      return json(200, { issuer: origin, ...endpoints, response_types_supported: ['code'] });
    }
    if (request.url === '/token') {
      if (!state.issues) return json(400, { error: 'access_denied' });
      return json(200, { access_token: state.token, token_type: 'Bearer' });
    }
    if (request.headers.authorization !== `Bearer ${state.token}`) return response.writeHead(401).end();
    if (!state.scoped) {
      return response.writeHead(403, { 'www-authenticate': 'Bearer error="insufficient_scope", scope="write"' }).end();
    }
    const id = request.headers['mcp-session-id'];
    if (id) return state.sessions.get(id)?.handleRequest(request, response) ?? response.writeHead(404).end();
    const transport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void state.sessions.set(id, transport),
    });
    const server = new McpServer({ name: 'protected', version: '1' });
    server.registerTool('count', {}, () => ({ content: [{ type: 'text', text: String(++state.calls) }] }));
    server.registerTool('hang', {}, async ({ mcpReq }) => {
      const params = { progressToken: mcpReq._meta.progressToken, progress: 1 };
      await mcpReq.notify({ method: 'notifications/progress', params });
      return new Promise<never>(() => undefined);
    });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  afterTest(() => http.close().closeAllConnections());
  state.url = `http://127.0.0.1:${(http.address() as any).port}/mcp`;
  return { state, drop: () => http.closeAllConnections() };
}

const didNotRun = { error: { code: 'mcp_unavailable' }, text: expect.stringMatching(/did not run/) };
const oauth = (url) =>
  new ClientCredentialsProvider({ clientId: 'app', clientSecret: 'hush', expectedIssuer: new URL(url).origin });

describe.each(['url', 'transport'])('through { %s }', (way) => {
  async function open(provider: any = oauth) {
    const { state, drop } = await protectedServer();
    const { url } = state;
    const authProvider = provider(url);
    const { tools, close } = await connectMcp(
      way === 'url'
        ? { url, authProvider }
        : { transport: new StreamableHTTPClientTransport(new URL(url), { authProvider }) },
    );
    afterTest(close);
    return { tools, state, drop };
  }

  test('each restart costs one new session, and no call', async () => {
    const { tools, state } = await open();
    for (const token of ['second', 'third']) {
      Object.assign(state, { token, calls: 0, sessions: new Map() });
      const results = await Promise.all([1, 2, 3].map(() => tools.call('count')));
      expect(results.map(({ text }) => text).sort()).toEqual(['1', '2', '3']);
      expect(state.sessions.size).toBe(1);
    }
  });

  test('a dropped stream ends its call, and the next one works', async () => {
    const { tools, drop } = await open();
    expect(await tools.call('hang', {}, { onProgress: drop })).toMatchObject({ error: { code: 'mcp_call_lost' } });
    expect((await tools.call('count')).text).toBe('1');
  });

  test.each([
    ['a token that cannot be renewed', oauth, { token: 'second', issues: false }],
    ['a revoked token', () => ({ token: async () => 'first' }), { token: 'second' }],
    ['a token refused twice', () => ({ token: async () => 'first', onUnauthorized: async () => {} }), { token: 'x' }],
    ['too narrow a scope', () => ({ token: async () => 'first' }), { scoped: false }],
  ])('with %s the call did not run, and works once that is mended', async (_, provider, change) => {
    const { tools, state } = await open(provider);
    Object.assign(state, change);
    expect(await tools.call('count')).toMatchObject(didNotRun);
    Object.assign(state, { token: 'first', scoped: true });
    expect((await tools.call('count')).text).toBe('1');
  });
});

test.each(['token', 'onUnauthorized'])("when an authProvider's %s fails, the call did not run", async (step) => {
  const { state } = await protectedServer();
  const authProvider = { token: async () => 'first', onUnauthorized: async () => {} };
  const { tools, close } = await connectMcp({ url: state.url, authProvider });
  afterTest(close);
  state.token = 'second';
  authProvider[step] = () => Promise.reject(new Error('The vault is locked.'));
  expect(await tools.call('count')).toMatchObject(didNotRun);
});

test('a user who must sign in is sent there, and connecting fails as unauthorized', async () => {
  const { state } = await protectedServer();
  const visited = [];
  const authProvider = {
    redirectUrl: `${state.url}/back`,
    clientMetadata: { redirect_uris: [] },
    clientInformation: () => ({ client_id: 'app', issuer: new URL(state.url).origin }),
    tokens: () => undefined,
    saveCodeVerifier: () => undefined,
    redirectToAuthorization: ({ pathname }) => void visited.push(pathname),
  };
  await expect(connectMcp({ url: state.url, authProvider })).rejects.toMatchObject({
    cause: expect.any(UnauthorizedError),
  });
  expect(visited).toEqual(['/authorize']);
});
