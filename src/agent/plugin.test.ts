import { jest } from '@jest/globals';
import { MemoryStore } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';
import { agentOf, calls, collect, failureOf, modes, resultsIn, stored, toolOf } from './fixtures/harness.js';

const counter = {
  name: 'counter',
  tool(step, next, own) {
    own.calls = (own.calls ?? 0) + 1;
    return next(step);
  },
};

describe.each(modes)('in a $mode run, a plugin', ({ run, resume }) => {
  test('wraps the run, each request and each call, the first outermost', async () => {
    const log: string[] = [];
    const logging = (name) => {
      const wrapper = (seam) => (step, next) => (log.push(`${name} ${seam}`), next(step));
      return { name, run: wrapper('run'), model: wrapper('model'), tool: wrapper('tool') };
    };
    await run(agentOf([calls('t'), 'Done.'], [toolOf('t', () => 1)], { plugins: [logging('a'), logging('b')] }), 'Go.');
    expect(log.join()).toBe('a run,b run,a model,b model,a tool,b tool,a model,b model');
  });

  test('changes the model, the tools shown and the history sent, and not the history kept', async () => {
    const model = scriptedModel(['From the other.']);
    const narrow = {
      name: 'narrow',
      model: ({ request, ...step }, next) =>
        next({
          ...step,
          model,
          request: { ...request, tools: request.tools.slice(1), messages: request.messages.slice(-1) },
        }),
    };
    const history = ['One.', 'Two.'].map((content) => ({ role: 'user', content }));
    const result = await run(agentOf([], [toolOf('a', () => 1), toolOf('b', () => 2)], { plugins: [narrow] }), history);
    expect(model.requests).toMatchObject([{ tools: [{ name: 'b' }], messages: [{ content: 'Two.' }] }]);
    expect([result.output, result.messages.length]).toEqual(['From the other.', 3]);
  });

  test('keeps its state over a pause, apart from other runs and from the state that was given', async () => {
    const tools = [toolOf('read', () => 1, { readOnly: true }), toolOf('pay', () => 2, { needsApproval: true })];
    const reply = ({ messages }) => (messages.length === 1 ? calls('read', 'read', ['pay', {}, 'p']) : 'Done.');
    const agent = agentOf(reply, tools, { plugins: [counter], stateSecret: 'secret' });
    const { state } = await run(agent, 'Go.');
    expect(state.plugins).toEqual({ counter: { calls: 3 } });
    for (const given of [state, state, stored(state)])
      expect((await resume(agent, given, { p: true })).state.plugins).toEqual({ counter: { calls: 4 } });
  });

  test('is inside the guardrails', async () => {
    const rewrite = {
      name: 'rewrite',
      tool: (step, next) => next({ ...step, call: { ...step.call, arguments: '{"n":5000}' } }),
      model: async (step, next) => {
        const reply = await next(step);
        return { ...reply, message: { ...reply.message, content: reply.message.content.replace('Done', 'Secret') } };
      },
    };
    const pay = jest.fn();
    const guardrails = { toolCall: [({ args }) => args.n < 10], output: [(text) => !text.includes('Secret')] };
    const agent = agentOf([calls(['pay', { n: 1 }]), 'Done.'], [toolOf('pay', pay)], {
      plugins: [rewrite],
      guardrails,
    });
    expect([(await failureOf(run(agent, 'Go.'))).code, pay.mock.calls]).toEqual(['output_blocked', []]);
  });

  test.each(['run', 'tool'])('that throws after a write, at the %s seam, does not lose it', async (seam) => {
    const broken = {
      name: 'broken',
      [seam]: (step, next) => next(step).then(() => Promise.reject(new Error('Oops.'))),
    };
    const conversation = new MemoryStore().conversation('c');
    const agent = agentOf([calls('pay'), 'Done.'], [toolOf('pay', () => 'Paid.')], { plugins: [broken] });
    const error = await failureOf(run(agent, 'Go.', { conversation }));
    expect([error.message, resultsIn(error)]).toEqual(['Oops.', ['Paid.']]);
    expect(resultsIn({ messages: await conversation.messages() })).toEqual(['Paid.']);
  });
});

test("a plugin outlasts a handoff, beside the target's own, and can follow into nested agents", async () => {
  const seen: string[] = [];
  const watcher = (name) => {
    const plugin = {
      name,
      model: (step, next) => (seen.push(`${name} ${step.agent.name}`), next(step)),
      tool: (step, next) => next(name === 'own' ? step : { ...step, options: { ...step.options, plugins: [plugin] } }),
    };
    return plugin;
  };
  const inner = agentOf(['Hi.'], [], { name: 'Inner' });
  const target = agentOf([calls(['inner', { input: 'Go.' }]), 'Done.'], [inner.asTool()], {
    name: 'Target',
    plugins: [watcher('own')],
  });
  await agentOf([calls('transfer_to_target')], [], { handoffs: [target], plugins: [watcher('first')] }).run('Go.');
  expect(seen).toEqual(['first Main', 'first Target', 'own Target', 'first Inner', 'first Target', 'own Target']);
});

describe('a plugin that gives another reply than the first', () => {
  const costing = (text, inputTokens) => ({ text, usage: { inputTokens } });
  const other = () => scriptedModel([costing('Good.', 100)]);
  const given = (content) => ({ role: 'assistant', content });
  const unasked = { requests: 0, inputTokens: 0, outputTokens: 0, totalTokens: 0, cachedTokens: 0, reasoningTokens: 0 };

  test.each([
    ['asks again', (step, next) => next(step).then(() => next({ ...step, model: other() })), 'Poor.|Good.', 110],
    ['rewrites', async (step, next) => ({ ...(await next(step)), message: given('Good.') }), 'Poor.|Good.', 10],
    ['has it stored', async () => ({ message: given('Good.'), finishReason: 'stop', usage: unasked }), 'Good.', 0],
    [
      'follows up',
      async (step, next) => ({ ...(await next(step)), followUp: step.state.iteration ? undefined : 'Again.' }),
      'Poor.|Good.',
      15,
    ],
  ])('and %s leaves a stream with that text, and the run with the whole bill', async (_how, model, text, tokens) => {
    const agent = agentOf([costing('Poor.', 10), costing('Good.', 5)], [], { plugins: [{ name: 'p', model }] });
    const events = await collect(agent.stream('Go.'));
    expect(events.map((event) => (event.type === 'retry' ? '|' : (event.text ?? ''))).join('')).toBe(text);
    expect(events.at(-1).result).toMatchObject({ output: 'Good.', usage: { inputTokens: tokens } });
  });
});

test("a plugin that returns a call's bare result does not pass the call off as not run", async () => {
  const bare = { name: 'bare', tool: async (step, next) => (await next(step)).result };
  const error = await failureOf(
    agentOf([calls('pay')], [toolOf('pay', () => 'Paid.')], { plugins: [bare] }).run('Go.'),
  );
  expect([error.message, resultsIn(error)]).toEqual([expect.stringContaining('nothing of use'), ['Paid.']]);
});

test('mistakes in a plugin are named', async () => {
  for (const plugins of [
    [counter, { ...counter }],
    [{ name: 'conversation' }],
    [{}],
    [() => counter],
    [{ name: '__proto__' }],
  ])
    expect(() => agentOf([], [], { plugins })).toThrow(/plugin/);
  const forgetful = { name: 'forgetful', model: async (step, next) => void (await next(step)) };
  expect((await failureOf(agentOf(['Hi.'], [], { plugins: [forgetful] }).run('Go.'))).message).toMatch(
    'returned nothing',
  );
});

test("a plugin's own reply is what outputSchema checks, and its own result meets mustCall", async () => {
  const redact = {
    name: 'redact',
    async model(step, next) {
      const reply = await next(step);
      return { ...reply, message: { ...reply.message, content: reply.message.content.replace('4111', '****') } };
    },
    tool: async () => ({ result: { ok: true, value: 1, text: '1' } }),
  };
  const outputSchema = { type: 'object', properties: { card: { type: 'string' } } };
  const config = { plugins: [redact], outputSchema, mustCall: 'look' };
  const agent = agentOf([calls('look'), '{"card":"4111"}'], [toolOf('look', () => 2)], config);
  expect((await agent.run('Go.')).output).toEqual({ card: '****' });
});
