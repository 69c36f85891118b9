import { getEventListeners, once } from 'node:events';
import { inspect } from 'node:util';
import { jest } from '@jest/globals';
import * as openai6 from 'openai';
import * as openai7 from 'openai-7';
import { Agent, ToolwrightError, createFunctionTool, openaiModel } from 'toolwright';
import { MODES, ask, checkedFetch, chunk, listen, serve } from './fixtures/loopback.js';

const KEY = 'sk-very-secret-key';
const AT_ONCE = { 'retry-after-ms': '0' };
const closed = ({ closed }) => closed.aborted || once(closed, 'abort');

/** Shortens the backoff, which is otherwise at least 375 ms, by way of its jitter. */
const withoutBackoff = () => jest.spyOn(Math, 'random').mockReturnValue(3.99);
afterEach(() => jest.restoreAllMocks());

const CLIENTS = [
  ['6', openai6],
  ['7', openai7],
].map(([version, sdk]) => ({ title: `openai ${version}`, sdk, Client: sdk.OpenAI }));

describe.each(CLIENTS)('$title', ({ sdk, Client }) => {
  const clientFor = (server, more = {}) =>
    new Client({ baseURL: server.baseURL, apiKey: KEY, fetch: checkedFetch, ...more });

  describe.each(MODES)('$api, $mode', ({ api, send }) => {
    const modelFor = (server, more = {}) => openaiModel('m', { client: clientFor(server), api, ...more });

    const WRAPPERS = {
      plain: (call) => call(),
      async: async (call) => await call(),
      watching(call) {
        const reply = call();
        reply.catch(() => {});
        return reply;
      },
    };
    it.each(['post', 'request'].flatMap((method) => Object.keys(WRAPPERS).map((kind) => [method, kind])))(
      'uses a %s that has a %s wrapper',
      async (method, kind) => {
        const server = await serve(['First', { status: 429, headers: AT_ONCE }, 'Hello there']);
        const client = clientFor(server);
        const model = openaiModel('m', { client, api });
        await send(model);
        const original = client[method].bind(client);
        client[method] = jest.fn((...args) => WRAPPERS[kind](() => original(...args)));
        expect((await send(model)).message.content).toBe('Hello there');
        expect(client[method]).toHaveBeenCalledTimes(2);
      },
    );

    it('sorts an error in a reply that a wrapper has had parsed', async () => {
      const error = { code: 'context_length_exceeded', message: 'Too long' };
      const client = clientFor(await serve([send === ask ? { body: { error } } : { events: [{ error }] }]));
      const original = client.post.bind(client);
      client.post = async (...args) => await original(...args);
      await expect(send(openaiModel('m', { client, api }))).rejects.toMatchObject({ code: 'model_context_exceeded' });
    });

    it('retries 429 and 5xx', async () => {
      const server = await serve([
        { status: 429, headers: AT_ONCE },
        { status: 503, headers: { 'retry-after': '0' } },
        'ok',
      ]);
      expect((await send(modelFor(server))).message.content).toBe('ok');
    });

    it.each([
      ['reset', 'model_reply_cut'],
      ['cut', 'model_reply_cut'],
      ['error', 'model_server_error'],
      ['stall', 'model_timeout'],
    ])('never passes off a %s as an answer', async (fault, code) => {
      const server = await serve([{ text: 'One two three four five six', fault, after: 5 }]);
      const timeoutMs = fault === 'stall' ? 50 : undefined;
      const error = await send(modelFor(server, { maxRetries: 0, timeoutMs })).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(ToolwrightError);
      expect(error.code).toBe(code);
      await Promise.all(server.requests.map(closed));
    });

    it('retries a broken reply of which nothing was heard', async () => {
      withoutBackoff();
      const server = await serve([
        ...[0, 1].map((after) => ({ text: 'lost', fault: 'reset', after })),
        ...['cut', 'error'].map((fault) => ({ text: 'lost', fault, after: 1 })),
        'ok',
      ]);
      const { message, texts = ['ok'] } = await send(modelFor(server, { maxRetries: 4 }));
      expect([message.content, texts]).toEqual(['ok', ['ok']]);
    });

    it.each([0, 1])('rejects with the reason and hangs up when aborted after %d pieces', async (after) => {
      const controller = new AbortController();
      const server = await serve(() => {
        setTimeout(() => controller.abort('stop'), 10);
        return { text: 'lost', fault: 'stall', after };
      });
      await expect(send(modelFor(server), { signal: controller.signal })).rejects.toBe('stop');
      await closed(server.requests[0]);
      expect(getEventListeners(controller.signal, 'abort')).toEqual([]);
    });
  });

  it.each([
    [{ status: 400 }, 'model_request_refused', 1],
    [{ status: 400, text: "This model's maximum context length is 8 tokens" }, 'model_context_exceeded', 1],
    [{ status: 401 }, 'model_unauthorized', 1],
    [{ status: 404 }, 'model_not_found', 1],
    [{ status: 408, headers: AT_ONCE }, 'model_timeout', 3],
    [{ status: 409, headers: AT_ONCE }, 'model_request_refused', 3],
    [{ status: 429, headers: AT_ONCE }, 'model_rate_limited', 3],
    [{ status: 429, headers: { 'retry-after': '120' } }, 'model_rate_limited', 1],
    [{ status: 429, body: { error: { code: 'insufficient_quota', message: 'Pay' } } }, 'model_rate_limited', 1],
    [{ status: 500, headers: { 'x-should-retry': 'false' } }, 'model_server_error', 1],
    [{ status: 400, headers: { 'x-should-retry': 'true', ...AT_ONCE } }, 'model_request_refused', 3],
    [{ status: 502, body: '<html>Bad gateway</html>', headers: AT_ONCE }, 'model_server_error', 3],
  ])('turns %j into %s after %d attempts', async (reply, code, attempts) => {
    const server = await serve(Array(4).fill(reply));
    const error = await ask(openaiModel('m', { client: clientFor(server) })).catch((thrown) => thrown);
    expect(error).toMatchObject({ code, cause: { status: reply.status } });
    expect(error.cause).toBeInstanceOf(sdk.APIError);
    expect(server.requests).toHaveLength(attempts);
  });

  it.each([{ status: 401, text: `Wrong key ${KEY}` }, { body: { error: { code: 401, message: `Wrong key ${KEY}` } } }])(
    'keeps the key out of an error and its cause',
    async (reply) => {
      const server = await serve([reply]);
      const error = await ask(openaiModel('m', { client: clientFor(server) })).catch((thrown) => thrown);
      expect(error.message).toContain('Wrong key [redacted]');
      expect(inspect(error, { depth: 9 })).not.toContain(KEY);
    },
  );

  it('names an unreachable server, and the remedy', async () => {
    const server = await serve([]);
    await server.close();
    const error = await ask(openaiModel('m', { client: clientFor(server, { maxRetries: 0 }) })).catch(
      (thrown) => thrown,
    );
    expect(error).toMatchObject({ code: 'model_unreachable', cause: expect.anything() });
    expect(error.message).toMatch(
      new RegExp(`${server.baseURL} could not be reached: .*ECONNREFUSED.*server is running`),
    );
  });

  it("honours the client's headers, query and timeout, and a changed key", async () => {
    const server = await serve(['a', 'b', { fault: 'stall' }]);
    const client = clientFor(server, { defaultHeaders: { 'x-team': 't' }, defaultQuery: { v: '1' }, maxRetries: 0 });
    const model = openaiModel('m', { client });
    await ask(model);
    client.apiKey = 'sk-rotated';
    await ask(model);
    expect(server.requests).toMatchObject(
      [KEY, 'sk-rotated'].map((key) => ({
        path: '/v1/chat/completions?v=1',
        headers: { 'x-team': 't', authorization: `Bearer ${key}` },
      })),
    );
    client.timeout = 20;
    await expect(ask(model)).rejects.toMatchObject({ code: 'model_timeout' });
  });

  it('asks a key function for every request, and reports its failure', async () => {
    const server = await serve(['a', 'b']);
    const keys = ['one', 'two'];
    const apiKey = async () => keys.shift() ?? Promise.reject(new Error('Vault is sealed'));
    const model = openaiModel('m', { client: clientFor(server, { apiKey, maxRetries: 0 }) });
    await ask(model);
    await ask(model);
    expect(server.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer one', 'Bearer two']);
    await expect(ask(model)).rejects.toThrow('Vault is sealed');
  });
});

it.each([openai6, openai7])('reaches an Azure deployment (%#)', async ({ AzureOpenAI }) => {
  const server = await serve(['ok']);
  const client = new AzureOpenAI({
    baseURL: server.baseURL,
    apiKey: KEY,
    apiVersion: '2026-01-01',
    fetch: checkedFetch,
  });
  await listen(openaiModel('prod', { client }));
  expect(server.requests).toMatchObject([
    { path: '/v1/deployments/prod/chat/completions?api-version=2026-01-01', headers: { 'api-key': KEY } },
  ]);
});

describe('replies that only look successful', () => {
  const half = chunk({ content: 'Half' });
  it.each([
    [{ body: { error: { code: 402, message: 'No credit' } } }, 'model_rate_limited', 'No credit'],
    [{ body: { error: 'Model is loading' } }, 'model_server_error', 'Model is loading'],
    [
      { body: { choices: [{ message: {}, finish_reason: 'error', error: { code: 502, message: 'Upstream' } }] } },
      'model_server_error',
      'Upstream',
    ],
    [{ body: '<html>Sign in</html>' }, 'model_reply_invalid', 'Sign in'],
    [{ body: { choices: [] } }, 'model_reply_invalid', '"choices":[]'],
    [{ body: { choices: [{ message: { tool_calls: [null] } }] } }, 'model_reply_invalid', 'null'],
    [{ body: '' }, 'model_reply_cut', 'before its reply was complete'],
  ])('%j is %s', async (reply, code, words) => {
    const model = (await serve([reply, reply])).model({ maxRetries: 0 });
    for (const send of [ask, listen])
      await expect(send(model)).rejects.toMatchObject({ code, message: expect.stringContaining(words) });
  });

  it.each([
    [[half, '[DONE]'], 'model_reply_cut'],
    [[half, chunk({}, 'error')], 'model_reply_cut'],
    [[half, '{"choi'], 'model_reply_cut'],
    [[half, { error: { code: 429, message: 'Slow down' } }], 'model_rate_limited'],
    [[half, chunk({ tool_calls: 5 })], 'model_reply_invalid'],
    [[chunk({ tool_calls: [{ id: '1', function: { name: 'a', arguments: '{"x":1}' } }] })], 'model_reply_cut'],
  ])('the stream %j is %s, and is not retried once heard', async (events, code) => {
    const server = await serve([{ events }, 'again']);
    await expect(listen(server.model())).rejects.toMatchObject({ code });
    expect(server.requests).toHaveLength(1);
  });
});

describe('streams', () => {
  it.each([
    ['reset', []],
    ['stall', []],
    ['stall', ['[DONE]']],
  ])('that finished survive a %s after %j', async (fault, rest) => {
    const server = await serve([{ events: [chunk({ content: 'Whole' }, 'stop'), ...rest], fault, after: 9 }]);
    expect(await listen(server.model({ timeoutMs: 1000 }))).toMatchObject({ finishReason: 'stop', texts: ['Whole'] });
  });

  it('go quiet once aborted', async () => {
    const controller = new AbortController();
    const onText = jest.fn(() => controller.abort('enough'));
    await expect(ask((await serve(['a b c'])).model(), { signal: controller.signal, onText })).rejects.toBe('enough');
    expect(onText).toHaveBeenCalledTimes(1);
  });

  it("pass on a listener's own error, and hang up", async () => {
    const server = await serve([{ text: 'a b c', fault: 'stall' }]);
    const mine = new TypeError('mine');
    const onText = () => {
      throw mine;
    };
    await expect(ask(server.model(), { onText })).rejects.toBe(mine);
    await closed(server.requests[0]);
  });
});

describe('timers and listeners', () => {
  const inProcess = (fetch, more = {}) =>
    openaiModel('m', { baseURL: 'http://127.0.0.1/v1', apiKey: KEY, fetch, ...more });
  beforeEach(() => jest.useFakeTimers({ doNotFake: ['nextTick', 'queueMicrotask'] }));
  afterEach(() => jest.useRealTimers());

  it('time the silence between events, which keep-alive comments do not break', async () => {
    let stream;
    const model = inProcess(
      async () => new Response(new ReadableStream({ start: (controller) => (stream = controller) })),
      { timeoutMs: 100 },
    );
    const texts = [];
    const outcome = ask(model, { onText: (text) => texts.push(text) }).catch((error) => error.code);
    const event = `data: ${JSON.stringify(chunk({ content: 'a' }))}\n\n`;
    for (const text of [event, event, event, ': ping\n\n']) {
      await jest.advanceTimersByTimeAsync(60);
      stream.enqueue(Buffer.from(text));
    }
    await jest.advanceTimersByTimeAsync(60);
    expect([await outcome, texts, jest.getTimerCount()]).toEqual(['model_timeout', ['a', 'a', 'a'], 0]);
  });

  it('wait as long as Retry-After says, unless aborted', async () => {
    const fetch = jest.fn(async () => new Response('{}', { status: 429, headers: { 'retry-after': '30' } }));
    const controller = new AbortController();
    const outcome = ask(inProcess(fetch), { signal: controller.signal }).catch((error) => error);
    await jest.advanceTimersByTimeAsync(59_000);
    controller.abort('stop');
    expect([await outcome, fetch.mock.calls.length, jest.getTimerCount()]).toEqual(['stop', 2, 0]);
  });

  it('are all released when a fetch ignores its signal', async () => {
    const outcome = ask(inProcess(() => new Promise(() => {}), { timeoutMs: 100, maxRetries: 0 })).catch(
      (error) => error.code,
    );
    await jest.advanceTimersByTimeAsync(100);
    expect([await outcome, jest.getTimerCount()]).toEqual(['model_timeout', 0]);
  });

  it('are back at zero after 10,000 requests, 1,000 at a time, on one signal', async () => {
    const { signal } = new AbortController();
    let mostListeners = 0;
    const model = inProcess(async () => {
      mostListeners = Math.max(mostListeners, getEventListeners(signal, 'abort').length);
      return new Response('{"choices":[{"message":{"content":"ok"}}]}');
    });
    for (let batch = 0; batch < 10; batch++)
      await Promise.all(Array.from({ length: 1000 }, () => ask(model, { signal })));
    expect([mostListeners, getEventListeners(signal, 'abort').length, jest.getTimerCount()]).toEqual([1, 0, 0]);
  });
});

it.each(['chat', 'responses'])('lets a failed %s run go on without repeating a finished tool', async (api) => {
  const charge = jest.fn(() => 'charged');
  const server = await serve([
    { toolCalls: [{ name: 'charge', args: { input: 'a' } }] },
    { text: 'Do', fault: 'reset' },
    'Done',
  ]);
  const tools = [createFunctionTool((input) => charge(input), { name: 'charge', description: 'Charge.' })];
  const agent = new Agent({ name: 'Till', model: server.model({ api, maxRetries: 0 }), tools });
  const error = await agent.run('Charge me').catch((thrown) => thrown);
  expect((await agent.run(error.messages)).output).toBe('Done');
  expect([error.code, charge.mock.calls.length, server.requests[2].toolResults]).toEqual([
    'model_reply_cut',
    1,
    ['charged'],
  ]);
});
