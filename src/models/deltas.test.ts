import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import fc from 'fast-check';
import { Agent } from 'toolwright';
import { aiSdkModel } from 'toolwright/interop';
import { recordModel, replayModel, scriptedModel, startTestServer } from 'toolwright/testing';
import { ask, chatStream, completion, listen, output, resultsFor, said, serve, user } from './fixtures/loopback.js';

async function follow(model, more = {}) {
  const heard = { reasoning: '', arguments: {} };
  const response = await listen(model, {
    onReasoning: (text) => (heard.reasoning += text),
    onArguments({ callId, name, text }) {
      heard.arguments[`${name} ${callId}`] = (heard.arguments[`${name} ${callId}`] ?? '') + text;
    },
    ...more,
  });
  return { ...response, heard };
}

const others = [];
afterEach(() => Promise.all(others.splice(0).map((server) => server.close())));

async function viaAiSdk(script) {
  const server = await startTestServer(script);
  others.push(server);
  return aiSdkModel(createOpenAICompatible({ name: 'local', baseURL: server.baseURL })('m'));
}

const SERVED = {
  chat: async (script) => (await serve(script)).model({ api: 'chat' }),
  responses: async (script) => (await serve(script)).model({ api: 'responses' }),
  aiSdk: viaAiSdk,
};

const MODELS = {
  ...SERVED,
  scripted: scriptedModel,
  replayed: (script) => ({
    async respond(request) {
      const live = recordModel(scriptedModel(script));
      await ask(live);
      return replayModel(live.recording).respond(request);
    },
  }),
};

test.each(Object.keys(MODELS))('%s: the pieces add up to the reply, streamed or not', async (kind) => {
  let turn;
  const model = await MODELS[kind](() => turn);
  const text = fc.string({ unit: 'grapheme' });
  const values = fc.array(fc.dictionary(fc.constantFrom('a', 'b'), text), { maxLength: 3 });
  const property = fc.asyncProperty(text, values, async (reasoning, args) => {
    turn = { reasoning, text: 'So.', toolCalls: args.map((it, i) => ({ name: 'look', id: `c${i}`, args: it })) };
    const { message, heard, texts } = await follow(model);
    const expected = Object.fromEntries(args.map((it, i) => [`look c${i}`, JSON.stringify(it)]));
    expect(heard).toEqual({ reasoning, arguments: expected });
    expect([texts.join(''), message.content, message.reasoning]).toEqual(['So.', 'So.', reasoning || undefined]);
    expect((await ask(model)).message.reasoning).toBe(reasoning || undefined);
  });
  await fc.assert(property, { seed: 1, numRuns: 15 });
});

test.each(Object.keys(SERVED))(
  '%s: a reply that breaks off in thought is asked again if it can be taken back',
  async (kind) => {
    const broken = { reasoning: 'Let me think. '.repeat(20), text: 'No.', fault: 'cut' };
    const model = await SERVED[kind]([broken, broken, { reasoning: 'Easy.', text: 'Yes.' }]);
    await expect(follow(model)).rejects.toMatchObject({ code: 'model_reply_cut' });
    let reasoning = '';
    await listen(model, { onReasoning: (text) => (reasoning += text), onRestart: () => (reasoning = '') });
    expect(reasoning).toBe('Easy.');
  },
);

test.each([
  ['reasoning', (text) => ({ reasoning: text })],
  ['both fields', (text) => ({ reasoning: text, reasoning_content: text })],
  ["Mistral's parts", (text) => ({ content: [{ type: 'thinking', thinking: [{ type: 'text', text }] }] })],
])('Chat Completions: reads reasoning from %s', async (_, delta) => {
  const server = await serve([chatStream([delta('Hm, '), delta('so.'), { content: 'Yes.' }], 'stop')]);
  const { message, heard } = await follow(server.model());
  expect([heard.reasoning, message.reasoning, message.content]).toEqual(['Hm, so.', 'Hm, so.', 'Yes.']);
});

test("Chat Completions: a server's placeholder is no part of the arguments", async () => {
  const piece = (args, name?) => ({ tool_calls: [{ index: 0, id: 'c', function: { name, arguments: args } }] });
  const server = await serve([chatStream([piece('{}', 'look'), piece('{"a":'), piece('1}')])]);
  expect((await follow(server.model())).heard.arguments).toEqual({ 'look c': '{"a":1}' });
});

test('a server that sends whole replies or items is heard all the same', async () => {
  const called = { name: 'look', arguments: '{"a":1}' };
  const summary = ['One.', 'Two.'].map((text) => ({ type: 'summary_text', text }));
  const items = [{ type: 'reasoning', summary }, said('Yes.'), { type: 'function_call', call_id: 'c', ...called }];
  const chat = completion({ reasoning: 'One.\n\nTwo.', tool_calls: [{ id: 'c', function: called }] });
  const server = await serve([chat, output(items), output(items, 'streamed')]);
  for (const api of ['chat', 'responses', 'responses']) {
    const { heard } = await follow(server.model({ api }));
    expect(heard).toEqual({ reasoning: 'One.\n\nTwo.', arguments: { 'look c': '{"a":1}' } });
  }
});

test.each(['chat', 'responses'])("%s: another model's reasoning is not sent", async (api) => {
  const { message } = await ask(scriptedModel([{ reasoning: 'Private.', toolCalls: [{ name: 'look' }] }]));
  const server = await serve(['Done.']);
  await ask(server.model({ api }), { messages: [user('Hi'), message, ...resultsFor(message)] });
  expect(JSON.stringify(server.bodies())).not.toContain('Private.');
});

test("an agent's reader is told when reasoning is void", async () => {
  const server = await serve([
    { reasoning: 'Hm. '.repeat(20), fault: 'cut' },
    { reasoning: 'Easy.', text: 'Yes.' },
  ]);
  const types = [];
  for await (const { type } of new Agent({ name: 'A', model: server.model() }).stream('Hi')) {
    if (type !== types.at(-1)) types.push(type);
  }
  expect(types).toEqual(['step_start', 'reasoning', 'retry', 'reasoning', 'text', 'step_end', 'done']);
});
