import { once } from 'node:events';
import { Inject, Injectable, NotFoundException, Scope, UnauthorizedException, UseGuards } from '@nestjs/common';
import { REQUEST } from '@nestjs/core';
import { ToolContext, tool } from '../index.js';
import { CLIENTS, connect } from '../mcp/fixtures/clients.js';
import { ADA, BOB, PLATFORMS, Roles, RolesGuard, boot, deferred } from './fixtures/harness.js';
import { ToolwrightModule } from './index.js';

@Injectable({ scope: Scope.REQUEST })
class SignIn {
  canActivate(context: any) {
    const request = context.switchToHttp().getRequest();
    request.user = [ADA, BOB].find(({ id }) => request.headers.authorization === `Bearer ${id}`);
    context.switchToHttp().getResponse().header('x-checked', 'yes');
    if (!request.user) throw new UnauthorizedException();
    return true;
  }
}

@Injectable()
class Waiting {
  readonly started = deferred();
  cancelled = false;

  @tool('Wait until cancelled.')
  async wait(ctx: ToolContext) {
    this.started.resolve();
    await once(ctx.signal, 'abort');
    this.cancelled = true;
  }
}

@Injectable({ scope: Scope.REQUEST })
@UseGuards(RolesGuard)
class DeskTools {
  constructor(@Inject(REQUEST) private readonly request: any) {}

  @tool('Who asks.', { readOnly: true })
  whoAmI(ctx: ToolContext<any>) {
    return `${this.request.user.id} ${ctx.context.user.id}`;
  }

  @tool('Purge.')
  @Roles('admin')
  purge() {
    return 'purged';
  }

  @tool('Refund.', { needsApproval: true })
  refund() {
    return 'refunded';
  }

  @tool('Fail.')
  fail(known: boolean) {
    throw known ? new NotFoundException('No order 7.') : new Error('db-7 is down');
  }
}

const providers = [DeskTools, Waiting];
const metadata = { imports: [ToolwrightModule.forMcp({ tools: providers, guards: [SignIn] })], providers };
const clients: { close(): Promise<void> }[] = [];
afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));

describe.each(PLATFORMS)('on %s', (platform) => {
  describe.each(CLIENTS)('the %s client', (kind) => {
    async function signIn(url: string, user: string) {
      const connection = await connect(kind, `${url}/mcp`, { headers: { authorization: `Bearer ${user}` } });
      clients.push(connection.client);
      return connection;
    }

    test('calls tools as its own user, under their guards', async () => {
      const { url } = await boot(metadata, { platform });
      const [ada, bob] = await Promise.all([signIn(url, 'ada'), signIn(url, 'bob')]);
      expect(bob.tools.map(({ name }: any) => name)).toEqual(['whoAmI', 'purge', 'refund', 'fail', 'wait']);
      expect(await Promise.all([ada, bob, ada, bob].map(({ text }) => text('whoAmI')))).toEqual([
        'ada ada',
        'bob bob',
        'ada ada',
        'bob bob',
      ]);
      expect(await ada.text('purge')).toBe('purged');
      expect(await bob.text('purge')).toMatch('not allowed');
      expect(await ada.text('refund')).toMatch('approval');
      expect(await ada.text('fail', { known: true })).toBe('Error: No order 7.');
      expect(await ada.text('fail', { known: false })).toBe('Error: The tool failed with an internal error.');
    });

    test('has its call cancelled by shutdown', async () => {
      const { app, url } = await boot(metadata, { platform });
      const waiting = app.get(Waiting);
      void (await signIn(url, 'ada')).text('wait').catch(() => undefined);
      await waiting.started.promise;
      await app.close();
      expect(waiting.cancelled).toBe(true);
    });
  });

  test('the route’s guard and the Origin check come first, and the guard’s headers are sent', async () => {
    const { url } = await boot(metadata, { platform });
    const post = (headers: object) =>
      fetch(`${url}/mcp`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream', ...headers },
        body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }),
      });
    const authorization = 'Bearer ada';
    expect((await post({})).status).toBe(401);
    expect((await post({ authorization, origin: 'https://elsewhere.example' })).status).toBe(403);
    const admitted = await post({ authorization });
    expect([admitted.status, admitted.headers.get('x-checked')]).toEqual([200, 'yes']);
    expect(await admitted.text()).toMatch('whoAmI');
  });
});

test('an endpoint that nothing guards must say so, and must name its tools', async () => {
  const serve = (options: any) => boot({ imports: [ToolwrightModule.forMcp(options)], providers });
  await expect(serve({ tools: providers })).rejects.toMatchObject({ code: 'mcp_unauthenticated' });
  await expect(serve({ tools: [], unguarded: true })).rejects.toMatchObject({ code: 'no_tools' });
  await expect(serve({ tools: providers, unguarded: true })).resolves.toBeDefined();
});
