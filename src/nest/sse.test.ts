import { once } from 'node:events';
import { setImmediate as tick } from 'node:timers/promises';
import { Controller, Injectable, Query, Req, Sse } from '@nestjs/common';
import { createParser } from 'eventsource-parser';
import { Agent, ToolContext, tool } from '../index.js';
import { scriptedModel } from '../testing/index.js';
import { PLATFORMS, boot, deferred, logged, obedientModel } from './fixtures/harness.js';
import { InjectAgent, ToolwrightModule, toSse } from './index.js';

@Injectable()
class Work {
  readonly started = deferred();
  readonly cancelled = deferred();
  readonly steps: string[] = [];

  @tool('Look up.')
  lookUp(key: string, ctx: ToolContext) {
    ctx.progress('Looking');
    return `secret value of ${key}`;
  }

  @tool('Break.')
  crash() {
    throw new Error('secret fault');
  }

  @tool('Pay.', { needsApproval: true })
  pay(cents: number) {
    return cents;
  }

  @tool('Wait until cancelled.')
  async wait(ctx: ToolContext) {
    this.started.resolve();
    await once(ctx.signal, 'abort');
    this.cancelled.resolve();
    for (let turn = 0; turn < 5; turn++) await tick();
    this.steps.push('tidied');
  }

  @tool('Never finish.')
  hang() {
    this.started.resolve();
    return new Promise(() => undefined);
  }

  beforeApplicationShutdown() {
    this.steps.push('closed');
  }
}

@Controller()
class Chat {
  constructor(@InjectAgent('a') private readonly agent: Agent) {}

  @Sse('chat')
  chat(@Query('q') q: string, @Req() request: object) {
    return toSse(this.agent.stream(q, { request }));
  }

  @Sse('stored')
  stored(@Query('q') q: string) {
    return toSse(this.agent.stream(q), { done: async ({ state }) => ({ turns: state.iteration }) });
  }
}

const metadata = {
  imports: [ToolwrightModule.forFeature({ name: 'a', tools: [Work] })],
  providers: [Work],
  controllers: [Chat],
};

function parse(text: string) {
  const events: any[] = [];
  createParser({ onEvent: ({ event, data }) => events.push({ event, ...JSON.parse(data) }) }).feed(text);
  return events;
}
const read = async (url: string) => (await fetch(url)).text();

describe.each(PLATFORMS)('on %s', (platform) => {
  const start = (model: any = obedientModel()) =>
    boot(metadata, { platform, root: ToolwrightModule.forRoot({ model }) });

  test('the client follows the run, and sees no arguments, values or errors', async () => {
    const toolCalls = [
      { id: 'c1', name: 'lookUp', args: { key: 'secret key' } },
      { id: 'c2', name: 'crash' },
    ];
    const { url } = await start(scriptedModel([{ toolCalls }, 'All\ndone']));
    const text = await read(`${url}/chat?q=Hi`);
    expect(text).not.toMatch('secret');
    expect(parse(text)).toEqual([
      { event: 'tool_call', callId: 'c1', name: 'lookUp' },
      { event: 'tool_progress', callId: 'c1', name: 'lookUp', message: 'Looking' },
      { event: 'tool_result', callId: 'c1', name: 'lookUp', ok: true },
      { event: 'tool_call', callId: 'c2', name: 'crash' },
      { event: 'tool_result', callId: 'c2', name: 'crash', ok: false },
      { event: 'text', text: 'All' },
      { event: 'text', text: '\ndone' },
      { event: 'done', status: 'completed', output: 'All\ndone', pending: [] },
    ]);
  });

  test('a pause shows what waits for approval, or what the application chooses', async () => {
    const { url } = await start();
    const pending = [
      {
        id: expect.any(String),
        kind: 'approval',
        callId: expect.any(String),
        name: 'pay',
        arguments: { cents: 5 },
        agentName: 'a',
      },
    ];
    expect(parse(await read(`${url}/chat?q=pay {"cents":5}`)).at(-1)).toEqual({
      event: 'done',
      status: 'paused',
      pending,
    });
    expect(parse(await read(`${url}/stored?q=pay {"cents":5}`)).at(-1)).toEqual({ event: 'done', turns: 1 });
  });

  test('a failed run is logged, and the client told only that it failed', async () => {
    const { url } = await start(scriptedModel([new Error('secret provider fault')]));
    expect(parse(await read(`${url}/chat?q=Hi`))).toEqual([
      { event: 'error', code: 'run_failed', message: 'The run ended without an answer.' },
    ]);
    expect(logged.join()).toMatch('secret provider fault');
  });

  test('a closed connection cancels the tool, and the model is not asked again', async () => {
    const model = obedientModel();
    const { app, url } = await start(model);
    const connection = new AbortController();
    await fetch(`${url}/chat?q=wait`, { signal: connection.signal });
    await app.get(Work).started.promise;
    connection.abort();
    await app.get(Work).cancelled.promise;
    await app.close();
    expect([model.requests.length, logged]).toEqual([1, []]);
  });

  test('an EventSource that reconnects does not repeat the run', async () => {
    const model = obedientModel();
    const { url } = await start(model);
    const response = await fetch(`${url}/chat?q=crash`, { headers: { 'last-event-id': '3' } });
    expect([response.status, model.requests.length]).toEqual([204, 0]);
  });

  test('shutdown ends an open stream, and lets its tool tidy up first', async () => {
    const { app, url } = await start();
    const work = app.get(Work);
    const text = read(`${url}/chat?q=wait`);
    await work.started.promise;
    await app.close();
    expect(work.steps).toEqual(['tidied', 'closed']);
    expect(parse(await text).at(-1)).toMatchObject({ event: 'error', code: 'aborted' });
  });
});

test('shutdown cancels a plain run, gives up on a tool that hangs, and starts no further run', async () => {
  const model = obedientModel();
  const { app, service } = await boot(metadata, { root: ToolwrightModule.forRoot({ model, shutdownTimeoutMs: 5 }) });
  const agent = service.agent('a');
  const run = agent.run('hang').catch((error) => error);
  await app.get(Work).started.promise;
  await app.close();
  expect(await run).toMatchObject({ code: 'aborted' });
  expect(logged).toEqual(['Tools were still working after 5 ms.']);
  await expect(agent.run('crash')).rejects.toMatchObject({ code: 'aborted' });
  expect(model.requests).toHaveLength(1);
});

test('a run’s own signal still cancels it', async () => {
  const { app, service } = await boot(metadata);
  const controller = new AbortController();
  const run = service.agent('a').run('wait', { signal: controller.signal });
  await app.get(Work).started.promise;
  controller.abort();
  await expect(run).rejects.toMatchObject({ code: 'aborted' });
});
