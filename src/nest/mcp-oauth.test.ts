import { Client, StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';
import { Injectable } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { Test } from '@nestjs/testing';
import { listen } from '../core/listen.js';
import { ToolContext, tool } from '../index.js';
import { afterTest } from '../mcp/fixtures/clients.js';
import { authorisationServer } from './fixtures/authorisation-server.js';
import { PLATFORMS } from './fixtures/harness.js';
import { ToolwrightModule } from './index.js';

let issuer;
beforeAll(async () => void (issuer = await authorisationServer()));
afterAll(() => issuer.close());

@Injectable()
class Introspection {
  async verify(token) {
    const response = await fetch(`${issuer.url}/introspect`, { method: 'POST', body: new URLSearchParams({ token }) });
    return (await response.json()) as object;
  }
}

@Injectable()
class Desk {
  refunds = 0;

  @tool('Who asks.', { readOnly: true })
  whoAmI(ctx: ToolContext<any>) {
    return ctx.context.user.sub;
  }

  @tool('Refund.')
  refund() {
    return ++this.refunds;
  }
}

async function serve(platform, { providers = [], ...options }: any = {}) {
  const probe = await listen(async () => {}, { host: '127.0.0.1' });
  await probe.close();
  const origin = `http://127.0.0.1:${probe.port}`;
  const resource = `${origin}/api/mcp`;
  const oauth = {
    resource,
    authorizationServers: [issuer.url],
    verifier: Introspection,
    scopes: ['read'],
    toolScopes: ({ readOnly }) => (readOnly ? [] : ['write']),
    ...options,
  };
  const imports = [ToolwrightModule.forRoot(), ToolwrightModule.forMcp({ tools: [Desk], oauth })];
  const module = await Test.createTestingModule({ imports, providers: [Desk, ...providers] }).compile();
  const adapter = platform === 'fastify' ? new FastifyAdapter() : new ExpressAdapter();
  const app = module.createNestApplication(adapter, { forceCloseConnections: true }).setGlobalPrefix('api');
  afterTest(() => app.close());
  await app.listen(probe.port, '127.0.0.1');
  const post = (token, body: object = { method: 'tools/list' }) =>
    fetch(resource, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        ...(token && { authorization: `Bearer ${token}` }),
      },
      body: JSON.stringify(Array.isArray(body) ? body : { jsonrpc: '2.0', id: 1, ...body }),
    });
  return { app, resource, post, metadataUrl: `${origin}/.well-known/oauth-protected-resource/api/mcp` };
}

function browser() {
  const kept: any = {};
  const redirectUrl = `${issuer.url}/callback`;
  return {
    kept,
    redirectUrl,
    clientMetadata: { redirect_uris: [redirectUrl] },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (state) => void (kept.discovery = state),
    async redirectToAuthorization(url) {
      const { headers } = await fetch(url, { redirect: 'manual' });
      kept.code = new URL(headers.get('location')!).searchParams.get('code');
    },
  };
}

describe.each(PLATFORMS)('on %s', (platform) => {
  test('the official client finds the issuer, signs in, and asks for more when a tool needs it', async () => {
    const { app, resource } = await serve(platform);
    const authProvider = browser();
    const open = () => new StreamableHTTPClientTransport(new URL(resource), { authProvider });
    const first = open();
    await expect(new Client({ name: 'test', version: '1' }).connect(first)).rejects.toThrow(UnauthorizedError);
    await first.finishAuth(authProvider.kept.code);
    expect(authProvider.kept.tokens.scope).toBe('read');

    const [client, transport] = [new Client({ name: 'test', version: '1' }), open()];
    await client.connect(transport);
    afterTest(() => client.close());
    expect((await client.callTool({ name: 'whoAmI' })).content).toEqual([{ type: 'text', text: 'ada' }]);
    await expect(client.callTool({ name: 'refund' })).rejects.toThrow(UnauthorizedError);
    expect(app.get(Desk).refunds).toBe(0);
    await transport.finishAuth(authProvider.kept.code);
    await client.callTool({ name: 'refund' });
    expect(app.get(Desk).refunds).toBe(1);
  });

  test('a token must be genuine, current, meant for this server and wide enough', async () => {
    const { app, resource, post, metadataUrl } = await serve(platform);
    const answer = async (...request: [any, any?]) => {
      const { status, headers } = await post(...request);
      return [status, headers.get('www-authenticate')?.replace(`, resource_metadata="${metadataUrl}"`, '…')];
    };
    const token = (claims?) => issuer.issue({ aud: resource, scope: 'read', ...claims });
    expect(await answer(undefined)).toEqual([401, 'Bearer scope="read"…']);
    const unfit = [{ aud: `${resource}2` }, { aud: undefined }, { exp: 1 }, { nbf: 1e12 }, { active: false }];
    for (const bad of ['unknown', ...unfit.map(token)])
      expect(await answer(bad)).toEqual([401, 'Bearer error="invalid_token", scope="read"…']);
    expect(await answer(token({ scope: 'reader' }))).toEqual([403, 'Bearer error="insufficient_scope", scope="read"…']);
    const refund = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'refund' } };
    for (const body of [refund, [refund]])
      expect(await answer(token(), body)).toEqual([403, 'Bearer error="insufficient_scope", scope="read write"…']);
    expect(app.get(Desk).refunds).toBe(0);
    expect(await answer(token({ aud: ['other', resource], scope: undefined, scp: ['read'] }))).toEqual([
      200,
      undefined,
    ]);
  });

  test('a global guard hides neither the challenge nor the metadata', async () => {
    const providers = [{ provide: APP_GUARD, useValue: { canActivate: () => false } }];
    const { resource, post, metadataUrl } = await serve(platform, { providers });
    const { status, headers } = await post(undefined);
    expect([status, headers.get('www-authenticate')]).toEqual([401, expect.stringContaining(metadataUrl)]);
    expect((await post(issuer.issue({ aud: resource, scope: 'read' }))).status).toBe(403);
    expect(await (await fetch(metadataUrl)).json()).toMatchObject({ resource, authorization_servers: [issuer.url] });
  });
});

test.each([
  { resource: '/mcp' },
  { authorizationServers: [] },
  { scopes: ['read write'] },
  { toolScopes: () => ['"'] },
  { verifier: {} },
])('%p is refused at boot', (options) =>
  expect(serve('express', options)).rejects.toMatchObject({ code: 'invalid_option' }),
);
