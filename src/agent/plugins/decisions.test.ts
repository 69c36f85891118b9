import { jest } from '@jest/globals';
import { MemoryStore, extractTools, tool } from 'toolwright';
import { agentOf, calls, failureOf, modes, resultsIn, stored } from '../fixtures/harness.js';

export class Desk {
  paid: number[] = [];

  @tool('Pay.', { needsApproval: true })
  pay(amount: number) {
    this.paid.push(amount);
    return 'Paid.';
  }

  @tool('Ask the user.', { external: true })
  ask(_question: string): { colour: 'red' | 'blue' } {
    throw new Error('It never runs.');
  }
}

/** Pays what the question says, under the id that a counting server gives every first call. */
function desk(config = {}, turn = (text) => calls(['pay', { amount: Number(text) }, 'call_0'])) {
  const instance = new Desk();
  const reply = ({ messages }) => (messages.at(-1).role === 'tool' ? 'Done.' : turn(messages.at(-1).content));
  return { agent: agentOf(reply, extractTools(instance) as any, config), paid: instance.paid };
}
const only = ({ pending }, decision) => ({ [pending[0].id]: decision });

test('a decision fits one call of one pause', async () => {
  const { agent, paid } = desk();
  const conversation = new MemoryStore().conversation('c');
  const [small] = await Promise.all(['5', '5000'].map((amount) => agent.run(amount, { conversation })));
  const newest = await conversation.paused();
  expect(newest.pending).toMatchObject([{ callId: 'call_0', arguments: { amount: 5000 } }]);
  await expect(agent.resume(newest.state, only(small, true), { conversation })).rejects.toMatchObject({
    code: 'invalid_decision',
  });
  await agent.resume(small.state, only(small, true), { conversation });
  expect(paid).toEqual([5]);
});

const EDITS = {
  'an inner state': (pause) => (pause.state = {}),
  'nested work': (pause) => Object.assign(pause, { under: pause.pending[0].id, calls: {}, runs: [] }),
  'no pending call': (pause) => Object.assign(pause, { under: 'call_0', pending: [], runs: [] }),
  'the shown amount': (pause) => (pause.pending[0].arguments.amount = 5000),
  'an edit': (pause) => Object.assign(pause, { under: 'x', edit: { amount: 5000 } }),
};

describe.each([1, 2])('unsigned state of format %d', (version) => {
  test.each(Object.keys(EDITS))('that is given another amount and %s does not run it', async (name) => {
    for (const decision of [true, false, undefined]) {
      const { agent, paid } = desk();
      const paused = await agent.run('5');
      const state = { ...stored(paused.state), version };
      state.turn.message.toolCalls[0].arguments = '{"amount":5000}';
      EDITS[name](state.turn.slots[0].pause);
      await agent.resume(state, only(paused, decision)).catch(({ code }) => expect(code).toMatch(/^invalid_/));
      expect(paid).toEqual([]);
    }
  });
});

test.each([
  { approved: true, argumnets: { amount: 1 } },
  { approved: 'true' },
  { approved: false, arguments: {} },
  { approved: true, arguments: '{"amount":1}' },
  { result: 'Paid.' },
  null,
])('%j is no decision on an approval', async (decision) => {
  const { agent, paid } = desk();
  const paused = await agent.run('5');
  await expect(agent.resume(paused.state, only(paused, decision))).rejects.toMatchObject({ code: 'invalid_decision' });
  expect(paid).toEqual([]);
});

describe.each(modes)('in a $mode run', ({ run, resume }) => {
  test('edited arguments are validated and authorised afresh, and the model is told of them', async () => {
    const { agent, paid } = desk({
      guardrails: { toolCall: [({ args }) => args.amount <= 100 || 'The limit is 100.'] },
    });
    let result = await run(agent, '50');
    const edit = async (amount) =>
      (result = await resume(agent, stored(result.state), only(result, { approved: true, arguments: { amount } })));
    expect((await edit('lots')).pending).toMatchObject([
      { arguments: { amount: 50 }, problem: expect.stringContaining('must be a number') },
    ]);
    expect((await edit(500)).pending).toMatchObject([{ problem: expect.stringContaining('The limit is 100.') }]);
    expect(resultsIn(await edit(20))).toEqual(['[The user changed the arguments of pay to {"amount":20}]\nPaid.']);
    expect(paid).toEqual([20]);
  });

  test('an external call waits for a result of its return type', async () => {
    const { agent } = desk({}, () => calls(['ask', { _question: 'Which?' }]));
    const conversation = new MemoryStore().conversation('c');
    const paused = await run(agent, 'Go.', { conversation });
    expect(paused.pending).toMatchObject([{ kind: 'external', name: 'ask', arguments: { _question: 'Which?' } }]);
    const answer = async (decision) => {
      const pause = await conversation.paused();
      return resume(agent, pause.state, only(pause, decision), { conversation });
    };
    expect((await failureOf(answer(true))).code).toBe('invalid_decision');
    expect((await answer({ result: { colour: 'green' } })).pending[0].problem).toMatch(/colour/);
    expect(resultsIn(await answer({ result: { colour: 'red' } }))).toEqual(['{"colour":"red"}']);
  });
});

test('an external call that is declined, or left unanswered, says so', async () => {
  const { agent } = desk({}, () => calls(['ask', { _question: 'Which?' }]));
  const paused = await agent.run('Go.');
  expect(resultsIn(paused)[0]).toMatch(/No result came.*unknown/);
  expect(resultsIn(await agent.resume(paused.state, only(paused, { approved: false, reason: 'Busy.' })))[0]).toMatch(
    /refused.*Busy/,
  );
});

test('outside an agent, an approval is no result', async () => {
  const tools = extractTools(new Desk());
  const approve = jest.fn(() => true);
  expect((await tools.call('ask', { _question: 'Which?' }, { approve })).error.code).toBe('result_required');
  expect(
    (await tools.call('ask', { _question: 'Which?' }, { answer: () => ({ result: { colour: 'blue' } }) })).text,
  ).toBe('{"colour":"blue"}');
  expect(approve).not.toHaveBeenCalled();
});

test('with { pause: false } a run gives an answer or fails, and can still be resumed', async () => {
  const { agent, paid } = desk();
  const error = await failureOf(agent.run('5', { pause: false }));
  expect([error.code, paid]).toEqual(['unexpected_pause', []]);
  const paused = await agent.resume(error.state);
  expect((await agent.resume(paused.state, only(paused, true), { pause: false })).output).toBe('Done.');
});
