import { HttpAgent } from '@ag-ui/client';
import { getRequestListener } from '@hono/node-server';
import { All, Controller, Inject, Injectable, Req, Res, UseGuards } from '@nestjs/common';
import express from 'express';
import { Hono } from 'hono';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { MemoryStore, tool } from 'toolwright';
import { ToolwrightModule, getAgentToken } from 'toolwright/nest';
import { scriptedModel } from 'toolwright/testing';
import { chatHandler } from 'toolwright/web';
import { PLATFORMS, Roles, RolesGuard, boot } from '../nest/fixtures/harness.js';
import { obey, serve } from './fixtures/desk.js';
import { openPage, post, shown, textOf, until, userMessage } from './fixtures/page.js';

const servers = [];
afterEach(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

async function listen(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  servers.push(server);
  await once(server, 'listening');
  return { fetch, api: `http://127.0.0.1:${server.address().port}/api/chat` };
}

const MOUNTS = {
  Node: (chat) => chat,
  Hono: (chat) => getRequestListener(new Hono().mount('/api/chat', chat).fetch, { overrideGlobalObjects: false }),
  Express: (chat) => express().use('/api/chat', chat),
  'Express after its JSON parser': (chat) => express().use(express.json()).use('/api/chat', chat),
  'Express after its raw parser': (chat) =>
    express()
      .use(express.raw({ type: '*/*' }))
      .use('/api/chat', chat),
};

describe.each(Object.keys(MOUNTS))('%s', (name) => {
  test('serves an approval through a reload, and cancels a run whose connection drops', async () => {
    const server = serve();
    const site = await listen(MOUNTS[name](server.handler));
    await (await openPage(site)).say('use refund');
    const page = await openPage(site);
    await page.approve('refund');
    const sent = page.say('use slow email');
    await until(() => page.part('slow'));
    await Promise.all([page.stop(), sent]);
    await page.say('Hello');
    expect([shown(page).at(-1), server.ran, server.errors]).toEqual(['Re: Hello', ['refund 10', 'slow'], []]);
  });

  test('refuses a large body that has no length, and a post from another site', async () => {
    const site = await listen(MOUNTS[name](serve({ maxMessageBytes: 1000 }).handler));
    const body = new Blob([JSON.stringify({ id: 'c1', messages: [userMessage('m1', 'x'.repeat(90_000))] })]).stream();
    expect((await post(site, [], { body, duplex: 'half' })).status).toBe(413);
    const from = (origin) => post(site, [userMessage('m1', 'Hello')], { headers: { origin } });
    expect((await from('https://other.test')).status).toBe(403);
    expect(await textOf(from(new URL(site.api).origin))).toMatch('"finish"');
  });
});

test("AG-UI's own client gets an interrupt, and resolves it", async () => {
  const server = serve({ protocol: 'ag-ui' });
  const { api } = await listen(server.handler);
  const client = new HttpAgent({ url: api, threadId: 'c1', headers: { 'x-user': 'ada' } });
  client.addMessage({ id: 'm1', role: 'user', content: 'use lookup refund' });
  await client.runAgent();
  const [{ id }] = client.pendingInterrupts;
  await client.runAgent({ resume: [{ interruptId: id, status: 'resolved', payload: { approved: true } }] });
  expect([client.messages.at(-1).content, server.ran]).toEqual(['Done.', ['lookup', 'refund 10']]);
});

@Injectable()
class Accounts {
  @tool('Closes an account')
  @UseGuards(RolesGuard)
  @Roles('admin')
  close(): string {
    return 'Closed.';
  }
}

class SignIn {
  canActivate(context) {
    const request = context.switchToHttp().getRequest();
    const id = request.headers['x-user'];
    return !!(request.user = { id, role: id === 'ada' ? 'admin' : 'agent' });
  }
}

@Controller('api')
@UseGuards(SignIn)
class ChatController {
  private readonly chat;

  constructor(@Inject(getAgentToken('desk')) agent) {
    this.chat = chatHandler(agent, { store: new MemoryStore(), caller: (_, { user }) => ({ id: user?.id }) });
  }

  @All(['chat', 'chat/:id/:action'])
  serve(@Req() request, @Res() response) {
    return this.chat(request, response);
  }
}

test.each(PLATFORMS)(
  "Nest on %s gives its user to the caller and to a tool's guard, and keeps its headers",
  async (platform) => {
    const imports = [ToolwrightModule.forFeature({ name: 'desk', model: scriptedModel(obey), tools: [Accounts] })];
    const metadata = { imports, controllers: [ChatController], providers: [Accounts] };
    const { url } = await boot(metadata, { platform, configure: (app) => app.enableCors() });
    const site = { fetch, api: `${url}/api/chat` };
    for (const [user, state] of [
      ['ada', 'output-available'],
      ['bob', 'output-error'],
    ]) {
      await (await openPage(site, { user })).say('use close');
      expect(shown(await openPage(site, { user }))).toEqual(['use close', `close: ${state}`, 'Done.']);
    }
    const response = await fetch(`${site.api}/c1/messages`);
    expect([response.status, response.headers.get('access-control-allow-origin')]).toEqual([401, '*']);
  },
);

test.each(PLATFORMS)("Nest on %s takes a chat past its parser's limit through app.use", async (platform) => {
  const imports = [ToolwrightModule.forFeature({ name: 'desk', model: scriptedModel(obey), tools: [Accounts] })];
  const caller = (_, request) => ({ id: (request.user = { id: 'ada', role: 'admin' }).id });
  const configure = (app) =>
    app.use('/api/chat', chatHandler(app.get(getAgentToken('desk')), { store: new MemoryStore(), caller }));
  const { url } = await boot({ imports, providers: [Accounts] }, { platform, configure });
  const page = await openPage({ fetch, api: `${url}/api/chat` });
  await page.say(`Hello ${'there '.repeat(200_000)}`);
  await page.say('use close');
  expect([shown(page).slice(-2), page.error]).toEqual([['close: output-available', 'Done.'], undefined]);
});
