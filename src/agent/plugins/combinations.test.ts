import { ToolRegistry } from 'toolwright';
import { z } from 'zod';
import { agentOf, calls, collect, failureOf, modes, resultsIn, stored, toolOf } from '../fixtures/harness.js';

const ask = (name) => [name, { input: 'Do it.' }];
const fail = (error) => () => Promise.reject(error);

describe.each(modes)('in a $mode run', ({ run, resume }) => {
  test('a nested approval survives middleware that reshapes results', async () => {
    const pay = toolOf('pay', () => 'Paid.', { needsApproval: true });
    const inner = agentOf([calls('pay'), 'Settled.'], [pay], { name: 'Inner' });
    const tools = new ToolRegistry([inner.asTool()]).use(async (_, next) => ({ data: await next() }));
    const outer = agentOf([calls(ask('inner')), 'Done.'], [tools]);
    const { state, pending } = await run(outer, 'Go.');
    expect(resultsIn(await resume(outer, stored(state), { [pending[0].id]: true }))).toEqual(['{"data":"Settled."}']);
  });

  test.each([true, false])('agents called in one turn share the budget (side by side: %s)', async (readOnly) => {
    const step = toolOf('step', () => 'ok', { readOnly });
    const inner = agentOf(() => ({ ...calls('step'), usage: { inputTokens: 10 } }), [step], { name: 'Inner' });
    const turn = calls(ask('inner'), ask('inner'), ask('inner'));
    const error = await failureOf(run(agentOf([turn], [inner.asTool()], { budget: { tokens: 60 } }), 'Go.'));
    expect(error.code).toBe('token_budget_exceeded');
    expect(error.usage.totalTokens).toBeLessThanOrEqual(readOnly ? 80 : 60);
  });

  test("a driver's error that ends a nested run shows only its code", async () => {
    const down = Object.assign(new Error('connect ECONNREFUSED db.internal'), { code: 'ECONNREFUSED' });
    const query = toolOf('query', fail(down), { onError: 'throw', readOnly: true });
    const inner = agentOf([calls('query')], [query], { name: 'Inner' });
    expect(resultsIn(await run(agentOf([calls(ask('inner')), 'Done.'], [inner.asTool()]), 'Go.'))).toEqual([
      'Error: Inner failed: The tool failed with the system error ECONNREFUSED.',
    ]);
  });

  test("a failing extractOutput does not hide the agent's writes", async () => {
    const inner = agentOf([calls('pay'), 'Paid.'], [toolOf('pay', () => 1)], { name: 'Inner' });
    const outer = agentOf([calls(ask('inner')), 'Done.'], [inner.asTool({ extractOutput: fail(new Error('Odd.')) })]);
    expect(resultsIn(await run(outer, 'Go.'))).toEqual([
      'Error: Inner failed: Odd. Its earlier steps may have taken effect.',
    ]);
  });

  test('a handoff that a circular import left undefined names the remedy', async () => {
    expect((await failureOf(run(agentOf([], [], { handoffs: [undefined] }), 'Go.'))).message).toMatch('() => [other]');
  });

  test('an agent keeps its maskErrors when it is handed control', async () => {
    const charge = toolOf('charge', fail(new Error('card 4111')));
    const billing = agentOf([calls('charge'), 'Sorry.'], [charge], { name: 'Billing', maskErrors: true });
    const result = await run(agentOf([calls('transfer_to_billing')], [], { handoffs: [billing] }), 'Go.');
    expect(resultsIn(result)[1]).toBe('Error: The tool failed with an internal error.');
  });

  test("a guard on an agent's tools outlasts a change of their source", async () => {
    const source = new ToolRegistry([toolOf('old', () => 'ran')]);
    const agent = agentOf([calls('fresh'), 'Done.'], [source]);
    agent.tools.guard(() => false);
    source.replace([toolOf('fresh', () => 'ran')]);
    expect(resultsIn(await run(agent, 'Go.'))).toEqual(['Error: You are not allowed to make this call to fresh.']);
  });

  test("a part in a provider's own format is refused, since guardrails could not read it", async () => {
    const input = [{ role: 'user', content: [{ type: 'input_text', text: 'Hello' }] }];
    expect(await failureOf(run(agentOf([]), input))).toMatchObject({ code: 'invalid_input' });
  });
});

test('no event quotes an invalid answer that a guardrail blocks', async () => {
  const guardrails = { output: [(text) => !text.includes('4111')] };
  const agent = agentOf(['{"n":"card 4111"}'], [], { outputSchema: z.object({ n: z.number() }), guardrails });
  const events: unknown[] = [];
  const error = await failureOf(collect(agent.stream('Go.', { onEvent: (event) => events.push(event) })));
  expect([error.code, events.map(({ type }) => type)]).toEqual(['output_blocked', ['step_start', 'step_end']]);
});
