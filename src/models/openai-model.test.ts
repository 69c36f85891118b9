import { jest } from '@jest/globals';
import { Agent, createFunctionTool, file, image, openaiModel, webSearchTool } from 'toolwright';
import { z } from 'zod';
import { MODES, ask, checkedFetch, lookup, resultsFor, roundTrip, serve, user } from './fixtures/loopback.js';

const realEnv = process.env;
beforeEach(() => {
  process.env = Object.fromEntries(Object.entries(realEnv).filter(([name]) => !name.startsWith('OPENAI_')));
});
afterEach(() => {
  process.env = realEnv;
});

const PNG = image(Buffer.from('png'), 'image/png');
const PDF = file('a.pdf', Buffer.from('pdf'), 'application/pdf');

describe.each(MODES)('$api, $mode', ({ api, mode, send }) => {
  async function run(agent, input) {
    if (mode === 'plain') return agent.run(input);
    let last;
    for await (const event of agent.stream(input)) last = event;
    return last.result;
  }

  it('reads text, calls and usage', async () => {
    const usage = { inputTokens: 9, outputTokens: 5, cachedTokens: 2, reasoningTokens: 1 };
    const args = JSON.stringify({ id: 'a "quoted" } brace \\ and 😀 in a long value' });
    const toolCalls = [
      { id: 'c1', name: 'lookup', args },
      { id: 'c2', name: 'lookup', args: { id: 'b' } },
    ];
    const server = await serve([{ text: 'Let me look. 😀', toolCalls, usage }]);
    const response = await send(server.model({ api }), { tools: [lookup] });

    const calls = [
      { id: 'c1', name: 'lookup', arguments: args },
      { id: 'c2', name: 'lookup', arguments: '{"id":"b"}' },
    ];
    expect(response).toMatchObject({
      finishReason: 'tool_calls',
      usage,
      model: 'test-model',
      message: { content: 'Let me look. 😀', toolCalls: calls },
    });
    if (mode === 'streamed')
      expect(response).toMatchObject({ texts: ['Let', ' me', ' look.', ' 😀'], announced: calls });
  });

  it('sends instructions, strict tools and settings', async () => {
    const server = await serve(['ok']);
    const settings = {
      temperature: 0,
      topP: 0.5,
      maxTokens: 99,
      reasoningEffort: 'low',
      parallelToolCalls: false,
      toolChoice: { name: 'lookup' },
      extra: { user: 'u1' },
    };
    await send(server.openai({ api }), { instructions: 'Be "brief".', tools: [lookup], settings });

    const shown = { name: 'lookup', strict: true, parameters: { required: ['id', 'limit'] } };
    const expected = {
      chat: {
        messages: [{ role: 'system', content: 'Be "brief".' }, user('Hi')],
        tools: [{ function: shown }],
        tool_choice: { function: { name: 'lookup' } },
        max_completion_tokens: 99,
        reasoning_effort: 'low',
      },
      responses: {
        instructions: 'Be "brief".',
        input: [user('Hi')],
        store: false,
        tools: [shown],
        tool_choice: { name: 'lookup' },
        max_output_tokens: 99,
        reasoning: { effort: 'low' },
      },
    };
    expect(server.bodies()).toMatchObject([
      { ...expected[api], temperature: 0, top_p: 0.5, parallel_tool_calls: false, user: 'u1' },
    ]);
  });

  it('leaves out tool settings when there are no tools', async () => {
    const server = await serve(['ok']);
    await send(server.model({ api }), { settings: { toolChoice: 'auto', parallelToolCalls: true } });
    expect(Object.keys(server.bodies()[0]).filter((key) => key.includes('tool'))).toEqual([]);
  });

  it.each(['length', 'refusal'])('reports %s', async (finishReason) => {
    const server = await serve([{ text: 'I can', finishReason }]);
    expect(await send(server.model({ api }))).toMatchObject({ finishReason, message: { content: 'I can' } });
  });

  it('drives an agent through empty arguments, repeated ids and a cut-off call to a typed, cited answer', async () => {
    const count = jest.fn(() => 7);
    const citations = [{ url: 'https://example.com/a', title: 'A', start: 1, end: 4 }];
    const server = await serve([
      {
        toolCalls: [
          { name: 'count', args: '', id: 'same' },
          { name: 'count', id: 'same' },
          { name: 'count', id: '' },
        ],
      },
      { toolCalls: [{ name: 'count', args: '{"path":"a","text":"par' }], finishReason: 'length' },
      { text: '{"total":21,"note":null}', citations },
    ]);
    const agent = new Agent({
      name: 'Counter',
      model: server.openai({ api }),
      tools: [createFunctionTool(count, { name: 'count', description: 'Count.', schema: z.object({}) })],
      outputSchema: z.object({ total: z.number(), note: z.string().optional() }),
    });
    expect(await run(agent, 'How many?')).toMatchObject({ output: { total: 21 }, citations });
    expect(count).toHaveBeenCalledTimes(3);
    expect(server.requests[2].toolResults).toEqual(['7', '7', '7', expect.stringMatching(/cut off/)]);
    const [{ response_format, text }] = server.bodies();
    expect(response_format?.json_schema ?? text.format).toMatchObject({
      strict: true,
      schema: { required: ['total', 'note'] },
    });
  });

  it('carries images and files from the user and from tools', async () => {
    const server = await serve([
      {
        toolCalls: [
          { name: 'chart', id: 'c1' },
          { name: 'chart', id: 'c2' },
        ],
      },
      'Seen',
    ]);
    const chart = createFunctionTool(() => [PNG, PDF], { name: 'chart', description: 'Draw.', schema: z.object({}) });
    await run(new Agent({ name: 'Viewer', model: server.model({ api }), tools: [chart] }), [
      user([{ type: 'text', text: 'Look' }, PNG, PDF]),
    ]);

    const { messages, input } = server.bodies()[1];
    if (api === 'chat') {
      const parts = [
        { type: 'text' },
        { image_url: { url: PNG.url } },
        { file: { filename: 'a.pdf', file_data: PDF.url } },
      ];
      expect(messages).toMatchObject([
        user(parts),
        { role: 'assistant' },
        { role: 'tool' },
        { role: 'tool' },
        user([...parts, ...parts]),
      ]);
    } else {
      const parts = [{ type: 'input_text' }, { image_url: PNG.url }, { filename: 'a.pdf', file_data: PDF.url }];
      expect(input).toMatchObject([
        user(parts),
        {},
        {},
        { call_id: 'c1', output: parts },
        { call_id: 'c2', output: parts },
      ]);
    }
  });

  it('continues a stored history from the other API', async () => {
    const server = await serve([{ text: 'Looking', toolCalls: [{ name: 'lookup', id: 'x'.repeat(80) }] }, 'ok']);
    const { message } = await send(server.model({ api: api === 'chat' ? 'responses' : 'chat' }));
    server.requests.length = 0;
    await send(server.openai({ api }), { messages: roundTrip([user('Hi'), message, ...resultsFor(message)]) });
    const sent = JSON.stringify(server.bodies());
    expect(sent.match(/"call_\w{32}"/g)).toHaveLength(2);
    expect(sent).toContain('Looking');
    expect(sent).not.toMatch(/msg_|fc_|xxxx/);
  });

  it('sends what a message holds now, when it was edited after being sent', async () => {
    const server = await serve([
      { text: 'Card 4242', toolCalls: [{ name: 'lookup', args: { id: '4242' } }] },
      'a',
      'b',
    ]);
    const model = server.model({ api });
    const { message } = await send(model);
    const messages = [user([{ type: 'text', text: '4242' }]), message, { ...resultsFor(message)[0], content: '4242' }];
    await send(model, { messages });
    messages[0].content[0].text = messages[1].content = messages[2].content = 'hidden';
    message.toolCalls[0].arguments = '{}';
    await send(model, { messages });
    expect(JSON.stringify(server.bodies()[2])).not.toMatch(/\b4242\b/);
  });
});

describe('choosing the API, the server and the key', () => {
  it('uses Responses for OpenAI and Chat Completions elsewhere', async () => {
    const server = await serve(['a', 'b']);
    await ask(server.openai());
    await ask(server.model());
    expect(server.requests.map(({ path }) => path)).toEqual(['/v1/responses', '/v1/chat/completions']);
  });

  it('reads the environment on first use, not when made', async () => {
    const server = await serve(['a']);
    const model = openaiModel('m', {
      fetch: (url, init) => (url.startsWith(server.baseURL) ? checkedFetch(url, init) : Promise.reject(new Error(url))),
    });
    Object.assign(process.env, { OPENAI_BASE_URL: server.baseURL, OPENAI_API_KEY: 'sk-from-env\n' });
    await ask(model);
    expect(server.requests).toMatchObject([{ api: 'chat', headers: { authorization: 'Bearer sk-from-env' } }]);
  });

  it("needs no key for another server, and does not hand it OpenAI's", async () => {
    Object.assign(process.env, {
      OPENAI_API_KEY: 'sk-for-openai',
      OPENAI_ORG_ID: 'org-for-openai',
      OPENAI_CUSTOM_HEADERS: 'X-Gateway: for-openai\nAuthorization: for-openai',
    });
    const server = await serve(['a', 'b']);
    await ask(server.model());
    await ask(server.model({ apiKey: 'its-own' }));
    expect(server.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, 'Bearer its-own']);
    expect(JSON.stringify(server.requests)).not.toContain('for-openai');
  });

  it.each(['', 'info'])("sends the environment's settings to its server alone, with OPENAI_LOG=%j", async (level) => {
    const [own, other] = [await serve(['a']), await serve(['b'])];
    const info = jest.spyOn(console, 'info').mockImplementation(() => {});
    Object.assign(process.env, {
      OPENAI_LOG: level,
      OPENAI_BASE_URL: own.baseURL,
      OPENAI_API_KEY: 'sk-for-openai',
      OPENAI_ORG_ID: 'org-for-openai',
      OPENAI_PROJECT_ID: 'project-for-openai',
      OPENAI_CUSTOM_HEADERS: 'X-Gateway: at:for-openai \nnot a header',
    });
    await ask(own.model());
    await ask(other.model());
    expect(own.requests[0].headers).toMatchObject({
      authorization: 'Bearer sk-for-openai',
      'content-type': 'application/json',
      'openai-organization': 'org-for-openai',
      'openai-project': 'project-for-openai',
      'x-gateway': 'at:for-openai',
    });
    expect(JSON.stringify(other.requests)).not.toContain('for-openai');
    expect(info).toHaveBeenCalledTimes(level ? 2 : 0);
    info.mockRestore();
  });

  it.each([
    [{}, 'missing_api_key', 'Set OPENAI_API_KEY'],
    [{ apiKey: 'sk-one\nsk-two' }, 'invalid_api_key', 'line break'],
    [{ baseURL: 'localhost:11434' }, 'invalid_base_url', 'http://localhost:11434/v1'],
    [{ baseURL: 'http://me:pw@127.0.0.1/v1' }, 'invalid_base_url', 'no user name'],
  ])('refuses %j before any request', async (options, code, remedy) => {
    const fetch = jest.fn();
    const agent = new Agent({ name: 'A', model: openaiModel('m', { ...options, fetch }) });
    await expect(agent.run('Hi')).rejects.toMatchObject({ code, message: expect.stringContaining(remedy) });
    expect(fetch).not.toHaveBeenCalled();
  });

  it.each([
    [undefined, {}],
    ['m', { api: 'completions' }],
    ['m', { client: {} }],
    ['m', { client: { post() {} }, apiKey: 'k' }],
    ['m', { timeoutMs: 0 }],
    ['m', { maxRetries: -1 }],
  ])('refuses the arguments %j, %j at once', (name, options) => {
    expect(() => openaiModel(name, options)).toThrow(expect.objectContaining({ code: 'invalid_model_options' }));
  });

  it.each([
    ['hosted_tool_unsupported', { hostedTools: [webSearchTool()] }],
    ['unsupported_attachment', { messages: [user([file('a.pdf', new URL('https://example.com/a.pdf'))])] }],
    ['invalid_model_settings', { settings: { extra: { stream: true } } }],
  ])('reports %s without sending anything', async (code, request) => {
    const server = await serve([]);
    await expect(ask(server.model(), request)).rejects.toMatchObject({ code });
    expect(server.requests).toEqual([]);
  });
});
