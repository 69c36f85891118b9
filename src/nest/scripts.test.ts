import { Controller, Get, Inject, Injectable, Query, Req, Scope, UseGuards } from '@nestjs/common';
import { APP_GUARD, APP_INTERCEPTOR, REQUEST } from '@nestjs/core';
import { withScripts } from 'toolwright/toolsets/code';
import { Agent, ToolRegistry, createFunctionTool, tool } from '../index.js';
import { ADA, BOB, Roles, RolesGuard, boot } from './fixtures/harness.js';
import { InjectAgent, ToolwrightModule, getToolContext } from './index.js';

const refunds: string[] = [];
beforeEach(() => void (refunds.length = 0));

@Injectable({ scope: Scope.REQUEST })
class Orders {
  private calls = 0;

  constructor(@Inject(REQUEST) private readonly request: any) {}

  @tool('Who is asking.', { readOnly: true })
  whoami(): { id: string; calls: number } {
    return { id: this.request.user.id, calls: ++this.calls };
  }

  @tool('Refund.')
  @Roles('admin')
  @UseGuards(RolesGuard)
  refund(): void {
    refunds.push(this.request.user.id);
  }

  @tool('Close the account.', { needsApproval: true })
  close(): string {
    return `closed by ${this.request.user.id}`;
  }
}

@Controller()
class Chat {
  constructor(@InjectAgent('a') private readonly agent: Agent) {}

  @Get('chat')
  async chat(@Query('user') user: string, @Query('code') code: string, @Req() request: any) {
    request.user = user === 'ada' ? ADA : BOB;
    return (await this.agent.run(script(code), { request })).output;
  }
}

const script = (code: string) => `run_javascript ${JSON.stringify({ code })}`;
const toolOf = (name: string) =>
  createFunctionTool(() => name, { name, description: 'Act.', schema: { type: 'object' } });
const start = (tools, providers = [], options = {}) =>
  boot(
    {
      imports: [ToolwrightModule.forFeature({ name: 'a', tools })],
      providers: [Orders, ...providers],
      controllers: [Chat],
    },
    options,
  );
const ask = async ({ service }, code: string) =>
  (await service.agent('a').run(script(code), { request: { user: ADA } })).output;

test("a script calls a provider's tools under their guards, in the scope of its own request", async () => {
  const { url } = await start(withScripts([Orders]), [], { platform: 'express' });
  const chat = async (user, code) => (await fetch(`${url}/chat?${new URLSearchParams({ user, code })}`)).text();
  const twice = 'await tools.whoami(); await tools.whoami()';
  expect(await Promise.all([chat('ada', twice), chat('bob', twice)])).toEqual([
    '{"id":"ada","calls":2}',
    '{"id":"bob","calls":2}',
  ]);
  expect(await chat('bob', 'await tools.refund()')).toMatch(/not allowed/);
  expect(await chat('ada', 'await tools.refund(); (await tools.whoami()).cals')).toMatch(/Did you mean "calls"/);
  await chat('ada', 'await tools.refund()');
  expect(refunds).toEqual(['ada']);
});

test('it reaches what it was given, by the same names and under global guards, and nothing else', async () => {
  const live = new ToolRegistry([toolOf('wipe')]);
  const guard = { canActivate: (context) => getToolContext(context)?.toolName !== 'wipe' };
  const tools = [...withScripts([{ toolset: Orders, prefix: 'shop' }, live]), toolOf('apart')];
  const app = await start(tools, [{ provide: APP_GUARD, useValue: guard }]);
  expect(await ask(app, '(await tools.shop_whoami()).id')).toBe('ada');
  expect(await ask(app, 'await tools.wipe()')).toMatch(/not allowed/);
  expect(await ask(app, 'await tools.apart()')).toMatch(/call it directly/);
  live.replace([toolOf('fresh')]);
  expect(await ask(app, 'await tools.fresh()')).toBe('fresh');
});

test('it pauses for an approval, under an interceptor too, and repeats no write', async () => {
  const interceptor = { provide: APP_INTERCEPTOR, useValue: { intercept: (_context, next) => next.handle() } };
  const agent = (await start(withScripts([Orders]), [interceptor])).service.agent('a');
  const paused: any = await agent.run(script('await tools.refund(); await tools.close()'), { request: { user: ADA } });
  const done = await agent.resume(paused.state, { [paused.pending[0].id]: true }, { request: { user: ADA } });
  expect([done.output, refunds]).toEqual(['closed by ada', ['ada']]);
});

test('the service takes the same list, and a class that no module provides stops the start', async () => {
  const { service } = await start([]);
  const options = service.callOptions({ user: BOB });
  const tools = service.tools(...withScripts([Orders]));
  expect((await tools.call('run_javascript', { code: '(await tools.whoami()).id' }, options)).text).toBe('bob');
  await expect(start(withScripts([class Stray extends Orders {}]))).rejects.toThrow(/Stray/);
});
