import { jest } from '@jest/globals';
import { ToolRegistry } from 'toolwright';
import {
  agentOf,
  calls,
  collect,
  expectWholeHistory,
  failureOf,
  hang,
  modes,
  resultsIn,
  stored,
  tick,
  toolOf,
} from '../fixtures/harness.js';

const ask = (name, id?) => [name, { input: 'Hello' }, id];
const usage = { inputTokens: 10 };
/** Calls once, then answers; it keeps no position, so it serves any number of runs. */
const callThen =
  (turn, text) =>
  ({ messages }) =>
    messages.at(-1).role === 'user' ? { ...turn, usage } : { text, usage };

describe.each(modes)('in a $mode run', ({ run, resume }) => {
  describe('an agent as a tool', () => {
    test('runs beside other specialists, with the context, trace and usage of its caller', async () => {
      const [log, seen] = [[], []];
      const look = toolOf(
        'look',
        async (_args, ctx) => (log.push('+'), seen.push(ctx), await tick(), await tick(), log.push('-')),
        { readOnly: true },
      );
      const specialist = (name, text) => agentOf(callThen(calls('look'), text), [look], { name });
      const tools = [
        specialist('Spanish', 'Hola').asTool(),
        specialist('French', 'Salut').asTool({ name: 'fr', extractOutput: ({ output }) => `${output}!` }),
      ];
      const result = await run(agentOf(callThen(calls(ask('spanish'), ask('fr')), 'Done.'), tools), 'Go.', {
        context: 'ada',
      });
      expect(resultsIn(result)).toEqual(['Hola', 'Salut!']);
      expect(log.join('')).toBe('++--');
      expect(result.usage).toMatchObject({ requests: 6, inputTokens: 60 });
      expect(seen).toMatchObject(
        ['Spanish', 'French'].map((agentName) => ({ agentName, context: 'ada', traceId: result.state.traceId })),
      );
    });

    test('pauses its caller, and after resuming nothing finished runs again', async () => {
      const [pay, note] = [jest.fn(), jest.fn()];
      const main = () => {
        const tools = [toolOf('note', note), toolOf('pay', pay, { needsApproval: true })];
        const inner = agentOf(callThen(calls('note', ['pay', {}, 'p']), 'Paid.'), tools, { name: 'Inner' });
        const middle = agentOf(callThen(calls(ask('inner', 'i')), 'Relayed.'), [inner.asTool()], { name: 'Middle' });
        return agentOf(callThen(calls('note', ask('middle', 'm')), 'Done.'), [
          toolOf('note', note),
          middle.asTool({ needsApproval: true }),
        ]);
      };
      const first = await run(main(), 'Go.');
      const second = await resume(main(), stored(first.state), { m: true });
      expect(second.pending).toMatchObject([{ callId: 'p', name: 'pay', arguments: {}, agentName: 'Inner' }]);
      expect((await resume(main(), stored(second.state), {})).pending).toEqual(second.pending);
      const done = await resume(main(), stored(second.state), { p: true });
      expect([done.output, done.state.usage.requests, pay.mock.calls.length, note.mock.calls.length]).toEqual([
        'Done.',
        6,
        1,
        2,
      ]);
    });

    test('is cancelled with its caller, and what it spent still counts', async () => {
      const controller = new AbortController();
      let signal;
      const inner = agentOf(
        [calls('wait')],
        [toolOf('wait', (_args, ctx) => (({ signal } = ctx), controller.abort(), hang()))],
        { name: 'Inner' },
      );
      const error = await failureOf(run(agentOf([calls(ask('inner'))], [inner.asTool()]), 'Go.', controller));
      expect([error.code, signal.aborted, error.usage.requests]).toEqual(['aborted', true, 2]);
      expect(resultsIn(error)[0]).toMatch(/outcome is unknown/);
    });

    test('that fails after a write says so to the calling model', async () => {
      const inner = agentOf([calls('write'), new Error('Overloaded.')], [toolOf('write', () => 1)], { name: 'Inner' });
      expect(resultsIn(await run(agentOf([calls(ask('inner')), 'Sorry.'], [inner.asTool()]), 'Go.'))).toEqual([
        'Error: Inner failed: Overloaded. Its earlier steps may have taken effect.',
      ]);
    });

    test('cannot nest without end', async () => {
      const registry = new ToolRegistry();
      const agent = agentOf(callThen(calls(ask('main')), 'Done.'), registry, { maxDepth: 2 });
      registry.replace([agent.asTool()]);
      expect((await run(agent, 'Go.')).usage.requests).toBe(6);
      expect(resultsIn(agent.model.requests[3])[0]).toMatch(/too deep/);
    });

    test("stays within its caller's token budget", async () => {
      const inner = agentOf(() => ({ ...calls('look'), usage }), [toolOf('look', () => 1)], { name: 'Inner' });
      const error = await failureOf(
        run(agentOf(callThen(calls(ask('inner')), 'Done.'), [inner.asTool()], { budget: { tokens: 30 } }), 'Go.'),
      );
      expect([error.code, error.usage.totalTokens]).toEqual(['token_budget_exceeded', 30]);
    });

    test('is charged once for what it spent before a pause', async () => {
      const pay = toolOf('pay', () => 'Paid.', { needsApproval: true });
      const inner = agentOf([{ ...calls('pay'), usage: { inputTokens: 40 } }, 'Settled.'], [pay], { name: 'Inner' });
      const outer = agentOf([calls(ask('inner')), 'Done.'], [inner.asTool()], { budget: { tokens: 50 } });
      const { state, pending } = await run(outer, 'Go.');
      expect(resultsIn(await resume(outer, state, { [pending[0].id]: true }))).toEqual(['Settled.']);
    });
  });

  describe('a handoff', () => {
    function team(config = {}) {
      const billing = agentOf(
        ({ messages }) => (messages.at(-1).name === 'refund' ? 'Refunded.' : calls(['refund', {}, 'r'])),
        [toolOf('refund', (_args, ctx) => ctx.agentName, { needsApproval: true })],
        {
          name: 'Billing desk',
          instructions: 'Bill.',
          handoffs: () => [triage],
        },
      );
      const sales = agentOf([], [], { name: 'Sales' });
      const triage = agentOf([calls('transfer_to_billing_desk', 'transfer_to_sales')], [], {
        handoffs: [billing, sales],
        ...config,
      });
      return { triage, billing };
    }

    test('gives the history to the first agent named, and lasts over a pause', async () => {
      const { triage, billing } = team();
      const paused = await run(triage, 'Refund me.');
      expect(billing.model.requests[0]).toMatchObject({
        instructions: 'Bill.',
        tools: [{ name: 'refund' }, { name: 'transfer_to_main' }],
      });
      const result = await resume(team().triage, stored(paused.state), { r: true });
      expect([result.output, result.agentName]).toEqual(['Refunded.', 'Billing desk']);
      expect(resultsIn(result)).toEqual([
        expect.stringMatching(/^Transferred/),
        expect.stringMatching(/Not transferred/),
        'Billing desk',
      ]);
      expectWholeHistory(result.messages);
    });

    test('is reported once', async () => {
      const onEvent = jest.fn();
      await run(team().triage, 'Go.', { onEvent });
      expect(onEvent.mock.calls.flat().filter(({ type }) => type === 'handoff')).toEqual([
        { type: 'handoff', from: 'Main', to: 'Billing desk' },
      ]);
    });

    test("does not escape the first agent's guardrails", async () => {
      const { triage } = team({ guardrails: { output: [(text) => !text.includes('Refunded')] } });
      await expect(resume(triage, (await run(triage, 'Go.')).state, { r: true })).rejects.toMatchObject({
        code: 'output_blocked',
      });
    });
  });
});

test("a nested agent's events are wrapped, so that its text is not taken for the answer", async () => {
  const inner = agentOf(['Hola'], [], { name: 'Inner' });
  const events = await collect(agentOf([calls(ask('inner', 'c')), 'Done.'], [inner.asTool()]).stream('Go.'));
  expect(events.filter(({ type }) => type === 'text')).toEqual([{ type: 'text', text: 'Done.' }]);
  expect(events).toContainEqual({
    type: 'nested',
    callId: 'c',
    agentName: 'Inner',
    event: { type: 'text', text: 'Hola' },
  });
});

test('an agent tool is readOnly only when all its tools are', () => {
  const [read, write] = [toolOf('read', () => 1, { readOnly: true }), toolOf('write', () => 1)];
  expect([agentOf([], [read]).asTool().readOnly, agentOf([], [read, write]).asTool().readOnly]).toEqual([true, false]);
});

test('called outside an agent, an agent tool asks the approve callback', async () => {
  const pay = jest.fn();
  const registry = new ToolRegistry([
    agentOf(callThen(calls('pay'), 'Paid.'), [toolOf('pay', pay, { needsApproval: true })]).asTool(),
  ]);
  expect((await registry.call('main', { input: 'Pay.' })).error.code).toBe('approval_required');
  expect(pay).not.toHaveBeenCalled();
  expect((await registry.call('main', { input: 'Pay.' }, { approve: () => true })).text).toBe('Paid.');
});
