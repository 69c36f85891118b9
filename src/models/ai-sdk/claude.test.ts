import { createAmazonBedrock } from '@ai-sdk/amazon-bedrock';
import { createAnthropic } from '@ai-sdk/anthropic';
import fc from 'fast-check';
import { file } from 'toolwright';
import { aiSdkModel } from 'toolwright/interop';
import { z } from 'zod';
import { ask } from '../fixtures/loopback.js';
import { FOREIGN, agentOn, toolOf } from './fixtures/agent.js';
import { WAYS, claudeEvents, claudeSays, listen, serveClaude, sse, text, use } from './fixtures/servers.js';

const SONNET = 'claude-sonnet-4-5';
const DONE = claudeSays([text('Done.')]);
const THOUGHT = { type: 'thinking', thinking: 'Hm.', signature: 'signed' };
const SEARCH = { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: 'q' } };
const PAGE = { url: 'https://example.com/a', title: 'A' };
const FOUND = {
  type: 'web_search_tool_result',
  tool_use_id: 'srvtoolu_1',
  content: [{ type: 'web_search_result', ...PAGE, encrypted_content: 'e', page_age: null }],
};
const CITED = text('It is so.', {
  citations: [{ type: 'web_search_result_location', ...PAGE, cited_text: 'so', encrypted_index: 'i' }],
});

test('a model learns where its server is', async () => {
  const server = await listen([DONE]);
  const { model } = agentOn(createAnthropic(server)(SONNET));
  await ask(model);
  expect([model.provider, model.baseURL]).toEqual(['anthropic', server.baseURL]);
});

const blocksOf = ({ tools = [], system = [], messages }) => [
  ...tools,
  ...system,
  ...messages.flatMap((it) => it.content),
];
const marksOf = (body) => blocksOf(body).flatMap((block, index) => (block.cache_control ? [index] : []));
const unmarked = (body) => blocksOf(body).map((block) => ({ ...block, cache_control: undefined }));

describe.each(WAYS)('AI SDK $sdk, $mode', ({ sdk, mode, run }) => {
  test('each request reads all that the one before cached, however many calls a turn makes', async () => {
    const property = fc.asyncProperty(fc.array(fc.integer({ min: 1, max: 25 }), { maxLength: 3 }), async (widths) => {
      const turns = widths.map((length, turn) =>
        claudeSays(Array.from({ length }, (_, i) => use(`t${turn}_${i}`, 'look', { i, turn }))),
      );
      const { anthropic, bodies } = await serveClaude(sdk, [...turns, DONE]);
      await run(agentOn(anthropic(SONNET)));
      bodies.forEach((body, index) => {
        const before = index > 0 ? unmarked(bodies[index - 1]) : [];
        expect(marksOf(body)).toEqual([0, 1, ...(index > 0 ? [before.length - 1] : []), blocksOf(body).length - 1]);
        expect(unmarked(body).slice(0, before.length)).toEqual(before);
      });
    });
    await fc.assert(property, { seed: 16, numRuns: 5 });
  });

  test('counts cache reads and writes apart', async () => {
    const usage = {
      input_tokens: 7,
      output_tokens: 3,
      cache_read_input_tokens: 100,
      cache_creation_input_tokens: 20,
      cache_creation: { ephemeral_5m_input_tokens: 0, ephemeral_1h_input_tokens: 20 },
    };
    const { anthropic, bodies } = await serveClaude(sdk, [{ ...DONE, usage }]);
    const steps = [];
    await run(agentOn(aiSdkModel(anthropic(SONNET), { cache: '1h' }), { onUsage: (step) => steps.push(step) }));
    expect(bodies[0].system[0].cache_control).toEqual({ type: 'ephemeral', ttl: '1h' });
    expect(steps).toMatchObject([
      { provider: 'anthropic', inputTokens: 127, cachedTokens: 100, cacheWriteTokens: 20, longCacheWriteTokens: 20 },
    ]);
  });

  test.each([
    [SONNET, { thinking: { type: 'enabled', budget_tokens: 4096 } }],
    ['claude-opus-4-7', { thinking: { type: 'adaptive', display: 'summarized' }, output_config: { effort: 'low' } }],
  ])('%s thinks, and is not forced to call', async (name, expected) => {
    const { anthropic, bodies } = await serveClaude(sdk, [claudeSays([THOUGHT, use('t1')]), DONE]);
    const result = await run(agentOn(anthropic(name), { mustCall: 'look', modelSettings: { reasoningEffort: 'low' } }));
    expect(bodies).toMatchObject([{ ...expected, tool_choice: { type: 'auto' } }, expected]);
    expect(bodies[1].messages[1].content).toEqual([THOUGHT, use('t1')]);
    expect(result.messages[1].reasoning).toBe('Hm.');
    if (mode === 'streamed')
      expect(result.events).toContainEqual(expect.objectContaining({ type: 'reasoning', text: 'Hm.' }));
  });

  test('searches the web through a pause, with citations, and is sent all of it again', async () => {
    const paused = claudeSays([text('Looking. '), SEARCH], { stop_reason: 'pause_turn' });
    const { anthropic, bodies } = await serveClaude(sdk, [paused, claudeSays([FOUND, CITED]), DONE]);
    const agent = agentOn(anthropic(SONNET), {
      tools: [anthropic.tools.webSearch_20250305({ maxUses: 2 }), toolOf('look')],
    });
    const { output, messages, usage } = await run(agent);
    expect(bodies[0].tools).toMatchObject([
      { type: 'web_search_20250305', name: 'web_search', max_uses: 2 },
      { name: 'look' },
    ]);
    expect(bodies[1].messages.at(-1)).toEqual({ role: 'assistant', content: paused.content });
    expect([output, usage.inputTokens, usage.outputTokens]).toEqual(['Looking. It is so.', 14, 6]);
    expect(messages[1].citations).toEqual([{ ...PAGE, start: 9, end: 18 }]);

    await run(agent, [...JSON.parse(JSON.stringify(messages)), { role: 'user', content: 'More.' }]);
    expect(bodies[2].messages[1].content).toEqual([...paused.content, FOUND, CITED]);
  });

  test('a hosted call that was put off goes back while its result can still come', async () => {
    const { anthropic, bodies } = await serveClaude(sdk, [
      claudeSays([SEARCH, use('t1')]),
      claudeSays([FOUND, CITED]),
      DONE,
    ]);
    const agent = agentOn(anthropic(SONNET), { tools: [anthropic.tools.webSearch_20250305(), toolOf('look')] });
    const { messages } = await run(agent);
    await run(agent, [...messages, { role: 'user', content: 'More.' }]);
    await run(agent, [...messages.slice(0, 3), { role: 'user', content: 'Stop.' }]);
    const hostedIn = (body) => blocksOf(body).filter((block) => (block.tool_use_id ?? block.id) === SEARCH.id);
    expect(bodies.map(hostedIn)).toEqual([[], [SEARCH], [SEARCH, FOUND], []]);
  });

  test('code runs in one container for a whole turn', async () => {
    const ran = [
      { type: 'server_tool_use', id: 'srvtoolu_2', name: 'bash_code_execution', input: { command: 'ls' } },
      {
        type: 'bash_code_execution_tool_result',
        tool_use_id: 'srvtoolu_2',
        content: { type: 'bash_code_execution_result', stdout: 'a', stderr: '', return_code: 0, content: [] },
      },
      use('t1'),
    ];
    const container = { id: 'box', expires_at: '2999-01-01T00:00:00Z' };
    const { anthropic, bodies } = await serveClaude(sdk, [claudeSays(ran, { container }), DONE]);
    await run(agentOn(anthropic(SONNET), { tools: [anthropic.tools.codeExecution_20250825(), toolOf('look')] }));
    expect([bodies[1].container, bodies[1].messages[1].content]).toEqual(['box', ran]);
  });

  test('reports the requests of a turn that never stops pausing', async () => {
    const { anthropic, bodies } = await serveClaude(sdk, [claudeSays([SEARCH, FOUND], { stop_reason: 'pause_turn' })]);
    const steps = [];
    const agent = agentOn(anthropic(SONNET), { onUsage: (step) => steps.push(step.inputTokens) });
    await expect(run(agent)).rejects.toMatchObject({ code: 'model_reply_cut' });
    expect(steps).toEqual(bodies.map(() => 7));
  });

  test.each([
    ['silence', () => undefined, 'model_timeout'],
    ['a stall', (response) => sse(response, claudeEvents(DONE).slice(0, 2)), 'model_timeout'],
    ['an unknown stop reason', { ...DONE, stop_reason: 'novel' }, 'model_reply_cut'],
    [
      'overload',
      { status: 529, body: { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } } },
      'model_server_error',
    ],
    [
      'overflow',
      {
        status: 400,
        body: {
          type: 'error',
          error: { type: 'invalid_request_error', message: 'prompt is too long: 9 tokens > 8 maximum' },
        },
      },
      'model_context_exceeded',
    ],
  ])('%s is a failure', async (_, reply, code) => {
    const { anthropic } = await serveClaude(sdk, [reply]);
    const model = aiSdkModel(anthropic(SONNET), {
      maxRetries: 0,
      timeoutMs: code === 'model_timeout' ? 100 : undefined,
    });
    await expect(run(agentOn(model))).rejects.toMatchObject({ code });
  });
});

describe.each([6, 7])('AI SDK %i', (sdk) => {
  test('caching can be turned off', async () => {
    const { anthropic, bodies } = await serveClaude(sdk, [DONE]);
    await agentOn(aiSdkModel(anthropic(SONNET), { cache: false })).run('Go.');
    expect(marksOf(bodies[0])).toEqual([]);
  });

  test('a call is forced when it does not think, and a chosen tool is the only one when it does', async () => {
    const { anthropic, bodies } = await serveClaude(sdk, [DONE]);
    const tools = [toolOf('look'), toolOf('buy')];
    for (const reasoningEffort of [undefined, 'high'])
      await ask(aiSdkModel(anthropic(SONNET)), { tools, settings: { toolChoice: { name: 'buy' }, reasoningEffort } });
    expect(bodies).toMatchObject([
      { tool_choice: { type: 'tool', name: 'buy' }, tools: [{}, {}] },
      { tool_choice: { type: 'auto' }, tools: [{ name: 'buy' }] },
    ]);
  });

  test('a model that thinks unasked is not forced to call', async () => {
    const { anthropic, bodies } = await serveClaude(sdk, [DONE]);
    await ask(aiSdkModel(anthropic('claude-sonnet-5')), {
      tools: [toolOf('look')],
      settings: { toolChoice: 'required' },
    });
    expect(bodies[0].tool_choice).toEqual({ type: 'auto' });
  });

  test("finishes another model's turn without thinking", async () => {
    const { anthropic, bodies } = await serveClaude(sdk, [DONE]);
    await ask(aiSdkModel(anthropic(SONNET)), { messages: FOREIGN, settings: { reasoningEffort: 'low' } });
    expect(bodies[0].thinking).toBeUndefined();
    expect(bodies[0].messages).toMatchObject([
      { role: 'user', content: [{}, { text: expect.stringContaining('Be brief.') }] },
      { content: [{ id: expect.stringMatching(/^\w+$/), input: {} }] },
      { content: [{ tool_use_id: bodies[0].messages[1].content[0].id }] },
    ]);
  });

  test.each([
    [SONNET, z.object({ total: z.number() }), true],
    [SONNET, z.object({ total: z.number(), by: z.record(z.string(), z.number()).optional() }), false],
    ['claude-sonnet-4-20250514', z.object({ total: z.number() }), false],
  ])('%s sees outputSchema, and keeps its tools', async (name, outputSchema, isHeld) => {
    const { anthropic, bodies } = await serveClaude(sdk, [claudeSays([text('{"total":3}')])]);
    expect((await agentOn(anthropic(name), { outputSchema }).run('Go.')).output).toEqual({ total: 3 });
    expect(bodies[0]).toMatchObject({
      system: [{ text: expect.stringContaining('"total"') }],
      tools: [{ name: 'look' }],
    });
    expect([bodies[0].tool_choice.type, 'output_config' in bodies[0]]).toEqual(['auto', isHeld]);
  });

  test('is not sent blank text, nor thinking that led to nothing', async () => {
    const replies = [claudeSays([text('\n\n'), THOUGHT, text('So.'), THOUGHT]), claudeSays([THOUGHT])];
    const { anthropic, bodies } = await serveClaude(sdk, replies);
    const [model, messages] = [aiSdkModel(anthropic(SONNET), { cache: false }), []];
    for (let turn = 0; turn < 3; turn++) {
      messages.push({ role: 'user', content: 'Go.' });
      messages.push((await ask(model, { messages, onText() {} })).message);
    }
    expect(blocksOf(bodies[2])).toEqual([text('Go.'), THOUGHT, text('So.'), text('Go.'), text('Go.')]);
  });

  test('is given CSV and JSON files', async () => {
    const { anthropic, bodies } = await serveClaude(sdk, [claudeSays([use('t1')]), DONE]);
    const files = [
      file('a.csv', Buffer.from('x,y'), 'text/csv'),
      file('b.json', Buffer.from('[42]'), 'application/json'),
    ];
    await agentOn(anthropic(SONNET), { tools: [toolOf('look', files)] }).run('Go.');
    expect(bodies[1].messages[2].content[0].content).toMatch(/x,y[^]*\[42\]/);
  });

  test('an error in a stream is sorted as its status would be', async () => {
    const error = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };
    const { anthropic } = await serveClaude(sdk, [(response) => sse(response, [claudeEvents(DONE)[0], error]).end()]);
    const asked = ask(aiSdkModel(anthropic(SONNET)), { onText() {}, hasFallback: true });
    await expect(asked).rejects.toMatchObject({ code: 'model_server_error' });
  });

  test('a stream that breaks is billed for its prompt, and pings keep one alive', async () => {
    const [start, ...rest] = claudeEvents(DONE);
    function slow(response, pings = 12) {
      if (pings === 0) sse(response, rest).end();
      else setTimeout(() => slow(sse(response, [{ type: 'ping' }]), pings - 1), 100);
    }
    const replies = [(response) => sse(response, [start]).end(), (response) => slow(sse(response, [start]))];
    const { anthropic } = await serveClaude(sdk, replies);
    const discarded = [];
    const model = aiSdkModel(anthropic(SONNET), { timeoutMs: 1000 });
    const { message } = await ask(model, { onText() {}, onDiscarded: (counts) => discarded.push(counts.inputTokens) });
    expect([message, discarded]).toEqual([{ role: 'assistant', content: 'Done.' }, [7]]);
  });

  test('streams when it is to wait longer than fetch does', async () => {
    const { anthropic, bodies } = await serveClaude(sdk, [DONE]);
    const { message } = await ask(aiSdkModel(anthropic(SONNET), { timeoutMs: 900_000 }));
    expect([bodies[0].stream, message.content]).toEqual([true, 'Done.']);
  });

  test("refuses a tool that the application would run, and another provider's", async () => {
    const { anthropic } = await serveClaude(sdk, []);
    for (const tool of [anthropic.tools.bash_20250124({}), anthropic.tools.memory_20250818({})])
      expect(() => agentOn(anthropic(SONNET), { tools: [tool] })).toThrow(/is run by the application/);
    const tools = [anthropic.tools.webSearch_20250305()];
    expect(() => agentOn('gpt-5', { tools })).toThrow(/cannot run the hosted tool anthropic.web_search/);
    expect(agentOn(['gpt-5', anthropic(SONNET)], { tools }).hostedTools).toHaveLength(1);
  });
});

test('Claude on Bedrock caches and thinks', async () => {
  const usage = {
    inputTokens: 7,
    outputTokens: 3,
    totalTokens: 130,
    cacheReadInputTokens: 100,
    cacheWriteInputTokens: 20,
  };
  const reply = {
    output: { message: { role: 'assistant', content: [{ text: 'Done.' }] } },
    stopReason: 'end_turn',
    usage,
  };
  const { bodies, ...settings } = await listen([reply]);
  const bedrock = createAmazonBedrock({ ...settings, region: 'us-east-1' });
  const agent = agentOn(bedrock('us.anthropic.claude-sonnet-4-5-20250929-v1:0'), {
    modelSettings: { reasoningEffort: 'low' },
  });
  expect((await agent.run('Go.')).usage).toMatchObject({ inputTokens: 127, cachedTokens: 100, cacheWriteTokens: 20 });
  const mark = { cachePoint: { type: 'default' } };
  expect(agent.model.provider).toBe('aws.bedrock');
  expect(bodies[0]).toMatchObject({
    system: [{ text: 'Help.' }, mark],
    messages: [{ content: [{ text: 'Go.' }, mark] }],
    additionalModelRequestFields: { thinking: { type: 'enabled', budget_tokens: 4096 } },
  });
});
