import { Inject, Injectable, Scope, UseGuards } from '@nestjs/common';
import { REQUEST } from '@nestjs/core';
import { ToolContext, instructionsFor, tool, toolset } from '../index.js';
import { afterTest, connect } from '../mcp/fixtures/clients.js';
import { scriptedModel } from '../testing/index.js';
import { ADA, BOB, Roles, RolesGuard, boot } from './fixtures/harness.js';
import { ToolwrightModule } from './index.js';

@Injectable()
@toolset({ instructions: (self: Payroll) => `Tables: ${self.tables}.`, prefix: 'pay' })
@UseGuards(RolesGuard)
@Roles('admin')
class Payroll {
  readonly tables = 'salaries';

  @tool('Query.')
  query() {}
}

@toolset({ instructions: (self: Desk) => `You serve ${self.request.user.id}.` })
@Injectable({ scope: Scope.REQUEST })
class Desk {
  constructor(@Inject(REQUEST) readonly request: any) {}

  @tool('Help.')
  help() {}
}

const providers = [Payroll, Desk];
const FOR_ADA = 'About the tool pay_query:\nTables: salaries.\n\nAbout the tool help:\nYou serve ada.';
const FOR_BOB = 'About the tool help:\nYou serve bob.';

test("guidance comes from the caller's own instance, and only past the guards", async () => {
  const { service } = await boot({ providers });
  const told = (request?) => instructionsFor(service.tools(...providers), new ToolContext(), { request });
  expect(await Promise.all([told({ user: ADA }), told({ user: BOB }), told()])).toEqual([FOR_ADA, FOR_BOB, '']);
});

test('an MCP client is told the guidance of its own user', async () => {
  const signIn = {
    canActivate(context: any) {
      const request = context.switchToHttp().getRequest();
      return !!(request.user = [ADA, BOB].find(({ id }) => request.headers.authorization === id));
    },
  };
  const imports = [ToolwrightModule.forMcp({ tools: providers, guards: [signIn] })];
  const { url } = await boot({ imports, providers }, { platform: 'express' });
  const told = async (authorization: string) => {
    const { client } = await connect('2.x', `${url}/mcp`, { headers: { authorization } });
    afterTest(() => client.close());
    return client.getInstructions();
  };
  expect(await Promise.all([told('ada'), told('bob')])).toEqual([FOR_ADA, FOR_BOB]);
});

test('an agent is told the guidance of the user whom it runs for', async () => {
  const model = scriptedModel(({ instructions }) => instructions ?? '');
  const imports = [ToolwrightModule.forFeature({ name: 'Clerk', model, tools: providers })];
  const { service } = await boot({ imports, providers });
  const told = async (user) => (await service.agent('Clerk').run('Hi', { request: { user } })).output;
  expect(await Promise.all([told(ADA), told(BOB)])).toEqual([FOR_ADA, FOR_BOB]);
});
