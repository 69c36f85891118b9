import { Catch, Controller, Get, Injectable, Param } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { Agent, MemoryStore, ToolwrightError, extractTools, tool } from '../index.js';
import { PLATFORMS, boot, logged, obedientModel } from './fixtures/harness.js';

@Injectable()
class Till {
  @tool('Refund.', { needsApproval: true })
  refund() {
    return 'refunded';
  }
}

@Controller()
class Chat {
  private readonly agent = new Agent({ name: 'till', model: obedientModel(), tools: extractTools(new Till()) });
  private readonly conversation = new MemoryStore().conversation('ada');
  private paused;

  @Get('approve')
  async approve() {
    const { agent, conversation } = this;
    this.paused ??= await agent.run('refund {}', { conversation });
    return (await agent.resume(this.paused.state, { [this.paused.pending[0].id]: true }, { conversation })).output;
  }

  @Get('fail/:code')
  fail(@Param('code') code: string) {
    const respond = () => Promise.reject(new ToolwrightError(code, 'db-7 said sk-secret'));
    return new Agent({ name: 'till', model: { name: 'failing', provider: 'test', respond } }).run('hello');
  }
}

describe.each(PLATFORMS)('on %s', (platform) => {
  test('a second click on Approve is a conflict', async () => {
    const { url } = await boot({ controllers: [Chat] }, { platform });
    expect(await (await fetch(`${url}/approve`)).text()).toBe('refunded');
    const again = await fetch(`${url}/approve`);
    expect([again.status, await again.json()]).toMatchObject([409, { statusCode: 409, code: 'already_resumed' }]);
    expect(logged).toEqual([]);
  });

  test('each failure has its status, and only the log has its message', async () => {
    const { url } = await boot({ controllers: [Chat] }, { platform });
    const statuses = { input_blocked: 422, model_unauthorized: 502, model_timeout: 504, missing_api_key: 500 };
    for (const [code, status] of Object.entries(statuses)) {
      const response = await fetch(`${url}/fail/${code}`);
      expect([code, response.status]).toEqual([code, status]);
      expect(await response.text()).not.toMatch('db-7');
    }
    expect(logged.filter((line) => line.includes('db-7'))).toHaveLength(3);
  });

  test('a filter of the application’s own comes first', async () => {
    @Catch(ToolwrightError)
    class Teapot {
      catch(_, host) {
        host.switchToHttp().getResponse().status(418).send();
      }
    }
    const providers = [{ provide: APP_FILTER, useClass: Teapot }];
    const { url } = await boot({ controllers: [Chat], providers }, { platform });
    expect((await fetch(`${url}/fail/model_timeout`)).status).toBe(418);
  });
});
