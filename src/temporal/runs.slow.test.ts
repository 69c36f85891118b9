import { Module, Injectable, UseGuards } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-node';
import { trace as otel, context as otelContext } from '@opentelemetry/api';
import { temporal } from '@temporalio/proto';
import { createServer } from 'node:http';
import { Agent, MaxIterationsError, RunError, ToolRegistry, ToolwrightError, extractTools } from 'toolwright';
import { openaiModel, registerSecret, tool, trace } from 'toolwright';
import { ToolwrightModule, ToolwrightService } from 'toolwright/nest';
import { calls, collect, expectWholeHistory, failureOf, resultsIn, toolOf } from '../agent/fixtures/harness.js';
import { agentOf, pendingOf, until, useCluster } from './fixtures/cluster.js';

const cluster = useCluster();
const { deploy } = cluster;
const untilAborted = (_args, { signal }) => new Promise((resolve) => signal.addEventListener('abort', resolve));
const storedBytes = async (run) =>
  Buffer.concat((await cluster.historiesOf(run)).map((it) => temporal.api.history.v1.History.encode(it).finish()));

test('starts one run for one id, also after it has ended', async () => {
  let paid = 0;
  const { start, runs } = await deploy(agentOf([calls('pay'), 'Paid.'], [toolOf('pay', () => (paid += 1))]));
  const twins = await Promise.all([start('Go.', { id: 'once' }), start('Go.', { id: 'once' })]);
  await Promise.all(twins.map((run) => run.result()));
  await start('Again.', { id: 'once' });
  expect([(await runs.get('once').result()).messages[0].content, paid]).toEqual(['Go.', 1]);
});

test('names an agent or a run that does not exist', async () => {
  const { runs } = await deploy(agentOf(['Hi.']));
  await expect((await runs.start('Mian', 'Go.')).result()).rejects.toMatchObject({
    code: 'unknown_agent',
    message: expect.stringContaining('"Main"'),
  });
  const none = runs.get('none');
  for (const use of [
    () => none.result(),
    () => none.pending(),
    () => none.approve('a'),
    () => none.cancel(),
    () => none.events().next(),
  ]) {
    await expect(use()).rejects.toMatchObject({ code: 'unknown_run' });
  }
});

describe('approval', () => {
  const payer = (paid, options = {}) => toolOf('pay', ({ n }) => paid.push(n), { needsApproval: true, ...options });

  test('takes each decision once, in any order, and after the worker was replaced', async () => {
    const paid = [];
    const turn = calls(['pay', { n: 1 }, 'a'], ['pay', { n: 2 }, 'b'], ['pay', { n: 3 }, 'c']);
    const { start, replaceWorker } = await deploy(agentOf([turn, 'Done.'], [payer(paid)]));
    const run = await start();
    const [a, b, c] = await pendingOf(run);

    await replaceWorker();
    await run.approve(c.id);
    await expect(run.refuse(c.id)).rejects.toMatchObject({
      code: 'not_pending',
      message: expect.stringContaining('decided already'),
    });
    await expect(run.decide({ [a.id]: true, z: true })).rejects.toMatchObject({ code: 'not_pending' });
    await expect(run.decide({ [a.id]: { result: 1 } })).rejects.toMatchObject({ code: 'invalid_decision' });
    await run.refuse(b.id, 'Too much.');
    expect([paid, await run.pending()]).toEqual([
      [],
      [{ id: a.id, kind: 'approval', callId: 'a', name: 'pay', arguments: { n: 1 }, agentName: 'Main' }],
    ]);
    await run.approve(a.id);

    expect(resultsIn(await run.result())[1]).toContain('Too much.');
    expect(paid).toEqual([1, 3]);
    await expect(run.approve(a.id)).rejects.toMatchObject({ code: 'not_pending' });
    expect((await collect(run.events())).map(({ type }) => type)).not.toContain('paused');
  });

  test('does not let an old approval cover a call whose arguments have changed', async () => {
    const paid = [];
    const version = (n) =>
      agentOf(
        [calls(['pay', {}, 'a']), 'Done.'],
        [{ ...payer(paid), bind: () => ({ value: { args: { n }, parameters: [] } }), execute: () => paid.push(n) }],
      );
    const { start, replaceWorker } = await deploy(version(1));
    const run = await start();
    const [{ id }] = await pendingOf(run);
    await replaceWorker({ agents: [version(1000)] });
    await run.approve(id);

    const [again] = await pendingOf(run);
    await expect(run.approve(id)).rejects.toMatchObject({ code: 'not_pending' });
    expect([again.arguments, paid]).toEqual([{ n: 1000 }, []]);
    await run.approve(again.id);
    await run.result();
    expect(paid).toEqual([1000]);
  });

  test('keeps a decision on a call inside a tool until its turn', async () => {
    const paid = [];
    const clerk = agentOf([calls(['pay', { n: 1 }], ['pay', { n: 2 }]), 'Done.'], [payer(paid)], { name: 'Clerk' });
    const settle = toolOf('settle', (_args, parent) => clerk.run('Go.', { parent }).then(() => 1), { resumable: true });
    const run = await (await deploy(agentOf([calls('settle'), 'Done.'], [settle]))).start();
    const [first, second] = await pendingOf(run);
    await run.approve(second.id);
    await run.approve(first.id);
    await run.result();
    expect(paid).toEqual([1, 2]);
  });
});

describe('cancelling', () => {
  test('aborts a call under way, also in a nested agent, and keeps the history whole', async () => {
    let started = false;
    const slow = toolOf('slow', (args, ctx) => ((started = true), untilAborted(args, ctx)));
    const inner = agentOf([calls('slow')], [slow], { name: 'Inner' });
    const run = await (
      await deploy(agentOf([calls(['inner', { input: 'Go.' }], 'slow')], [inner.asTool(), slow]))
    ).start();
    await until(() => started);
    await run.cancel();

    const error = await failureOf(run.result());
    expect([error.name, error instanceof RunError]).toEqual(['AbortError', true]);
    expect(resultsIn(error)).toEqual([
      expect.stringContaining('may have taken effect'),
      expect.stringContaining('did not run'),
    ]);
    expectWholeHistory(error.messages);
    await run.cancel();
  });

  test('ends a run that waits for approval', async () => {
    const run = await (
      await deploy(agentOf([calls('pay')], [toolOf('pay', () => 1, { needsApproval: true })]))
    ).start();
    await pendingOf(run);
    await run.cancel();
    expect(resultsIn(await failureOf(run.result()))).toEqual([expect.stringContaining('not approved')]);
    expect(await run.pending()).toEqual([]);
  });
});

test('keeps to maxIterations, maxDepth and time budgets', async () => {
  const endless = await deploy(agentOf(() => calls('look'), [toolOf('look', () => 1)], { maxIterations: 2 }));
  const error = await failureOf((await endless.start()).result());
  expect([error instanceof MaxIterationsError, error.messages.length]).toEqual([true, 5]);

  const wait = toolOf('wait', untilAborted);
  const late = await deploy(agentOf([calls('wait')], [wait], { budget: { timeMs: 1500 } }));
  await expect((await late.start()).result()).rejects.toMatchObject({ code: 'time_budget_exceeded' });

  const ask = (name) => calls([name, { input: 'Go.' }]);
  const last = ({ messages }) => messages.at(-1).content;
  const deep = agentOf([ask('deepest'), last], [agentOf(['Hi.'], [], { name: 'Deepest' }).asTool()], { name: 'Deep' });
  const slow = agentOf([calls('wait')], [wait], { name: 'Slow' });
  const outer = await deploy(
    agentOf([ask('deep'), ask('slow'), 'Done.'], [deep.asTool(), slow.asTool({ timeoutMs: 1000 })], { maxDepth: 1 }),
  );
  expect(resultsIn(await (await outer.start()).result())).toEqual([
    expect.stringContaining('too deep'),
    expect.stringContaining('timeoutMs'),
  ]);
});

test("takes a tenant's model and budget from runOptions, and prices the agents inside it", async () => {
  const usage = { inputTokens: 1_000_000 };
  const inner = agentOf(() => ({ ...calls('look'), usage }), [toolOf('look', () => 1)], { name: 'Inner' });
  const heard = [];
  const prices = { tenant: { input: 1, output: 0 }, [inner.model.name]: { input: 2, output: 0 } };
  const agent = agentOf(['From the default.'], [inner.asTool()], { prices, onUsage: (step) => heard.push(step) });
  const model = { ...agentOf([{ ...calls(['inner', { input: 'Go.' }]), usage }]).model, name: 'tenant' };
  const { start } = await deploy(agent, { runOptions: (cost) => ({ model, budget: { cost } }) });
  const error = await failureOf((await start('Go.', { context: 4 })).result());
  expect([error.code, error.usage.cost]).toEqual(['cost_budget_exceeded', 5]);
  expect(heard.map(({ agentName, cost }) => `${agentName} ${cost}`)).toEqual(['Main 1', 'Inner 2', 'Inner 2']);
  expect(error.usage.steps).toEqual(heard);
});

test('compacts a long run, and reads what was left out on another worker', async () => {
  const read = toolOf('read', ({ n }) => `File ${n}. ${'text '.repeat(1000)} The key is ${n * 111}.`, {
    readOnly: true,
  });
  const turnOf = ({ messages }) =>
    Number(/\d+/.exec(messages.findLast(({ name }) => name === 'read')?.content ?? '0')[0]);
  const reply = (_index, request) => {
    const { name, content } = request.messages.at(-1);
    if (name === 'read_history') return content;
    if (name === 'pay') return calls(['read_history', { search: 'key is 222' }]);
    return turnOf(request) < 12 ? calls(['read', { n: turnOf(request) + 1 }]) : calls('pay');
  };
  const tools = [read, toolOf('pay', () => 'Paid.', { needsApproval: true })];
  const agent = agentOf(reply, tools, { maxIterations: 20, compaction: { contextWindow: 8000 } });
  const { start, replaceWorker } = await deploy(agent);
  const run = await start();
  const [{ id }] = await pendingOf(run);
  await replaceWorker();
  await run.approve(id);
  expect((await run.result()).output).toContain('The key is 222.');
  expect(JSON.stringify(agent.model.requests.at(-2).messages)).not.toContain('key is 222');
});

test('streams text and progress while a step is under way, also through a payload codec', async () => {
  const seen = [];
  const model = {
    name: 'slow',
    provider: 'test',
    async respond({ onText, messages }) {
      if (messages.length === 1)
        return {
          message: { role: 'assistant', content: '', toolCalls: [{ id: 'a', name: 'work', arguments: '{}' }] },
          finishReason: 'tool_calls',
        };
      onText('First half, ');
      await until(() => seen.includes('First half, '));
      onText('second half.');
      return { message: { role: 'assistant', content: 'First half, second half.' }, finishReason: 'stop' };
    },
  };
  const work = toolOf('work', (_args, ctx) => (ctx.progress('Working.'), until(() => seen.includes('Working.'))));
  const flip = async (payloads) => payloads.map((it) => ({ ...it, data: it.data?.map((byte) => ~byte) }));
  const dataConverter = { payloadCodecs: [{ encode: flip, decode: flip }] };
  const run = await (
    await deploy(new Agent({ name: 'Main', model, tools: [work] }), { dataConverter })
  ).start('Go.', { stream: true });
  for await (const event of run.events())
    if (/^(text|tool_progress)$/.test(event.type)) seen.push(event.text ?? event.message);
  expect([seen[0], seen[1], seen.slice(2).join('')]).toEqual(['Working.', 'First half, ', 'second half.']);
  expect((await storedBytes(run)).includes('First half')).toBe(false);
});

test('sends a toolset to its own task queue', async () => {
  class Images {
    constructor(private readonly place) {}
    @tool('Draw.', { schema: { type: 'object', properties: {} } })
    draw() {
      return this.place;
    }
  }
  const on = (place) => {
    const files = new ToolRegistry([toolOf('read', () => place)]);
    const tools = [extractTools(new Images(place)), files.prefix('fs'), toolOf('here', () => place)];
    const agent = agentOf([calls('draw', files.prefix('fs').tools[0].name, 'here'), 'Done.'], tools);
    return { agents: [agent], routes: { gpu: [Images, files] } };
  };
  await cluster.startWorker({ ...on('gpu'), taskQueue: 'gpu' });
  const main = on('main');
  const run = await (await deploy(main.agents[0], main)).start();
  expect(resultsIn(await run.result())).toEqual(['gpu', 'gpu', 'main']);
});

test('keeps keys, secrets and raw errors out of the history, and gives the worker the original', async () => {
  const [apiKey, secret, live, raw] = ['sk-model-key-123', 'registered-secret', 'live-token', 'row 4111-1111'];
  registerSecret(secret);
  const thrown = new Error(raw);
  const ran = [];
  const tools = [
    toolOf('use', (args, ctx) => (ran.push([args, ctx.context]), ctx.progress(secret), secret)),
    toolOf('crash', () => Promise.reject(thrown), { onError: 'throw' }),
  ];
  const errors = [];
  const options = {
    runOptions: ({ user }) => ({ context: { user, token: live } }),
    onError: (error) => errors.push(error),
  };
  const agent = agentOf([{ ...calls(['use', { key: secret }], 'use', 'crash'), text: secret }], tools, {
    maskErrors: true,
  });
  const first = await (await deploy(agent, options)).start(`Use ${secret}.`, { context: { user: 'u1' } });
  await expect(first.result()).rejects.toMatchObject({ code: 'tool_threw' });
  expect([ran, errors]).toEqual([[[{}, { user: 'u1', token: live }]], [thrown]]);

  const provider = createServer((request, response) => response.writeHead(401).end(`Bad key ${apiKey}`)).listen(
    0,
    '127.0.0.1',
  );
  await until(() => provider.listening);
  const model = openaiModel('m', { apiKey, baseURL: `http://127.0.0.1:${provider.address().port}/v1` });
  const second = await (await deploy(new Agent({ name: 'Main', model }))).start();
  await expect(second.result().finally(() => provider.close())).rejects.toMatchObject({ code: 'model_unauthorized' });

  const stored = String(await storedBytes(first)) + String(await storedBytes(second));
  expect(stored).toContain('u1');
  expect([apiKey, secret, live, raw].filter((it) => stored.includes(it))).toEqual([]);
});

test("keeps secrets out of a pause, of nested events and of a plugin's state", async () => {
  const secret = 'a passphrase with spaces';
  registerSecret(secret);
  const used = [];
  const pay = new ToolRegistry([toolOf('pay', ({ key }) => used.push(key), { needsApproval: true })]);
  const clerk = agentOf([({ messages }) => messages[0].content], [], { name: 'Clerk' });
  const settle = async (_args, parent) => {
    await clerk.run(`Say ${secret}.`, { parent });
    await pay.call('pay', { key: secret }, { parent });
  };
  const plugins = [{ name: 'cache', tool: (step, next, own) => ((own[secret] = secret), next(step)) }];
  const agent = agentOf([calls('settle'), 'Done.'], [toolOf('settle', settle, { resumable: true })], { plugins });
  const run = await (await deploy(agent)).start('Go.', { stream: true });
  await run.approve((await pendingOf(run))[0].id);
  await run.result();
  expect([used, String(await storedBytes(run)).includes('passphrase')]).toEqual([[secret], false]);
});

test('waits out a model outage, and a failure before a write has begun', async () => {
  let [requests, lookups, paid] = [0, 0, 0];
  const outage = new ToolwrightError('model_server_error', 'Down.');
  const agent = agentOf(
    [() => ((requests += 1) === 1 ? outage : calls('pay')), 'Done.'],
    [toolOf('pay', () => (paid += 1))],
  );
  const runOptions = () => ((lookups += 1) === 3 ? Promise.reject(new Error('No database.')) : {});
  const result = await (await (await deploy(agent, { runOptions })).start()).result();
  expect([resultsIn(result), requests, lookups]).toEqual([['1'], 2, 5]);
});

test("runs the agents of Nest's container, under their guards", async () => {
  @Injectable()
  class Admins {
    canActivate = (context) => context.switchToHttp().getRequest().user.admin;
  }
  @Injectable()
  class Orders {
    @UseGuards(Admins)
    @tool('Purge.', { schema: { type: 'object', properties: {} } })
    purge(_args, ctx) {
      return `Purged by ${ctx.context.user.name}.`;
    }
  }
  const { model } = agentOf([calls('purge'), 'Done.']);
  @Module({
    imports: [ToolwrightModule.forRoot({ model }), ToolwrightModule.forFeature([{ name: 'Main', tools: [Orders] }])],
    providers: [Orders],
  })
  class App {}
  const app = await NestFactory.createApplicationContext(App, { logger: false, abortOnError: false });
  const toolwright = app.get(ToolwrightService);
  const { start } = await deploy(toolwright.agents[0], { runOptions: (user) => toolwright.callOptions({ user }) });
  const as = async (admin) => resultsIn(await (await start('Go.', { context: { name: 'u1', admin } })).result())[0];
  expect([await as(true), await as(false)]).toEqual(['Purged by u1.', expect.stringMatching(/^Error/)]);
  await app.close();
});

test("continues the starter's trace on the workers", async () => {
  const look = toolOf('look', (_args, ctx) => ctx.traceId);
  const inner = agentOf([calls('look'), ({ messages }) => messages.at(-1).content], [look], { name: 'Inner' });
  const { start } = await deploy(agentOf([calls(['inner', { input: 'Go.' }]), 'Done.'], [inner.asTool()]));
  const traced = () => trace('Request', async ({ traceId }) => ({ traceId, run: await start() }));
  const plain = await traced();
  expect(resultsIn(await plain.run.result())).toEqual([plain.traceId]);

  const exporter = new InMemorySpanExporter();
  new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
  const { traceId, run } = await traced();
  expect(resultsIn(await run.result())).toEqual([traceId]);
  otel.disable();
  otelContext.disable();
  const spans = exporter.getFinishedSpans();
  const parentOf = (span) => spans.find((it) => it.spanContext().spanId === span.parentSpanContext?.spanId);
  const pathOf = (span) => (span ? [...pathOf(parentOf(span)), span.name] : []);
  expect(pathOf(spans.find(({ name }) => name === 'execute_tool look'))).toEqual([
    'Request',
    'invoke_agent Main',
    'execute_tool inner',
    'execute_tool look',
  ]);
  expect(new Set(spans.map((span) => span.spanContext().traceId))).toEqual(new Set([traceId]));
});
