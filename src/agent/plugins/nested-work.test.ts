import { jest } from '@jest/globals';
import { Agent, MemoryStore, ToolRegistry, extractTools } from 'toolwright';
import { CodeTools } from 'toolwright/toolsets/code';
import { z } from 'zod';
import { agentOf, calls, collect, failureOf, hang, modes, resultsIn, stored, toolOf } from '../fixtures/harness.js';

const callThen =
  (turn) =>
  ({ messages }) =>
    messages.at(-1).role === 'tool' ? 'Done.' : turn;
const all = ({ pending }, decision: unknown = true) => Object.fromEntries(pending.map(({ id }) => [id, decision]));

function shop(checkout, options: object = { resumable: true }, config = {}) {
  const log: string[] = [];
  const logged = (name) => (args, ctx) => (log.push(`${name} ${args.n ?? ''} ${ctx.context ?? ''}`.trim()), { name });
  const inner = new ToolRegistry([
    toolOf('reserve', logged('reserve')),
    toolOf('pay', logged('pay'), { needsApproval: true, schema: z.object({ n: z.number().optional() }) }),
    toolOf('ask', () => undefined, { external: true }),
    toolOf('fail', () => Promise.reject(new Error(String(log.push('fail')))), { onError: 'throw' }),
  ]);
  const method = (args, parent) => checkout((name, given?) => inner.call(name, given, { parent }), args, parent);
  // A new agent each time, as in another process.
  const agent = () => agentOf(callThen(calls(['checkout', { n: 1 }])), [toolOf('checkout', method, options)], config);
  return { agent, log, inner };
}

describe.each(modes)('in a $mode run, a nested call', ({ run, resume }) => {
  test('pauses the run, and what had finished is not done again', async () => {
    const { agent, log } = shop(async (call) => [(await call('reserve')).value, (await call('pay')).value]);
    const paused = await run(agent(), 'Go.', { context: 'ada' });
    expect(paused.pending).toMatchObject([{ kind: 'approval', name: 'pay', agentName: 'Main' }]);
    expect(resultsIn(paused)).toEqual([expect.stringContaining('earlier steps may have taken effect')]);
    const done = await resume(agent(), stored(paused.state), all(paused), { context: 'ada' });
    expect(resultsIn(done)).toEqual(['[{"name":"reserve"},{"name":"pay"}]']);
    expect(log).toEqual(['reserve  ada', 'pay  ada']);
  });

  test('that an approver edits is reported to the model, also after a further pause', async () => {
    const { agent } = shop(async (call) => (await call('pay', { n: 90 }), await call('pay', { n: 1 }), 'Paid.'));
    let result = await run(agent(), 'Go.');
    result = await resume(agent(), stored(result.state), all(result, { approved: true, arguments: { n: 55 } }));
    result = await resume(agent(), stored(result.state), all(result));
    expect(resultsIn(result)).toEqual(['[The user changed the arguments of pay to {"n":55}]\nPaid.']);
  });

  test('pauses as often as it must, and a refusal reaches the method', async () => {
    const { agent, log } = shop(async (call) => [
      (await call('pay')).ok,
      (await call('pay')).ok,
      (await call('ask')).value,
    ]);
    let result = await run(agent(), 'Go.');
    for (const decision of [true, false, { result: 'blue' }])
      result = await resume(agent(), stored(result.state), all(result, decision));
    expect([resultsIn(result), log]).toEqual([['[true,false,"blue"]'], ['pay']]);
  });

  test('is listed with those beside it, and each can be decided alone', async () => {
    const { agent, log } = shop((call) =>
      Promise.all([call('pay', { n: 1 }), call('pay', { n: 2 })]).then(() => 'paid'),
    );
    const first = await run(agent(), 'Go.');
    const second = await resume(agent(), stored(first.state), { [first.pending[1].id]: true });
    expect([second.pending, log]).toEqual([[first.pending[0]], ['pay 2']]);
    await resume(agent(), stored(second.state), all(second));
    expect(log).toEqual(['pay 2', 'pay 1']);
  });
});

test('a method that swallows the pause makes no further call, and its result is dropped', async () => {
  const onError = jest.fn();
  const swallow = () => undefined;
  const checkout = async (call) => (await call('pay').catch(swallow), await call('reserve').catch(swallow), 'finished');
  const { agent, log } = shop(checkout, { resumable: true, onError });
  const paused = await agent().run('Go.');
  expect([paused.status, log, onError.mock.calls]).toEqual(['paused', [], []]);
  expect(resultsIn(await agent().resume(paused.state, all(paused)))).toEqual(['finished']);
  expect(log).toEqual(['pay', 'reserve']);
});

test('a method with effects of its own is never run twice: its nested call is refused, with the remedy', async () => {
  const checkout = jest.fn(async (call: any) => (await call('pay')).error.message);
  const { agent, log } = shop(checkout, {});
  expect(resultsIn(await agent().run('Go.'))[0]).toMatch(/needs a person's approval.*mark .*checkout.* resumable/);
  expect([checkout.mock.calls.length, log]).toEqual([1, []]);
});

test('a write that would be made again with other arguments is refused', async () => {
  let n = 0;
  const { agent, log } = shop(async (call) => [
    (await call('reserve', { n: ++n })).error?.code,
    (await call('pay')).ok,
  ]);
  const paused = await agent().run('Go.');
  expect(resultsIn(await agent().resume(paused.state, all(paused)))).toEqual(['["replay_diverged",true]']);
  expect(log).toEqual(['reserve 1', 'pay']);
});

test('a call that threw before the pause is not made again', async () => {
  const { agent, log } = shop(async (call) => [await call('fail').catch(() => 'threw'), (await call('pay')).ok]);
  const paused = await agent().run('Go.');
  expect([resultsIn(await agent().resume(stored(paused.state), all(paused))), log]).toEqual([
    ['["threw",true]'],
    ['fail', 'pay'],
  ]);
});

test('an approved call, with its edited arguments, goes on after a pause inside it', async () => {
  const options = { resumable: true, needsApproval: true, schema: z.object({ n: z.number() }) };
  const { agent, log } = shop(async (call, { n }) => (await call('pay', { n })).ok, options);
  const first = await agent().run('Go.');
  const second = await agent().resume(stored(first.state), all(first, { approved: true, arguments: { n: 7 } }));
  expect(second.pending).toMatchObject([{ name: 'pay', arguments: { n: 7 } }]);

  const forged = stored(second.state);
  forged.turn.slots[0].pause.edit.n = 5000;
  expect((await agent().resume(forged, all(second))).pending).toMatchObject([{ name: 'checkout' }]);
  expect(resultsIn(await agent().resume(stored(second.state), all(second)))[0]).toMatch(
    /changed the arguments.*7.*\ntrue/,
  );
  expect(log).toEqual(['pay 7']);
});

test('agents that a method runs pause it too, keep their typed answers, and count once', async () => {
  const pay = jest.fn();
  const counter = agentOf(() => '{"at":"2027-01-02"}', [], {
    name: 'Counter',
    outputSchema: z.object({ at: z.string().transform((it) => new Date(it)) }),
  });
  const payer = agentOf(callThen(calls('pay')), [toolOf('pay', pay, { needsApproval: true })], { name: 'Payer' });
  const { agent } = shop(async (_call, _args, parent) => {
    const { output } = await counter.run('When?', { parent });
    return [output.at.getUTCFullYear(), (await payer.run('Pay.', { parent })).output];
  });
  const conversation = new MemoryStore().conversation('c');
  const events = await collect(agent().stream('Go.', { conversation }));
  expect(events).toContainEqual(expect.objectContaining({ type: 'nested', agentName: 'Payer' }));
  const pause = await conversation.paused();
  const done = await agent().resume(pause.state, all(pause), { conversation });
  expect([resultsIn(done), done.state.usage.requests, pay.mock.calls.length]).toEqual([['[2027,"Done."]'], 5, 1]);
});

test('a script pauses, and goes on without repeating a write', async () => {
  const { inner, log } = shop(undefined);
  const code = 'await tools.reserve({}); for (const n of [1, 2]) await tools.pay({ n }); return "ok"';
  const agent = () =>
    agentOf(callThen(calls(['run_javascript', { code }])), extractTools(new CodeTools({ tools: inner })) as any);
  let result = await agent().run('Go.');
  for (const n of [1, 2]) {
    expect(result.pending).toMatchObject([{ name: 'pay', arguments: { n } }]);
    result = await agent().resume(stored(result.state), all(result));
  }
  expect([resultsIn(result), log]).toEqual([['ok'], ['reserve', 'pay 1', 'pay 2']]);
});

describe('a call that had started before its pause is never said not to have run', () => {
  const nested = (config = {}, options = {}) => {
    const payer = agentOf(callThen(calls('pay')), [toolOf('pay', hang, { needsApproval: true })], { name: 'Payer' });
    return agentOf(callThen(calls(['payer', { input: 'Pay.' }])), [payer.asTool(options)], config) as Agent;
  };

  test('when its resumption is cancelled', async () => {
    const paused = await nested().run('Go.');
    const error = await failureOf(nested().resume(paused.state, all(paused), { signal: AbortSignal.abort() }));
    expect(resultsIn(error)).toEqual([
      'Error: This call stopped part-way to wait for approval. Its earlier steps may have taken effect.',
    ]);
  });

  test('when a guardrail refuses its resumption', async () => {
    const paused = await nested().run('Go.');
    const done = await nested({ guardrails: { toolCall: [() => 'Closed.'] } }).resume(paused.state, all(paused));
    expect(resultsIn(done)).toEqual([
      'Error: This call was blocked, so it did not go on: Closed. Its earlier steps may have taken effect.',
    ]);
  });
});
