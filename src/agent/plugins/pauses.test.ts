import { jest } from '@jest/globals';
import { z } from 'zod';
import {
  agentOf,
  byCallId,
  calls,
  collect,
  expectWholeHistory,
  modes,
  resultsIn,
  stored,
  toolOf,
} from '../fixtures/harness.js';

function shop(turn, config = {}, refundOptions = {}) {
  const log = [];
  const tools = [
    toolOf('refund', ({ amount }) => void log.push(`refund ${amount}`), {
      needsApproval: true,
      schema: z.object({ amount: z.number() }),
      ...refundOptions,
    }),
    toolOf('note', () => void log.push('note')),
  ];
  // A new agent each time, as in another process.
  const agent = () => agentOf(({ messages }) => (messages.length === 1 ? turn : 'Done.'), tools, config);
  return { agent, log };
}
const refund = (amount, id) => ['refund', { amount }, id];

describe.each(modes)('a $mode run', ({ run, resume }) => {
  test('pauses, and resumes from JSON with nothing run twice or out of order', async () => {
    const { agent, log } = shop(calls('note', refund('5', 'r1'), 'note'));
    const paused = await run(agent(), 'Go.', { context: { token: 'hunter2' } });
    expect(paused).toMatchObject({
      status: 'paused',
      output: undefined,
      pending: [{ kind: 'approval', callId: 'r1', name: 'refund', arguments: { amount: 5 }, agentName: 'Main' }],
    });
    expect(log).toEqual(['note']);
    expect(JSON.stringify(paused.state)).not.toContain('hunter2');
    expectWholeHistory(paused.messages);

    expect((await resume(agent(), stored(paused.state), { r1: true })).output).toBe('Done.');
    expect(log).toEqual(['note', 'refund 5', 'note']);
  });

  test('asks about all calls of a turn at once, and undecided ones stay pending', async () => {
    const { agent, log } = shop(calls(refund(1, 'a'), refund(2, 'b'), refund(3, 'c')));
    let result = await run(agent(), 'Go.');
    const pending = () => result.pending.map(({ callId }) => callId);
    expect(pending()).toEqual(['a', 'b', 'c']);
    result = await resume(agent(), result.state, { b: true, c: { approved: false, reason: 'Too much.' } });
    expect([pending(), log]).toEqual([['a', 'b'], []]);
    result = await resume(agent(), result.state, { a: true });
    expect([pending(), log]).toEqual([['b'], ['refund 1']]);
    result = await resume(agent(), result.state, { b: false });
    expect(resultsIn(result).slice(1)).toEqual([
      'Error: The user refused this call, so it did not run.',
      'Error: The user refused this call, so it did not run. Reason: Too much.',
    ]);
  });

  test('a call behind a pause is judged by the world that the paused call leaves', async () => {
    let created = false;
    const schema = z.object({}).refine(() => created, 'does not exist');
    const tools = [
      toolOf('create', () => (created = true), { needsApproval: true }),
      toolOf('use', () => 'used', { schema }),
    ];
    const agent = agentOf([calls(['create', {}, 'c'], 'use'), 'Done.'], tools);
    expect(resultsIn(await resume(agent, (await run(agent, 'Go.')).state, { c: true }))).toEqual(['true', 'used']);
  });

  test('invalid arguments go back to the model, and nobody is asked', async () => {
    const result = await run(shop(calls(refund('lots'))).agent(), 'Go.');
    expect([result.status, resultsIn(result)[0]]).toEqual([
      'completed',
      expect.stringContaining('amount: must be a number'),
    ]);
  });

  test('an approval covers only the call that was shown', async () => {
    const { agent, log } = shop(calls(refund(5, 'r1')));
    const state = stored((await run(agent(), 'Go.')).state);
    state.turn.message.toolCalls[0].arguments = '{"amount":5000}';
    expect((await resume(agent(), state, { r1: true })).pending).toMatchObject([{ arguments: { amount: 5000 } }]);
    expect(log).toEqual([]);
  });

  test('a refusal holds even if the call no longer needs approval, and a resumed call is authorised again', async () => {
    const { agent, log } = shop(
      calls(refund(5, 'r1')),
      {},
      { needsApproval: (_args, ctx) => ctx.context.ask, enabled: (ctx) => ctx.context.staff },
    );
    const { state } = await run(agent(), 'Go.', { context: { ask: true, staff: true } });
    expect(resultsIn(await resume(agent(), state, { r1: false }, { context: { staff: true } }))[0]).toMatch(/refused/);
    expect(resultsIn(await resume(agent(), state, { r1: true }, { context: { staff: false } }))[0]).toMatch(
      /no tool named/,
    );
    expect(log).toEqual([]);
  });

  test('stateSecret refuses changed state, whatever the order of its keys', async () => {
    const { agent } = shop(calls(refund(5, 'r1')), { stateSecret: 'secret' });
    const { state } = await run(agent(), 'Go.');
    const { signature: _, ...unsigned } = state;
    for (const forged of [
      unsigned,
      JSON.parse(JSON.stringify(state).replace('Go.', 'No.')),
      { ...state, signature: 'é' },
    ]) {
      await expect(resume(agent(), forged, { r1: true })).rejects.toMatchObject({ code: 'state_tampered' });
    }
    const reordered = Object.fromEntries(Object.entries(stored(state)).reverse());
    expect((await resume(agent(), reordered, { r1: true })).status).toBe('completed');
  });

  test('mistakes in resuming are named', async () => {
    const { agent } = shop(calls(refund(5, 'r1')));
    const { state } = await run(agent(), 'Go.');
    const codeOf = (...args) => resume(agent(), ...args).catch(({ code }) => code);
    expect(await codeOf(state, { r2: true })).toBe('invalid_decision');
    expect(await codeOf(state, { r1: 'false' })).toBe('invalid_decision');
    expect(await codeOf(JSON.stringify(state), {})).toBe('invalid_state');
    expect(await codeOf({ ...state, turn: { message: {} } }, {})).toBe('invalid_state');
    expect(await codeOf({ ...state, version: 3 }, {})).toBe('unsupported_state_version');
    expect(await codeOf({ ...state, agentName: 'Other' }, { r1: true })).toBe('unknown_agent');
    expect(await codeOf((await resume(agent(), state, { r1: true })).state, {})).toBe('nothing_to_resume');
  });
});

test('each call is announced once and answered once, across a pause', async () => {
  const { agent } = shop(calls(refund(1, 'a'), ['note', {}, 'n'], refund(2, 'b')));
  const before = await collect(agent().stream('Go.'));
  const { state } = before.at(-1).result;
  const after = await collect(agent().resumeStream(state, byCallId(state, { a: true, b: false })));
  const summary = (events) =>
    events.filter(({ type }) => /^tool_(call|result)/.test(type)).map(({ type, callId }) => `${type} ${callId}`);
  expect(summary(before)).toEqual(['tool_call a', 'tool_call b']);
  expect(summary(after)).toEqual(['tool_result a', 'tool_call n', 'tool_result n', 'tool_result b']);
});

test('a call keeps its idempotency key when the same state is resumed twice', async () => {
  const fn = jest.fn((_args, ctx) => ctx.idempotencyKey);
  const agent = agentOf(
    ({ messages }) => (messages.length === 1 ? calls(['pay', {}, 'p']) : 'Done.'),
    [toolOf('pay', fn, { needsApproval: true })],
  );
  const [first, second] = [await agent.run('Go.'), await agent.run('Go.')];
  const keys = [];
  for (const { state } of [first, first, second])
    keys.push(...resultsIn(await agent.resume(state, byCallId(state, { p: true }))));
  expect([keys[0] === keys[1], keys[0] === keys[2]]).toEqual([true, false]);
});

test('a decision on a nested call approves no call that unsigned state puts under its id', async () => {
  const { agent: clerk, log } = shop(calls(refund(5)));
  const agent = agentOf([calls(['clerk', { input: 'Go.' }])], [clerk().asTool({ name: 'clerk' }), clerk().tools]);
  const paused = await agent.run('Go.');
  const [shown] = paused.pending;
  const state = stored(paused.state);
  Object.assign(state.turn.message.toolCalls[0], { name: 'refund', arguments: '{"amount":5000}' });
  state.turn.slots[0].pause = { pending: [{ ...shown, arguments: { amount: 5000 } }] };
  expect((await agent.resume(state, { [shown.id]: true })).status).toBe('paused');
  expect(log).toEqual([]);
});

test('an agent tool that stops for want of an approver says whether it had written', async () => {
  const textAfter = async (turn) => {
    const tools = agentOf([], [shop(turn).agent().asTool({ name: 'clerk' })]).tools;
    return (await tools.call('clerk', { input: 'Go.' })).text;
  };
  expect(await textAfter(calls(refund(5)))).toMatch(/so it has not run\.$/);
  expect(await textAfter(calls('note', refund(5)))).toMatch(/Its earlier steps may have taken effect\.$/);
});
