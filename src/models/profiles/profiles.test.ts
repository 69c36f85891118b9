import { AzureOpenAI } from 'openai';
import { openaiModel } from 'toolwright';
import { ask, completion, listen, lookup, output, resultsFor, roundTrip, said, user } from '../fixtures/loopback.js';

const URLS = {
  openai: 'https://api.openai.com/v1',
  azure: 'https://shop.cognitiveservices.azure.com/openai/v1/',
  anthropic: 'https://api.anthropic.com/v1',
  gemini: 'https://generativelanguage.googleapis.com/v1beta/openai',
  groq: 'https://api.groq.com/openai/v1',
  mistral: 'https://api.mistral.ai/v1',
  deepseek: 'https://api.deepseek.com',
  xai: 'https://api.x.ai/v1',
  openrouter: 'https://openrouter.ai/api/v1',
  ollama: 'http://localhost:11434/v1',
  gateway: 'https://gateway.example/v1',
};

/** A `fetch` that keeps each request and answers it in memory. */
function recorder(reply?) {
  const sent = [];
  const fetch = async (url, { body }) => {
    sent.push({ url: String(url), ...JSON.parse(body) });
    const usual = String(url).includes('/responses') ? output([said('ok')]) : completion({ content: 'ok' });
    return Response.json((reply ?? usual).body);
  };
  return { sent, fetch };
}

const modelAt = (server, { name = 'm', ...more } = {}) =>
  openaiModel(name, { baseURL: URLS[server] ?? server, apiKey: 'k', ...more });

async function sentTo(server, request = {}, options = {}, send = ask) {
  const { sent, fetch } = recorder();
  await send(modelAt(server, { fetch, ...options }), request);
  return sent[0];
}

async function historyFrom(server, reply, options = {}) {
  const { message } = await ask(modelAt(server, { fetch: recorder(reply).fetch, ...options }));
  return roundTrip([user('Hi'), message, ...resultsFor(message)]);
}

describe('choosing a profile', () => {
  it.each([
    ['openai', 'openai', 'responses'],
    ['azure', 'azure.ai.openai', 'responses'],
    ['https://shop.services.ai.azure.com/openai/v1', 'azure.ai.openai', 'responses'],
    ['https://shop.services.ai.azure.com/models', 'azure.ai.openai', 'completions'],
    ['https://shop.openai.azure.com/openai/deployments/d', 'azure.ai.openai', 'completions'],
    ['anthropic', 'anthropic', 'completions'],
    ['gemini', 'gcp.gemini', 'completions'],
    ['groq', 'groq', 'completions'],
    ['mistral', 'mistral_ai', 'completions'],
    ['deepseek', 'deepseek', 'completions'],
    ['xai', 'x_ai', 'completions'],
    ['openrouter', 'openrouter', 'completions'],
    ['ollama', 'ollama', 'completions'],
    ['https://api.groq.com.example/v1', 'openai', 'completions'],
  ])('knows %s as %s, on %s', async (server, provider, path) => {
    expect(modelAt(server)).toMatchObject({ provider, baseURL: URLS[server] ?? server, maxTools: 128 });
    expect((await sentTo(server)).url.split('/').at(-1)).toBe(path);
  });

  it.each([
    [{ apiVersion: '2025-04-01-preview' }, '/openai/responses', 'm'],
    [{ apiVersion: '2025-04-01-preview', deployment: 'prod' }, '/openai/responses', 'prod'],
    [{ apiVersion: '2024-10-21' }, '/openai/deployments/m/chat/completions', 'm'],
    [
      { apiVersion: '2025-04-01-preview', deployment: 'DeepSeek-V3' },
      '/openai/deployments/DeepSeek-V3/chat/completions',
      'm',
    ],
    [
      { apiVersion: '2025-04-01-preview', endpoint: 'https://apim.example' },
      '/openai/deployments/m/chat/completions',
      'm',
    ],
  ])('sends an AzureOpenAI client with %j to %s', async (options, path, model) => {
    const { sent, fetch } = recorder();
    const client = new AzureOpenAI({
      baseURL: null,
      endpoint: 'https://shop.openai.azure.com',
      apiKey: 'k',
      fetch,
      ...options,
    });
    await ask(openaiModel('m', { client }));
    expect([new URL(sent[0].url).pathname, sent[0].model]).toEqual([path, model]);
  });

  it('takes a name, changes to a named profile, or changes to the one that the URL shows', () => {
    expect(modelAt('gateway', { profile: 'vllm' }).provider).toBe('vllm');
    expect(modelAt('gateway', { profile: { extends: 'groq', maxTools: 20 } })).toMatchObject({
      provider: 'groq',
      maxTools: 20,
    });
    expect(modelAt('xai', { profile: { maxTools: 200, provider: undefined } })).toMatchObject({
      provider: 'x_ai',
      maxTools: 200,
    });
  });

  it.each([
    ['grok', 'one of plain, openai'],
    [{ extends: 'toString' }, 'one of plain'],
    [{ maxTool: 3 }, 'no field "maxTool"'],
    [{ callIds: '^a$' }, 'profile.callIds must be of the type RegExp'],
    [{ api: 'messages' }, 'profile.api'],
  ])('refuses the profile %j', (profile, words) => expect(() => openaiModel('m', { profile })).toThrow(words));
});

describe('a request', () => {
  const settings = { maxTokens: 99, parallelToolCalls: false };

  it.each([
    ['azure', 'max_completion_tokens parallel_tool_calls stream_options', true],
    ['groq', 'max_completion_tokens parallel_tool_calls stream_options', undefined],
    ['mistral', 'max_tokens parallel_tool_calls', undefined],
    ['gemini', 'max_tokens stream_options', undefined],
    ['gateway', 'max_tokens parallel_tool_calls stream_options', undefined],
  ])('to %s has %s', async (server, fields, strict) => {
    const body = await sentTo(server, { tools: [lookup], settings }, { api: 'chat' }, listen);
    expect(Object.keys(body).filter((key) => key.includes('_'))).toEqual(fields.split(' '));
    const { function: shown } = body.tools[0];
    expect([shown.strict, shown.parameters.required]).toEqual([strict, strict ? ['id', 'limit'] : ['id']]);
  });

  it.each([
    ['azure', [lookup], true, false],
    ['anthropic', [], false, true],
    ['deepseek', [], false, true],
    ['gemini', [lookup], false, true],
    ['gemini', [], true, true],
  ])('shows %s the output schema (%#)', async (server, tools, asFormat, inInstructions) => {
    const body = await sentTo(server, { tools, outputSchema: lookup.inputSchema }, { api: 'chat' });
    expect(['response_format' in body, body.messages[0].content.includes('"limit"')]).toEqual([
      asFormat,
      inInstructions,
    ]);
  });

  it.each([
    ['llama.cpp', { name: 'lookup' }, 'required', 1, 'Hi'],
    ['deepseek', { name: 'lookup' }, undefined, 1, 'Hi\n\nYou must call lookup before you answer.'],
    ['deepseek', 'required', undefined, 2, 'Hi\n\nYou must call a tool before you answer.'],
    ['ollama', 'none', undefined, undefined, 'Hi'],
  ])('has %s obey the choice %j', async (profile, toolChoice, sent, count, opening) => {
    const body = await sentTo(
      'gateway',
      { tools: [lookup, { ...lookup, name: 'other' }], settings: { toolChoice } },
      { profile },
    );
    expect([body.tool_choice, body.tools?.length, body.messages[0].content]).toEqual([sent, count, opening]);
  });

  it('has one system message for a server that takes no more', async () => {
    const messages = [{ role: 'system', content: 'Two \ud83d' }, user('Hi')];
    const body = await sentTo('gateway', { instructions: 'One', messages }, { profile: 'vllm' });
    expect(body.messages).toEqual([{ role: 'system', content: 'One\n\nTwo \ufffd' }, user('Hi')]);
  });
});

describe("a server's own fields", () => {
  const fields = { channel: 'analysis', reasoning: 'a', reasoning_content: 'b', thinking_blocks: ['c'] };
  const id = `call_1__thought__${'s'.repeat(80)}`;
  const reply = completion(
    { ...fields, tool_calls: [{ id, function: { name: 'lookup', arguments: '{}' } }] },
    'tool_calls',
  );
  const returnedIn = ({ messages: [, message] }) => Object.keys(fields).filter((field) => message[field]);

  it.each([
    ['groq', 'groq', {}, ['reasoning']],
    ['deepseek', 'deepseek', { name: 'other' }, ['reasoning_content']],
    ['deepseek', 'groq', {}, []],
    ['deepseek', 'gateway', {}, []],
    ['gateway', 'gateway', {}, ['reasoning', 'reasoning_content', 'thinking_blocks']],
    ['gateway', 'gateway', { name: 'other' }, []],
    ['gateway', 'https://elsewhere.example/v1', {}, []],
  ])('go from %s to %s %j as %j', async (from, to, options, expected) => {
    const body = await sentTo(to, { messages: await historyFrom(from, reply) }, options);
    expect(returnedIn(body)).toEqual(expected);
    expect(body.messages[2].tool_call_id === id).toBe(expected.includes('thinking_blocks'));
  });

  it.each([
    ['deepseek', ['reasoning_content']],
    ['mistral', []],
    ['gateway', ['reasoning', 'reasoning_content', 'thinking_blocks']],
  ])('that have no mark go to %s as %j', async (server, expected) => {
    const messages = await historyFrom('gateway', reply);
    expect(JSON.stringify(messages)).not.toContain('gateway.example');
    delete messages[1].provider.origin;
    expect(returnedIn(await sentTo(server, { messages }))).toEqual(expected);
  });

  it.each([
    ['openai', 'openai', true],
    ['azure', 'azure', true],
    ['openai', 'azure', false],
    ['xai', 'openai', false],
    ['azure', 'https://other.openai.azure.com/openai/v1', false],
  ])('encrypted by %s go to %s: %s', async (from, to, isSent) => {
    const items = [
      { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' },
      { type: 'function_call', id: 'fc_1', call_id: 'c1', name: 'lookup', arguments: '{}' },
    ];
    const messages = await historyFrom(from, output(items), { api: 'responses' });
    const sent = JSON.stringify(await sentTo(to, { messages }));
    expect([sent.includes('sealed'), sent.includes('fc_1'), sent.includes('"c1"')]).toEqual([isSent, isSent, true]);
  });
});
