import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { createOpenAICompatible as compatible7 } from 'ai-sdk-openai-compatible-7';
import { Agent } from 'toolwright';
import { aiSdkModel } from 'toolwright/interop';
import { z } from 'zod';
import { serve } from '../../interop/fixtures/serve.js';
import { MIXED, MIXED_RESULTS, calls, context, shop } from '../../interop/fixtures/shop.js';

async function setUp(replies, config = {}, options = {}) {
  const { model, requests } = await serve(replies);
  const { registry: tools, log } = shop();
  const agent = new Agent({ name: 'A', instructions: 'Help.', model: aiSdkModel(model, options), tools, ...config });
  return { agent, requests, log };
}

async function streamed(agent) {
  let text = '';
  for await (const event of agent.stream('Go.', { context })) {
    if (event.type === 'text') text += event.text;
    if (event.type === 'done') return { ...event.result, text };
  }
}
const plain = (agent) => agent.run('Go.', { context });

describe.each([plain, streamed])('%p', (run) => {
  test('runs tools, and counts tokens', async () => {
    const usage = { inputTokens: 10, outputTokens: 4, cachedTokens: 3, reasoningTokens: 1 };
    const modelSettings = { temperature: 0.5, maxTokens: 99, toolChoice: { name: 'quote' }, extra: { top_k: 7 } };
    const { agent, requests } = await setUp([{ ...MIXED, usage }, 'All is done.'], { modelSettings });
    const result = await run(agent);
    expect(result).toMatchObject({ output: 'All is done.', usage });
    expect(result.text).toBe(run === streamed ? 'All is done.' : undefined);
    expect(requests[0].body).toMatchObject({
      messages: [{ role: 'system', content: 'Help.' }, { role: 'user' }],
      temperature: 0.5,
      max_tokens: 99,
      top_k: 7,
      tool_choice: { function: { name: 'quote' } },
    });
    expect(requests[1].toolResults).toEqual(MIXED_RESULTS);
  });

  test('retries a passing failure, and names a lasting one', async () => {
    const { agent, requests } = await setUp([{ status: 429, headers: { 'retry-after': '0' } }, { status: 401 }]);
    await expect(run(agent)).rejects.toMatchObject({ code: 'model_unauthorized' });
    expect(requests).toHaveLength(2);
  });

  test.each(['end', 'reset', 'error'])('takes no reply that stops short (%s) for a whole one', async (fault) => {
    const { agent, log } = await setUp([{ ...calls(['write']), text: 'Hm, so', fault }], {}, { maxRetries: 0 });
    await expect(run(agent)).rejects.toMatchObject({ code: expect.stringMatching(/^model_/) });
    expect(log).toEqual([]);
  });

  test('reports a reply that hit the token limit', async () => {
    const { agent } = await setUp([{ text: 'Hal', finishReason: 'length' }]);
    await expect(run(agent)).rejects.toMatchObject({ code: 'output_truncated' });
  });
});

test('asks for structured output', async () => {
  const { agent, requests } = await setUp(['{"total":3}'], { outputSchema: z.object({ total: z.number() }) });
  expect((await plain(agent)).output).toEqual({ total: 3 });
  expect(requests[0].body.response_format.json_schema.schema.required).toEqual(['total']);
});

test('sends attachments after all results, and replays a malformed call', async () => {
  const { agent, requests } = await setUp([calls(['chart'], ['quote', 'amount=1']), 'Seen.']);
  await plain(agent);
  expect(requests[1].body.messages.slice(2)).toMatchObject([
    { tool_calls: [{ id: 'call_0' }, { function: { arguments: '{}' } }] },
    { role: 'tool' },
    { role: 'tool' },
    { role: 'user', content: [{ type: 'text' }, { image_url: { url: 'data:image/png;base64,cG5n' } }] },
  ]);
});

test('hangs up when the run is cancelled', async () => {
  const controller = new AbortController();
  const { agent, requests } = await setUp(() => (controller.abort(), { text: 'Late.', delayMs: 60_000 }));
  await expect(agent.run('Go.', { signal: controller.signal })).rejects.toThrow();
  const { closed } = requests[0];
  if (!closed.aborted) await new Promise((resolve) => closed.addEventListener('abort', resolve));
  expect(requests).toHaveLength(1);
});

test("reads version 2's finish reason and usage", async () => {
  const usage = { inputTokens: 5, outputTokens: 2, cachedInputTokens: 1 };
  const doGenerate = async () => ({ content: [{ type: 'text', text: 'Hi.' }], finishReason: 'content-filter', usage });
  const model = aiSdkModel({
    specificationVersion: 'v2',
    provider: 'p',
    modelId: 'm',
    doGenerate,
    doStream: doGenerate,
  });
  expect(await model.respond({ messages: [], tools: [], settings: {} })).toMatchObject({
    finishReason: 'refusal',
    usage: { inputTokens: 5, outputTokens: 2, cachedTokens: 1 },
  });
});

test.each(['anthropic/claude', undefined, { specificationVersion: 'v1' }])('refuses %j', (model) => {
  expect(() => aiSdkModel(model as any)).toThrow(expect.objectContaining({ code: 'invalid_model' }));
});

test.each([
  [
    'anthropic',
    { inputTokens: 7, outputTokens: 3, totalTokens: 10, cachedInputTokens: 100 },
    { anthropic: { cacheCreationInputTokens: 20 } },
    { inputTokens: 127, outputTokens: 3, cachedTokens: 100, cacheWriteTokens: 20 },
  ],
  [
    'google',
    { inputTokens: 7, outputTokens: 3, totalTokens: 19, reasoningTokens: 9 },
    {},
    { inputTokens: 7, outputTokens: 12, reasoningTokens: 9 },
  ],
  ['silent', {}, {}, undefined],
])("counts all of version 2's tokens: %s", async (provider, usage, providerMetadata, expected) => {
  const doGenerate = async () => ({ content: [], finishReason: 'stop', usage, providerMetadata });
  const model = aiSdkModel({ specificationVersion: 'v2', provider, modelId: 'm', doGenerate, doStream: doGenerate });
  expect((await model.respond({ messages: [], tools: [], settings: {} })).usage).toEqual(expected);
});

test.each([createOpenAICompatible, compatible7])('a server with only a JSON mode sees outputSchema', async (create) => {
  const { baseURL, requests } = await serve(() => '{"total":3}');
  const config = {
    name: 'A',
    model: create({ name: 'local', baseURL })('m'),
    outputSchema: z.object({ total: z.number() }),
  };
  await plain(new Agent(config));
  await plain(new Agent({ ...config, tools: shop().registry }));
  expect(requests.map(({ body }) => body.response_format)).toEqual([{ type: 'json_object' }, undefined]);
  for (const { body } of requests) expect(body.messages[0].content).toContain('"total"');
});

test.each([{ cache: true }, { timeoutMs: 0 }, { maxRetries: -1 }])('refuses the options %j', async (options) => {
  const { model } = await serve([]);
  expect(() => aiSdkModel(model, options as any)).toThrow(expect.objectContaining({ code: 'invalid_model_options' }));
});

test('takes a whole reply that gives no finish reason', async () => {
  const { agent } = await setUp([{ body: { choices: [{ message: { content: 'Hi.' } }] } }]);
  expect((await plain(agent)).output).toBe('Hi.');
});

test('goes on after a pause, which version 2 reports as a stop', async () => {
  const call = { type: 'tool-call', toolCallId: 's', toolName: 'web_search', input: '{}', providerExecuted: true };
  const contents = [[call], [{ type: 'text', text: 'Found.' }]];
  const doGenerate = async () => ({ content: contents.shift(), finishReason: 'stop' });
  const model = {
    specificationVersion: 'v2',
    provider: 'anthropic.messages',
    modelId: 'm',
    doGenerate,
    doStream: doGenerate,
  };
  expect((await plain(new Agent({ name: 'A', model }))).output).toBe('Found.');
});
