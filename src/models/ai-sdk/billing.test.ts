import { createOpenAICompatible as compatible6 } from '@ai-sdk/openai-compatible';
import { createOpenAICompatible as compatible7 } from 'ai-sdk-openai-compatible-7';
import { openaiModel } from 'toolwright';
import { aiSdkModel } from 'toolwright/interop';
import { agentOn } from './fixtures/agent.js';
import {
  WAYS,
  claudeEvents,
  claudeSays,
  geminiSays,
  listen,
  serveClaude,
  serveGemini,
  sse,
  text,
} from './fixtures/servers.js';

const claude = (sdk) => async (replies) => (await serveClaude(sdk, replies)).anthropic('claude-sonnet-4-5');
const gemini = (sdk) => async (replies) => (await serveGemini(sdk, replies)).google('gemini-2.5-flash');
const asChunk = ({ choices: [{ message, ...choice }], usage }) => [{ choices: [{ ...choice, delta: message }], usage }];
const compatible = (sdk) => async (replies) =>
  (sdk === 6 ? compatible6 : compatible7)({ name: 'x', ...(await listen(replies, asChunk)) })('m');
const direct = async (replies, options = {}) =>
  openaiModel('m', { baseURL: (await listen(replies, asChunk)).baseURL, apiKey: 'none', ...options });

const [START, ...REST] = claudeEvents(claudeSays([text('A')], { usage: { input_tokens: 500, output_tokens: 1 } }));
const CLAUDE = [
  START,
  { type: 'message_delta', delta: {}, usage: { input_tokens: null, output_tokens: 40 } },
  ...REST.slice(0, 2),
];
const GEMINI = [
  geminiSays([{ text: 'A' }], { finishReason: undefined }, { promptTokenCount: 500, candidatesTokenCount: 40 }),
];
const CHAT = [{ choices: [{ delta: { content: 'A' } }], usage: { prompt_tokens: 500, completion_tokens: 40 } }];
const ONCE = { maxRetries: 0, timeoutMs: 400 };
const once = (serve) => async (replies) => aiSdkModel(await serve(replies), ONCE);

describe.each([
  ...[6, 7].flatMap((sdk) => [
    [`Claude on AI SDK ${sdk}`, once(claude(sdk)), CLAUDE],
    [`Gemini on AI SDK ${sdk}`, once(gemini(sdk)), GEMINI],
    [`a compatible server on AI SDK ${sdk}`, once(compatible(sdk)), CHAT],
  ]),
  ['a compatible server', (replies) => direct(replies, ONCE), CHAT],
] as any[])('the counts so far of %s', (_name, serve, events) => {
  test.each(['is left', 'stalls', 'breaks', 'closes'])('are billed when the stream %s', async (fate) => {
    let open;
    const model = await serve([(response) => (open = sse(response, events))]);
    const steps = [];
    const read = async () => {
      for await (const { type } of agentOn(model, { onUsage: (step) => steps.push(step) }).stream('Go.')) {
        if (type !== 'text') continue;
        if (fate === 'is left') break;
        if (fate === 'breaks') open.destroy();
        if (fate === 'closes') open.end();
      }
    };
    await read().catch(() => undefined);
    expect(steps).toMatchObject([{ inputTokens: 500, outputTokens: 40, discarded: true }]);
  });
});

describe.each(WAYS)('AI SDK $sdk, $mode', ({ sdk, run }) => {
  const paused = claudeSays([text('Looking. ')], { stop_reason: 'pause_turn' });

  test('each request of a paused turn is a step', async () => {
    const { usage } = await run(agentOn(await claude(sdk)([paused, paused, claudeSays([text('Done.')])])));
    expect(usage.steps.map(({ inputTokens, discarded }) => [inputTokens, discarded])).toEqual(
      Array(3).fill([7, undefined]),
    );
  });

  test('a budget stops a paused turn', async () => {
    const { anthropic, bodies } = await serveClaude(sdk, [paused]);
    await expect(run(agentOn(anthropic('claude-sonnet-4-5'), { budget: { tokens: 15 } }))).rejects.toMatchObject({
      code: 'token_budget_exceeded',
      usage: { requests: 2, totalTokens: 20 },
    });
    expect(bodies).toHaveLength(2);
  });

  test("what Gemini's hosted tools read is input", async () => {
    const counts = { promptTokenCount: 100, toolUsePromptTokenCount: 5000, candidatesTokenCount: 20 };
    const { usage } = await run(agentOn(await gemini(sdk)([geminiSays([{ text: 'A' }], {}, counts)])));
    expect(usage).toMatchObject({ inputTokens: 5100, outputTokens: 20 });
  });

  test.each([
    [{ prompt_tokens: 100, completion_tokens: null }, undefined],
    [{ prompt_tokens: 100, completion_tokens: null, total_tokens: 100 }, undefined],
    [{ prompt_tokens: null, completion_tokens: 20 }, undefined],
    [{ prompt_tokens: 100, completion_tokens: null, total_tokens: 120 }, 0.00014],
  ])('a side that %j leaves out is not free', async (usage, cost) => {
    const reply = { choices: [{ message: { role: 'assistant', content: 'A' }, finish_reason: 'stop' }], usage };
    for (const serve of [compatible(sdk), direct]) {
      const agent = agentOn(await serve([reply]), { prices: { m: { input: 1, output: 2 } } });
      expect((await run(agent)).usage.cost).toBe(cost);
    }
  });

  test('a reply that fills the window is billed, withdrawn, and asked for with a shorter prompt', async () => {
    const full = claudeSays([text('Half')], { stop_reason: 'model_context_window_exceeded' });
    const { anthropic, bodies } = await serveClaude(sdk, [full, claudeSays([text('Done.')])]);
    const history = Array.from({ length: 21 }, (_, n) => ({
      role: n % 2 ? 'assistant' : 'user',
      content: 'word '.repeat(400),
    }));
    const { output, usage, events } = await run(agentOn(anthropic('claude-sonnet-4-5')), history);
    expect([output, usage.steps[0]]).toMatchObject(['Done.', { inputTokens: 7, discarded: true }]);
    expect(JSON.stringify(bodies.at(-1)).length).toBeLessThan(JSON.stringify(bodies[0]).length);
    const shown = events?.filter(({ type }) => type === 'text' || type === 'retry').map(({ text }) => text);
    if (shown) expect(shown).toEqual(['Half', undefined, 'Done.']);
  });
});
