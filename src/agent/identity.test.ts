import { jest } from '@jest/globals';
import { AsyncResource } from 'node:async_hooks';
import { RunError, ToolRegistry, extractTools } from 'toolwright';
import { CodeTools } from 'toolwright/toolsets/code';
import { agentOf, calls, failureOf, hang, resultsIn, toolOf } from './fixtures/harness.js';

const who = new ToolRegistry([toolOf('who', (_args, ctx) => ctx.context ?? 'nobody', { readOnly: true })]);

/** Runs both users' jobs in the async context of the first, as a queue or a batcher does. */
function pairQueue() {
  const jobs: (() => void)[] = [];
  let first: AsyncResource;
  return (job) =>
    new Promise((resolve, reject) => {
      first ??= new AsyncResource('queue');
      if (jobs.push(() => job().then(resolve, reject)) === 2) for (const start of jobs) first.runInAsyncScope(start);
    });
}

async function behindQueue(optionsOf) {
  const queue = pairQueue();
  const ask = toolOf('ask', (_args, ctx) => queue(async () => (await who.call('who', {}, optionsOf(ctx))).text));
  const tools = new ToolRegistry([ask]);
  const results = await Promise.all(['alice', 'bob'].map((context) => tools.call('ask', {}, { context })));
  return results.map((result) => (result.ok ? result.text : result.error.code));
}

test("behind a shared queue, a call is its parent's, and without one it is nobody else's", async () => {
  expect(await behindQueue((parent) => ({ parent }))).toEqual(['alice', 'bob']);
  expect(await behindQueue(({ context }) => ({ context }))).toEqual(['alice', 'bob']);
  expect(await behindQueue(() => ({ parent: null }))).toEqual(['nobody', 'nobody']);
  expect(await behindQueue(() => ({}))).toEqual(['missing_parent', 'missing_parent']);
});

test('a worker that a call started before it timed out goes on serving others', async () => {
  let worker: AsyncResource;
  const start = toolOf('start', () => ((worker = new AsyncResource('worker')), hang()), { timeoutMs: 1 });
  await new ToolRegistry([start]).call('start', {}, { context: 'alice' });
  const job = (options) =>
    worker.runInAsyncScope(() => agentOf([calls('who'), 'Done.'], who as any).run('Go.', options));
  expect([resultsIn(await job({ context: 'bob' })), resultsIn(await job({}))]).toEqual([['bob'], ['nobody']]);
});

test.each([
  ['its parent', (parent) => ({ parent })],
  ['a context', () => ({ context: 'ada' })],
  ['nothing', () => ({})],
])('a nested call that is given %s stays under guardrails, masking and depth', async (_name, optionsOf) => {
  const inner = new ToolRegistry([
    toolOf('wipe', () => 'wiped'),
    toolOf('fail', () => Promise.reject(new Error('secret'))),
  ]);
  const outer = toolOf('outer', async (_args, ctx) => [
    (await inner.call('wipe', {}, optionsOf(ctx))).text,
    (await inner.call('fail', {}, optionsOf(ctx))).text,
    await agentOf(['Hi.'])
      .run('Go.', optionsOf(ctx))
      .catch(({ code }) => code),
  ]);
  const config = { maskErrors: true, maxDepth: 0, guardrails: { toolCall: [({ tool }) => tool.name !== 'wipe'] } };
  const [text] = resultsIn(await agentOf([calls('outer'), 'Done.'], [outer], config).run('Go.'));
  expect(JSON.parse(text)).toEqual([
    expect.stringContaining('blocked'),
    expect.stringContaining('internal error'),
    'max_depth',
  ]);
});

test("a registry's guard holds for what its scripts call", async () => {
  const wipe = jest.fn();
  const own = new ToolRegistry([toolOf('wipe', wipe)]);
  const tools = own.merge(extractTools(new CodeTools({ tools: own }))).guard(({ tool }) => tool.name !== 'wipe');
  expect((await tools.call('run_javascript', { code: 'await tools.wipe({})' })).text).toMatch('not allowed');
  expect(wipe).not.toHaveBeenCalled();
});

describe.each([
  ['its parent', 'ada', (parent) => ({ parent })],
  ['the same context', 'ada', ({ context }) => ({ context })],
  ['nothing', undefined, () => ({})],
])('a check that calls a tool with %s', (_name, context, optionsOf) => {
  const setUp = () => {
    const tools = new ToolRegistry([toolOf('role', () => 'admin'), toolOf('pay', () => 'Paid.')]);
    return { tools, isAdmin: async ({ ctx }) => (await tools.call('role', {}, optionsOf(ctx))).text === 'admin' };
  };

  test('works as a guard, and the other guards judge its call', async () => {
    const { tools, isAdmin } = setUp();
    expect((await tools.guard(isAdmin).call('pay', {}, { context })).text).toBe('Paid.');
    expect((await tools.guard(({ tool }) => tool.name !== 'role').call('pay', {}, { context })).ok).toBe(false);
  });

  test('works as a guardrail', async () => {
    const { tools, isAdmin } = setUp();
    const agent = agentOf([calls('pay'), 'Done.'], tools as any, { guardrails: { toolCall: [isAdmin] } });
    expect(resultsIn(await agent.run('Go.', { context }))).toEqual(['Paid.']);
  });
});

test("another user's call that starts inside a guard is still judged by it", async () => {
  let bobs;
  const tools = new ToolRegistry([toolOf('pay', () => 'Paid.')]).guard(async ({ ctx }) => {
    if (ctx.context === 'alice') bobs = await tools.call('pay', {}, { context: 'bob' });
    return ctx.context === 'alice';
  });
  expect([(await tools.call('pay', {}, { context: 'alice' })).ok, bobs.ok]).toEqual([true, false]);
});

test.each([undefined, null, 0, '', 1, [], { allowed: false }, new Error('No.')])(
  '%p allows nothing',
  async (verdict) => {
    const pay = jest.fn();
    const check = () => verdict;
    const run = (config, options = {}) =>
      agentOf([calls('pay'), 'Done.'], [toolOf('pay', pay, options)], config).run('Go.');
    await new ToolRegistry([toolOf('pay', pay)]).guard(check).call('pay');
    await run({ guardrails: { toolCall: [check] } });
    await run({}, { enabled: check });
    expect((await run({}, { needsApproval: check })).status).toBe('paused');
    expect((await failureOf(run({ guardrails: { input: [check] } }))).code).toBe('input_blocked');
    expect((await failureOf(agentOf(['Hi.'], [], { guardrails: { output: [check] } }).run('Go.'))).code).toBe(
      'output_blocked',
    );
    expect(pay).not.toHaveBeenCalled();
  },
);

test("an error that ends two runs gives neither the other's history", async () => {
  const cached = Promise.reject(new Error('Down.'));
  cached.catch(() => undefined);
  const agent = () => agentOf([calls('load')], [toolOf('load', () => cached, { onError: 'throw' })]);
  const errors = await Promise.all(['Alice', 'Bob'].map((input) => failureOf(agent().run(input))));
  expect(errors.map((error) => RunError.of(error))).toEqual([undefined, undefined]);
});

test("an error that passes up through a nested run gives the outer run's history", async () => {
  const inner = agentOf(
    [calls('load')],
    [toolOf('load', () => Promise.reject(new Error('Down.')), { onError: 'throw' })],
  );
  const outer = toolOf('outer', (_args, parent) => inner.run('Inner.', { parent }), { onError: 'throw' });
  const error = await failureOf(agentOf([calls('outer')], [outer]).run('Outer.'));
  expect(RunError.of(error).messages[0].content).toBe('Outer.');
});

test('an agent is readOnly only while its tools are, and a copy that says otherwise cannot write', async () => {
  const write = jest.fn();
  const own = new ToolRegistry([toolOf('act', () => 1, { readOnly: true })]);
  const tool = agentOf(({ messages }) => (messages.length === 1 ? calls('act') : 'Done.'), own as any).asTool();
  const guarded = new ToolRegistry([tool]).prefix('my').guard(() => true);
  const copied = new ToolRegistry([{ ...tool }]);
  expect([tool.readOnly, guarded.get('my_main').readOnly]).toEqual([true, true]);
  own.replace([toolOf('act', write)]);
  expect([tool.readOnly, guarded.get('my_main').readOnly]).toEqual([false, false]);
  await copied.call('main', { input: 'Go.' });
  expect(write).not.toHaveBeenCalled();
});
