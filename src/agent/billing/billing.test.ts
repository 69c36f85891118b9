import { jest } from '@jest/globals';
import * as library from '@pydantic/genai-prices';
import fc from 'fast-check';
import { Agent, MemoryStore, RunError, ToolwrightError, openaiModel } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';
import { agentOf, calls, failureOf, hang, modes, stored, toolOf } from '../fixtures/harness.js';

const named = (name, replies, provider = 'test') => ({ ...scriptedModel(replies), name, provider });
const usage = { inputTokens: 1000, outputTokens: 100 };
const prices = { big: { input: 10, output: 50 }, small: { input: 1, output: 5 } };
const look = toolOf('look', () => 'seen', { readOnly: true });
const pay = toolOf('pay', () => 'paid', { needsApproval: true });
const callThenAnswer =
  (name) =>
  ({ messages }) =>
    messages.at(-1).role === 'user' ? { ...calls([name, { input: 'Go' }]), usage } : { text: 'Done.', usage };

async function costOfOne(model, given) {
  return (await new Agent({ name: 'Main', model, prices: given }).run('Hi')).usage.cost;
}

describe('prices', () => {
  const counts = {
    inputTokens: 1000,
    cachedTokens: 600,
    cacheWriteTokens: 300,
    outputTokens: 200,
    reasoningTokens: 150,
  };
  const claude = (extra = {}) =>
    named('claude-sonnet-4-5', [{ text: 'Hi', usage: { ...counts, ...extra } }], 'anthropic');
  const sonnet = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 };

  test('each kind of token has its own, in a list and in the library', async () => {
    expect(await costOfOne(claude(), { 'claude-sonnet-4-5': sonnet })).toBe(0.004605);
    expect(await costOfOne(claude(), library)).toBe(0.004605);
    expect(await costOfOne(claude({ longCacheWriteTokens: 100 }), library)).toBe(0.00483);
    const long = { 'anthropic/claude-sonnet-4-5': { ...sonnet, longCacheWrite: 6 } };
    expect(await costOfOne(claude({ longCacheWriteTokens: 100 }), long)).toBe(0.00483);
  });

  test("the application's come before the provider's figure, and that before the library's", async () => {
    expect(await costOfOne(claude({ cost: 7 }), [() => 2, library])).toBe(2);
    expect(await costOfOne(claude({ cost: 7 }), [prices, library])).toBe(7);
    expect(await costOfOne(claude({ cost: 7 }), undefined)).toBe(7);
  });

  test.each([
    ['no prices', claude(), undefined],
    ['another model', claude(), prices],
    ['a name that objects have', named('constructor', [{ text: 'Hi', usage }]), prices],
    ['a reply with no counts', named('big', [{ text: 'Hi', usage: undefined }]), prices],
    ['a long write with no price', claude({ longCacheWriteTokens: 1 }), { 'claude-sonnet-4-5': sonnet }],
    ['a local model that others sell', named('gpt-oss-20b', [{ text: 'Hi', usage }], 'ollama'), library],
    ['counts that do not add up', claude({ cachedTokens: 5000 }), library],
    ['a function that gives NaN', claude(), () => NaN],
  ])('%s is unknown, not free', async (_case, model, given) => {
    expect(await costOfOne(model, given)).toBeUndefined();
  });

  test("a gateway does not get OpenAI's prices from the library", async () => {
    const completion = {
      choices: [{ message: { content: 'Hi' }, finish_reason: 'stop' }],
      usage: { prompt_tokens: 1000, completion_tokens: 100 },
    };
    const at = (baseURL) =>
      openaiModel('gpt-5', { baseURL, api: 'chat', apiKey: 'key', fetch: async () => Response.json(completion) });
    expect(await costOfOne(at('https://api.openai.com/v1'), library)).toBe(0.00225);
    expect(await costOfOne(at('https://gateway.example/v1'), library)).toBeUndefined();
  });

  test.each([{ input: 1 }, { input: 1, output: '2' }, { input: 1, output: 2, cached: 0.1 }, null])(
    '%j is refused',
    (price) => expect(() => agentOf([], [], { prices: { big: price } })).toThrow('the price of "big" must be'),
  );
});

describe.each(modes)('$mode', ({ run, resume }) => {
  test('steps name their agent and model, and an inner agent is priced and reported by the outer', async () => {
    const onUsage = jest.fn();
    const inner = new Agent({ name: 'Inner', model: named('small', callThenAnswer('look')), tools: [look], onUsage });
    const model = named('big', callThenAnswer('inner'));
    const agent = new Agent({ name: 'Main', model, tools: [inner.asTool()], prices, onUsage });
    const result = await run(agent, 'Go', { context: 'tenant' });
    expect(result.usage.steps.map((it) => [it.agentName, it.iteration, it.model, it.cost])).toEqual([
      ['Main', 1, 'big', 0.015],
      ['Inner', 1, 'small', 0.0015],
      ['Inner', 2, 'small', 0.0015],
      ['Main', 2, 'big', 0.015],
    ]);
    expect(result.usage.cost).toBe(0.033);
    expect(onUsage.mock.calls.map(([step, ctx]) => [step, ctx.context])).toEqual(
      result.usage.steps.map((step) => [step, 'tenant']),
    );
  });

  test('a resumed run reports only what it adds', async () => {
    const agent = new Agent({ name: 'Main', model: named('big', callThenAnswer('pay')), tools: [pay], prices });
    const paused = await run(agent, 'Go');
    const waiting = await resume(agent, stored(paused.state));
    const done = await resume(agent, stored(waiting.state), { [paused.pending[0].id]: true });
    expect([paused, waiting, done].map(({ usage }) => [usage.requests, usage.inputTokens, usage.cost])).toEqual([
      [1, 1000, 0.015],
      [0, 0, 0],
      [1, 1000, 0.015],
    ]);
    expect(done.state.usage).toMatchObject({ requests: 2, cost: 0.03 });
  });

  test('a reply is counted although a guardrail throws on it', async () => {
    const output = [() => Promise.reject(new Error('The moderation service is down.'))];
    const error = await failureOf(run(agentOf([{ text: 'Hi', usage }], [], { guardrails: { output } }), 'Go'));
    expect(error.usage.totalTokens).toBe(1100);
  });

  test('a listener that fails ends the run before another request, and the reply is kept', async () => {
    const agent = agentOf(callThenAnswer('look'), [look]);
    const error = await failureOf(run(agent, 'Go', { onUsage: () => Promise.reject(new Error('No ledger.')) }));
    expect([error.message, error.usage.requests, error.messages.length]).toEqual(['No ledger.', 1, 3]);
  });

  describe('budget.cost', () => {
    const looping = (name) => named(name, () => ({ ...calls('look'), usage }));

    test('stops the next request, also inside another agent', async () => {
      const inner = new Agent({ name: 'Inner', model: looping('big'), tools: [look] });
      const model = named('small', callThenAnswer('inner'));
      const agent = new Agent({ name: 'Main', model, tools: [inner.asTool()], prices, budget: { cost: 0.03 } });
      const error = await failureOf(run(agent, 'Go'));
      expect([error.code, error.usage.cost]).toEqual(['cost_budget_exceeded', 0.0315]);
    });

    test('refuses a model with no price before anything is spent, also a fallback', async () => {
      const agent = new Agent({ name: 'Main', model: [looping('big'), looping('new')], prices });
      const error = await failureOf(run(agent, 'Go', { budget: { cost: 1 } }));
      expect([error.code, error.usage.requests]).toEqual(['unknown_cost', 0]);
      expect(error.message).toContain('the price of new is unknown');
    });

    test('goes by estimates when a server gives no counts', async () => {
      const agent = new Agent({
        name: 'Main',
        model: named('big', () => ({ ...calls('look'), usage: undefined })),
        tools: [look],
        prices,
      });
      const error = await failureOf(run(agent, 'Go', { budget: { cost: 0.001 } }));
      expect([error.code, error.usage.requests, error.usage.cost]).toEqual(['cost_budget_exceeded', 2, undefined]);
    });

    test("an inner agent's model with no price ends the whole run", async () => {
      const tools = [new Agent({ name: 'Inner', model: looping('new') }).asTool()];
      const agent = new Agent({ name: 'Main', model: named('small', callThenAnswer('inner')), tools, prices });
      expect((await failureOf(run(agent, 'Go', { budget: { cost: 1 } }))).code).toBe('unknown_cost');
    });

    test.each(['onDiscarded', 'onContinued'])('stops a model that sends several requests, at %s', async (listener) => {
      async function respond(request) {
        for (;;) request[listener](usage);
      }
      const agent = new Agent({ name: 'Main', model: { name: 'big', provider: 'test', respond }, prices });
      const error = await failureOf(run(agent, 'Go', { budget: { cost: 0.04 } }));
      expect([error.code, error.usage.requests]).toEqual(['cost_budget_exceeded', 3]);
    });
  });

  test.each(['onUsage', 'prices'])('a fault in %s inside an inner agent ends the outer run', async (option) => {
    const tools = [agentOf([{ text: 'Hi', usage }], [], { name: 'Inner' }).asTool()];
    const failing = ({ agentName }) => {
      if (agentName === 'Inner') throw new Error('No ledger.');
    };
    const error = await failureOf(run(agentOf(callThenAnswer('inner'), tools, { [option]: failing }), 'Go'));
    expect([error.message, error.usage.requests]).toEqual(['No ledger.', 2]);
  });

  test('a listener that hangs does not keep a run past its time', async () => {
    const agent = agentOf([{ text: 'Hi', usage }], [], { onUsage: hang, budget: { timeMs: 20 } });
    expect((await failureOf(run(agent, 'Go'))).code).toBe('time_budget_exceeded');
  });

  describe('a budget for one run', () => {
    const agent = () => agentOf(callThenAnswer('pay'), [pay], { budget: { tokens: 5000 } });

    test('holds through a pause, until another is given', async () => {
      const paused = await run(agent(), 'Go', { budget: { tokens: 1000 } });
      const error = await failureOf(resume(agent(), stored(paused.state), { [paused.pending[0].id]: true }));
      expect(error.code).toBe('token_budget_exceeded');
      expect((await resume(agent(), stored(error.state), {}, { budget: { tokens: Infinity } })).output).toBe('Done.');
    });

    test('that is used up asks nothing, and one that is no number is refused', async () => {
      const error = await failureOf(run(agent(), 'Go', { budget: { cost: 0 } }));
      expect([error.code, error.usage.requests]).toEqual(['cost_budget_exceeded', 0]);
      for (const budget of [{ cost: NaN }, { cost: null }, { token: 5 }, 5])
        await expect(run(agent(), 'Go', { budget })).rejects.toMatchObject({ code: 'invalid_option' });
    });
  });
});

test('a reader who leaves has been told of every request, with a guess for the one that was cut short', async () => {
  const text = 'word '.repeat(700);
  const agent = agentOf(
    [
      { ...calls('look'), usage },
      (request) => (request.onCounts({ inputTokens: 50 }), request.onText(text), new Promise(() => {})),
    ],
    [look],
  );
  const steps = [];
  const onUsage = (step) => new Promise((resolve) => setTimeout(() => resolve(steps.push(step)), 5));
  for await (const event of agent.stream('Go', { onUsage })) if (event.type === 'text') break;
  expect(steps).toMatchObject([
    { totalTokens: 1100 },
    { totalTokens: 50, discarded: true, estimate: { inputTokens: 0, outputTokens: 1000 } },
  ]);
});

test('however runs pause, fail, fall back and resume, results and listeners each have every token once', async () => {
  const moves = fc.array(fc.constantFrom('look', 'pay', 'inner', 'cut', 'down', 'broken'), { maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(moves, fc.boolean(), async (script, isStored) => {
      const left = [...script];
      let [billed, heard, reported] = [0, 0, 0];
      const respond = async ({ onDiscarded, tools }) => {
        const move = left.shift();
        if (move === 'down') throw new ToolwrightError('model_unreachable', 'Down.');
        const counts = { inputTokens: 2 ** left.length };
        billed += counts.inputTokens;
        if (move === 'cut' || move === 'broken') {
          onDiscarded(counts);
          throw new ToolwrightError(move === 'cut' ? 'model_reply_cut' : 'model_request_refused', 'Failed.');
        }
        const isCall = tools.some(({ name }) => name === move);
        const toolCalls = isCall ? [{ id: '', name: move, arguments: '{"input":"Go"}' }] : undefined;
        return { message: { role: 'assistant', content: 'Fine.', toolCalls }, finishReason: 'stop', usage: counts };
      };
      const model = ['a', 'b'].map((name) => ({ name, provider: 'test', respond }));
      const inner = new Agent({ name: 'Inner', model, tools: [look, pay], maxIterations: 20 });
      const agent = new Agent({ name: 'Main', model, tools: [look, pay, inner.asTool()], maxIterations: 20 });
      const conversation = isStored ? new MemoryStore().conversation('c') : undefined;
      const options = { conversation, onUsage: (step) => (heard += step.inputTokens) };

      let end = await agent.run('Go', options).catch(RunError.of);
      for (reported += end.usage.inputTokens; end.status !== 'completed'; reported += end.usage.inputTokens) {
        const decisions = Object.fromEntries((end.pending ?? []).map(({ id }) => [id, true]));
        end = await agent.resume(stored(end.state), decisions, options).catch(RunError.of);
      }
      expect([heard, reported, end.state.usage.inputTokens]).toEqual([billed, billed, billed]);
    }),
    { seed: 16, numRuns: 300 },
  );
});
