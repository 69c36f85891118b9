import { jest } from '@jest/globals';
import { IsInt, Min } from 'class-validator';
import { GuardrailError } from 'toolwright';
import { z } from 'zod';
import { agentOf, calls, failureOf, hang, modes, resultsIn, toolOf } from '../fixtures/harness.js';

class Stock {
  @IsInt() @Min(0) count!: number;
}

describe.each(modes)('in a $mode run', ({ run }) => {
  describe('structured output', () => {
    test('is a validated DTO instance, after a repair', async () => {
      const agent = agentOf(['{"count":-1}', '```json\n{"count":"3"}\n```'], [], { outputSchema: Stock });
      const { output } = await run(agent, 'How many?');
      expect(output).toBeInstanceOf(Stock);
      expect(output).toEqual({ count: 3 });
      expect(agent.model.requests[0].outputSchema.properties).toEqual({ count: { type: 'integer', minimum: 0 } });
      expect(agent.model.requests[1].messages.at(-1).content).toContain('- count: must be at least 0');
    });

    test('may be any Standard Schema, and follows tool calls', async () => {
      const agent = agentOf([calls('look'), '{"output":["a"]}'], [toolOf('look', () => 1)], {
        outputSchema: z.array(z.string()),
      });
      expect((await run(agent, 'List.')).output).toEqual(['a']);
      expect(agent.model.requests[0].outputSchema.type).toBe('object');
    });

    test('gives up after three tries', async () => {
      const error = await failureOf(
        run(
          agentOf(() => 'Three.', [], { outputSchema: Stock }),
          'How many?',
        ),
      );
      expect([error.code, error.usage.requests]).toEqual(['invalid_output', 3]);
    });
  });

  describe('guardrails', () => {
    const noCards = (text) => (/\d{16}/.test(text) ? 'It holds a card number.' : true);
    const card = '4111111111111111';

    test('block input before any request', async () => {
      const agent = agentOf(['Hi.'], [], { guardrails: { input: [noCards] } });
      const error = await failureOf(run(agent, `Pay with ${card}`));
      expect(error).toBeInstanceOf(GuardrailError);
      expect([error.message, agent.model.requests]).toEqual([
        'A guardrail blocked the input: It holds a card number.',
        [],
      ]);
      expect((await run(agent, 'Hello')).output).toBe('Hi.');
    });

    test.each([
      `It is ${card}.`,
      { text: `Using ${card}.`, ...calls('look') },
      { text: card, finishReason: 'refusal' },
    ])('keep blocked text out of events, errors and the history (%#)', async (reply) => {
      const onEvent = jest.fn();
      const error = await failureOf(
        run(agentOf([reply], [], { guardrails: { output: [noCards] } }), 'Card?', { onEvent }),
      );
      expect([error.code, error.usage.requests]).toEqual(['output_blocked', 1]);
      expect(JSON.stringify([onEvent.mock.calls, error.state, error.message])).not.toContain(card);
    });

    test('block a call before approval, and the run goes on', async () => {
      const pay = jest.fn();
      const guardrails = { toolCall: [({ args }, ctx) => args.amount <= ctx.context.limit || 'Over the limit.'] };
      const agent = agentOf(
        [calls(['pay', { amount: 500 }]), 'Sorry.'],
        [toolOf('pay', pay, { needsApproval: true })],
        { guardrails },
      );
      expect(resultsIn(await run(agent, 'Pay.', { context: { limit: 100 } }))).toEqual([
        'Error: This call was blocked, so it did not run: Over the limit.',
      ]);
      expect(pay).not.toHaveBeenCalled();
    });

    test('on calls also cover the calls of a nested agent', async () => {
      const pay = jest.fn();
      const inner = agentOf([calls('pay'), 'Blocked.'], [toolOf('pay', pay)], { name: 'Inner' });
      const guardrails = { toolCall: [({ tool }) => tool.name !== 'pay'] };
      await run(agentOf([calls(['inner', { input: 'Pay.' }]), 'Done.'], [inner.asTool()], { guardrails }), 'Go.');
      expect([pay.mock.calls.length, inner.model.requests.length]).toEqual([0, 2]);
    });

    test('that throw let nothing through', async () => {
      const broken = () => Promise.reject(new Error('Moderation is down.'));
      await expect(run(agentOf(['Hi.'], [], { guardrails: { output: [broken] } }), 'Hi')).rejects.toThrow(
        'Moderation is down.',
      );
    });
  });

  describe('budgets', () => {
    test('tokens stop the next request', async () => {
      const agent = agentOf(() => ({ ...calls('look'), usage: { inputTokens: 60 } }), [toolOf('look', () => 1)], {
        budget: { tokens: 100 },
      });
      const error = await failureOf(run(agent, 'Go.'));
      expect([error.code, error.usage.totalTokens, resultsIn(error)]).toEqual([
        'token_budget_exceeded',
        120,
        ['1', '1'],
      ]);
    });

    test('time cancels the run', async () => {
      const error = await failureOf(
        run(agentOf([calls('wait')], [toolOf('wait', hang)], { budget: { timeMs: 20 } }), 'Go.'),
      );
      expect(error.code).toBe('time_budget_exceeded');
    });
  });
});
