import OpenAI from 'openai';
import { checkedFetch, serve } from '../models/fixtures/loopback.js';
import { breaches, hasSpec } from '../models/fixtures/openapi.js';

const clientFor = ({ baseURL }) => new OpenAI({ baseURL, apiKey: 'test', maxRetries: 0, fetch: checkedFetch });
const messages = [{ role: 'user', content: 'Hi' }];
const turn = {
  text: 'Two words',
  toolCalls: [{ id: 'c1', name: 'find', args: { query: 'something long enough to be split' } }],
  citations: [{ url: 'https://example.com', title: 'Example', start: 0, end: 3 }, { fileId: 'file-1' }],
  usage: { inputTokens: 3, outputTokens: 4 },
};
const called = { name: 'find', arguments: JSON.stringify(turn.toolCalls[0].args) };

describe('startTestServer', () => {
  it("serves Chat Completions that OpenAI's client reads, plain and streamed", async () => {
    const { completions } = clientFor(await serve(() => turn)).chat;
    const plain = await completions.create({ model: 'm', messages });
    const streamed = await completions
      .stream({ model: 'm', messages, stream_options: { include_usage: true } })
      .finalChatCompletion();
    const message = { content: 'Two words', tool_calls: [{ id: 'c1', function: called }] };
    const expected = { choices: [{ message, finish_reason: 'tool_calls' }], usage: { total_tokens: 7 } };
    expect([plain, streamed]).toMatchObject([expected, expected]);
  });

  it("serves Responses that OpenAI's client reads, plain and streamed", async () => {
    const { responses } = clientFor(await serve(() => turn));
    const plain = await responses.create({ model: 'm', input: 'Hi' });
    const streamed = await responses.stream({ model: 'm', input: 'Hi' }).finalResponse();
    const expected = {
      output: [{ content: [{ text: 'Two words' }] }, { call_id: 'c1', ...called }],
      usage: { total_tokens: 7 },
    };
    expect([plain, streamed]).toMatchObject([expected, expected]);
  });

  it('hands a function the tool results, whichever the API', async () => {
    const client = clientFor(await serve(({ api, toolResults }) => `${api}: ${toolResults}`));
    const chat = await client.chat.completions.create({
      model: 'm',
      messages: [
        { role: 'assistant', tool_calls: [{ id: 'c1', type: 'function', function: called }] },
        { role: 'tool', tool_call_id: 'c1', content: [{ type: 'text', text: '5' }] },
      ],
    });
    const response = await client.responses.create({
      model: 'm',
      input: [
        { type: 'function_call', call_id: 'c1', ...called },
        { type: 'function_call_output', call_id: 'c1', output: '6' },
      ],
    });
    expect([chat.choices[0].message.content, response.output_text]).toEqual(['chat: 5', 'responses: 6']);
  });

  it('refuses a broken history, a request past the script and an unknown route', async () => {
    const client = clientFor(await serve([]));
    const unanswered = [
      { role: 'assistant', tool_calls: [{ id: 'c1', type: 'function', function: called }] },
      ...messages,
    ];
    await expect(client.chat.completions.create({ model: 'm', messages: unanswered })).rejects.toThrow(
      '400 No result follows the tool call "c1"',
    );
    const orphan = [{ type: 'function_call_output', call_id: 'c2', output: '' }];
    await expect(client.responses.create({ model: 'm', input: orphan })).rejects.toThrow(
      '400 No tool call awaits the result for "c2"',
    );
    await expect(client.responses.create({ model: 'm', input: 'Hi' })).rejects.toThrow('400 The script ran out');
    await expect(client.models.list()).rejects.toThrow('404 No route for GET /v1/models');
  });

  it('holds a paced reply back until it is due, and closes while one is waiting', async () => {
    const server = await serve(['never'], { delayMs: 600_000 });
    const reply = clientFor(server)
      .responses.create({ model: 'm', input: 'Hi' })
      .catch((error) => error);
    while (server.requests.length === 0) await new Promise((resolve) => setTimeout(resolve, 5));
    await server.close();
    expect(await reply).toBeInstanceOf(OpenAI.APIConnectionError);
  });

  it('sends the same events when paced, and only the first few before a cut', async () => {
    const client = clientFor(await serve(['a b c', { text: 'a b c', fault: 'cut', after: 3 }], { paceMs: 1 }));
    for (const expected of ['a b c', 'a b']) {
      let text = '';
      for await (const { choices } of await client.chat.completions.create({ model: 'm', messages, stream: true }))
        text += choices[0].delta.content ?? '';
      expect(text).toBe(expected);
    }
  });
});

(hasSpec ? it : it.skip)('the API description check does catch a wrong body', () => {
  expect(
    breaches('CreateChatCompletionRequest', { model: 'm', messages: [{ role: 'tool', content: '' }] }),
  ).toHaveLength(1);
  expect(breaches('CreateResponse', { input: [{ type: 'function_call', name: 'a' }] })).toHaveLength(1);
  expect(breaches('ResponseStreamEvent', { type: 'response.output_text.delta' })).toHaveLength(1);
});
