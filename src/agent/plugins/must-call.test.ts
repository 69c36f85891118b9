import { ToolError } from 'toolwright';
import { agentOf, calls, collect, failureOf, modes, stored, toolOf } from '../fixtures/harness.js';

const query = toolOf('query', ({ bad }) => (bad ? Promise.reject(new ToolError('No.')) : 7));
const other = toolOf('other', () => 1);
const pay = toolOf('pay', () => 'Paid.', { needsApproval: true });
const choicesOf = ({ model }) => model.requests.map(({ settings }) => settings.toolChoice);

describe.each(modes)('$mode', ({ run, resume }) => {
  test('only a success of a named tool lets an answer through', async () => {
    const replies = ['Guess.', calls('other'), calls(['query', { bad: true }]), 'Guess.', calls('query'), 'Seven.'];
    const agent = agentOf(replies, [query, other, pay], { mustCall: ['pay', 'query'] });
    expect((await run(agent, 'How many?')).output).toBe('Seven.');
    expect(choicesOf(agent)).toEqual([...Array(5).fill('required'), undefined]);
  });

  test('a model that will not call gives an error, and no answer', async () => {
    const error = await failureOf(run(agentOf(['A.', 'B.', 'C.'], [query], { mustCall: 'query' }), 'How many?'));
    expect(error.code).toBe('call_required');
    expect(error.messages.at(-1).role).toBe('user');
  });

  test('after three failures the model may give up, which is an error', async () => {
    const agent = agentOf([...Array(3).fill(calls(['query', { bad: true }])), 'I cannot.'], [query], {
      mustCall: 'query',
    });
    expect((await failureOf(run(agent, 'How many?'))).code).toBe('call_required');
    expect(choicesOf(agent).at(-1)).toBeUndefined();
  });

  test('a name that matches no tool is an error before any request', async () => {
    const error = await failureOf(run(agentOf([], [query], { mustCall: 'qeury' }), 'How many?'));
    expect(error.message).toMatch(/must call qeury, but no such tool/);
  });

  test('a demand and a success both outlast a pause', async () => {
    const unmet = agentOf([calls(['pay', {}, 'p']), 'Guess.', calls('query'), 'Seven.'], [query, pay], {
      mustCall: 'query',
    });
    expect((await resume(unmet, stored((await run(unmet, 'Go')).state), { p: true })).output).toBe('Seven.');
    const met = agentOf([calls('query'), calls(['pay', {}, 'p']), 'Seven.'], [query, pay], { mustCall: 'query' });
    expect((await resume(met, stored((await run(met, 'Go')).state), { p: true })).output).toBe('Seven.');
  });

  test('an approved call counts, and a refused one is not forced again', async () => {
    const paying = () => agentOf([calls(['pay', {}, 'p']), 'Done.'], [pay], { mustCall: 'pay' });
    const [approved, refused] = [paying(), paying()];
    expect((await resume(approved, stored((await run(approved, 'Pay')).state), { p: true })).output).toBe('Done.');
    const error = await failureOf(resume(refused, stored((await run(refused, 'Pay')).state), { p: false }));
    expect([error.code, choicesOf(refused)]).toEqual(['call_required', ['required', undefined]]);
  });

  test("after a handoff, both agents' demands hold", async () => {
    const clerk = agentOf(['Guess.', calls('query'), 'Seven.'], [query], { name: 'Clerk', mustCall: 'query' });
    const front = agentOf([calls('other'), calls('transfer_to_clerk')], [other], {
      mustCall: 'other',
      handoffs: [clerk],
    });
    expect((await run(front, 'How many?')).output).toBe('Seven.');
  });
});

test('an early answer is not streamed', async () => {
  const agent = agentOf(['Guess.', calls('query'), 'Seven.'], [query], { mustCall: 'query' });
  const events = await collect(agent.stream('How many?'));
  expect(events.map(({ type, text }) => (type === 'text' ? text : '')).join('')).toBe('Seven.');
});

test('Claude is forced only as a last resort once it has a cache to lose', async () => {
  const agent = agentOf(['Guess.', 'Guess.', calls('query'), 'Seven.'], [query], { mustCall: 'query' });
  agent.model.name = 'claude-sonnet-4-5';
  expect((await agent.run('How many? '.repeat(500))).output).toBe('Seven.');
  expect(choicesOf(agent)).toEqual([undefined, undefined, 'required', undefined]);
});
