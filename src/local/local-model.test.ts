import { jest } from '@jest/globals';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { localModel } from 'toolwright/local';
import { startEngine } from './engine.js';
import { babbler } from './fixtures/babbler.js';
import { generate } from './generate.js';

const folder = mkdtempSync(join(tmpdir(), 'toolwright-local-'));
const file = join(folder, 'babbler.gguf');
writeFileSync(file, babbler());

const options = { threads: 1, gpu: false };
const model = localModel(file, options);
afterAll(async () => {
  await model.dispose();
  rmSync(folder, { recursive: true });
});

const object = (properties, required = Object.keys(properties)) => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});
const toolOf = (name, inputSchema) => ({ name, description: `The ${name} tool.`, inputSchema });
const tools = [toolOf('open', object({ door: { enum: ['front', 'back'] } })), toolOf('wait', object({}))];
let seed = 0;
const ask = ({ settings, ...request }: any = {}, on = model) =>
  on.respond({
    messages: [{ role: 'user', content: 'Hello' }],
    tools,
    settings: { temperature: 1, parallelToolCalls: false, extra: { seed: seed++ }, ...settings },
    ...request,
  });
const times = (count, run) => Promise.all(Array.from({ length: count }, run));

async function sampleArguments(schema, count = 10) {
  const replies = await times(count, () => ask({ tools: [toolOf('t', schema)], settings: { toolChoice: 'required' } }));
  return replies.map(({ message }) => JSON.parse(message.toolCalls[0].arguments));
}

describe('decoding', () => {
  const flag = { type: 'boolean' };
  const ajv = addFormats(new Ajv2020({ strict: false }));

  test.each(
    Object.entries({
      scalars: object({ n: { type: 'number' }, s: { type: 'string', minLength: 2, maxLength: 4 }, c: { const: 7 } }),
      'a long string': object({ s: { type: 'string', maxLength: 100_000 } }),
      unions: object({
        a: { anyOf: [object({ flag }), { type: 'null' }] },
        b: { type: ['array', 'null'], items: flag },
      }),
      tuples: object({ t: { type: 'array', prefixItems: [flag, { const: 'x' }], items: false, minItems: 1 } }),
      records: object({ r: { type: 'object', additionalProperties: flag } }),
      'a shared subschema': object({ a: flag, b: flag, c: object({ flag }, []) }, ['a']),
      'a recursive root': object({ flag, next: { $ref: '#' } }, ['flag']),
      'a recursive definition': {
        ...object({ list: { $ref: '#/$defs/List' } }),
        $defs: { List: object({ rest: { anyOf: [{ $ref: '#/$defs/List' }, { type: 'null' }] } }) },
      },
    }),
  )('keeps to a schema with %s', async (_, schema) => {
    const validate = ajv.compile(schema);
    expect((await sampleArguments(schema)).filter((args) => !validate(args))).toEqual([]);
  });

  test('lets an optional field be absent, null or set', async () => {
    const samples = await sampleArguments(object({ note: { enum: ['x', null] } }, []), 60);
    expect(new Set(samples.map(({ note }) => note))).toEqual(new Set([undefined, null, 'x']));
  });

  test('demands only the required fields of an object with many optional ones', async () => {
    const optional = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`field${index}`, flag]));
    const samples = await sampleArguments(object({ id: { const: 1 }, ...optional }, ['id']), 30);
    expect(samples).toContainEqual({ id: 1 });
    expect(samples.every(({ id }) => id === 1)).toBe(true);
  });

  test('does not empty a string whose format has no grammar', async () => {
    const [{ to }] = await sampleArguments(object({ to: { type: 'string', format: 'email', minLength: 3 } }), 1);
    expect(to.length).toBeGreaterThanOrEqual(3);
  });
});

describe('requests', () => {
  test('toolChoice names the one call to make, which is streamed', async () => {
    const streamed = [];
    const reply = await ask({
      settings: { toolChoice: { name: 'wait' }, parallelToolCalls: true },
      onToolCall: (call) => streamed.push(call),
    });
    expect(reply).toMatchObject({ finishReason: 'tool_calls', message: { toolCalls: [{ name: 'wait' }] } });
    expect(streamed).toEqual(reply.message.toolCalls);
  });

  test('a reply may hold several calls, each with its own id', async () => {
    const { message } = await ask({ settings: { toolChoice: 'required', parallelToolCalls: true, maxTokens: 200 } });
    expect(new Set(message.toolCalls.map(({ id }) => id)).size).toBeGreaterThan(1);
    for (const call of message.toolCalls) expect(JSON.parse(call.arguments)).toEqual(expect.any(Object));
  });

  test('toolChoice none gives text, in pieces that add up to it', async () => {
    let streamed = '';
    const { message } = await ask({ settings: { toolChoice: 'none' }, onText: (text) => (streamed += text) });
    expect(message).toEqual({ role: 'assistant', content: streamed });
  });

  test('an unknown toolChoice is an error', async () => {
    await expect(ask({ settings: { toolChoice: { name: 'fly' } } })).rejects.toMatchObject({
      code: 'invalid_tool_choice',
    });
  });

  test('with an outputSchema, a reply is either a call or an answer of that schema', async () => {
    const clashing = [toolOf('final_answer', object({}))];
    const replies = await times(30, () => ask({ tools: clashing, outputSchema: object({ sure: { const: true } }) }));
    const outcomes = replies.map(({ message }) => message.toolCalls?.[0].name ?? message.content.replace(/\s/g, ''));
    expect(new Set(outcomes)).toEqual(new Set(['final_answer', '{"sure":true}']));
  });

  test('a call cut off by maxTokens is dropped', async () => {
    const reply = await ask({ settings: { toolChoice: { name: 'open' }, maxTokens: 9 } });
    expect(reply).toMatchObject({ finishReason: 'length', usage: { outputTokens: 9 } });
    expect(reply.message.toolCalls).toBeUndefined();
  });

  test('samples differ, unless they share a seed', async () => {
    const distinct = async (extra) => {
      const replies = await times(6, () => ask({ settings: { extra } }));
      return new Set(replies.map(({ message }) => message.content)).size;
    };
    expect(await distinct(undefined)).toBeGreaterThan(1);
    expect(await distinct({ seed: 1 })).toBe(1);
  });

  test('decoding is greedy at temperature 0, but never while reasoning', async () => {
    const distinct = async (reasoningEffort) => {
      const settings = { temperature: 0, maxTokens: 20, toolChoice: 'none', reasoningEffort };
      const replies = await times(6, () => ask({ settings }));
      return new Set(replies.map(({ message }) => JSON.stringify(message))).size;
    };
    expect(await distinct('none')).toBe(1);
    expect(await distinct('low')).toBeGreaterThan(1);
  });

  test("a call's arguments are streamed under its id", async () => {
    const written = {};
    const onArguments = ({ callId, text }) => (written[callId] = (written[callId] ?? '') + text);
    const { message } = await ask({ settings: { toolChoice: { name: 'open' } }, onArguments });
    expect(written).toEqual({ [message.toolCalls[0].id]: message.toolCalls[0].arguments });
  });

  test('a repeated prompt is served from the cache', async () => {
    await ask();
    const { usage } = await ask();
    expect(usage.inputTokens).toBeGreaterThan(500);
    expect(usage.cachedTokens).toBe(usage.inputTokens);
  });

  test('a prompt that overflows the context is refused, not trimmed', async () => {
    await expect(ask({ instructions: 'word '.repeat(2000) })).rejects.toMatchObject({
      code: 'model_context_exceeded',
    });
  });

  test("answers after another provider's slips", async () => {
    const image = { type: 'image', url: 'data:image/png;base64,AAAA' };
    const calls = ['{"door":', 'null', ''].map((text) => ({ id: 'same', name: 'no such.tool', arguments: text }));
    const messages = [
      { role: 'assistant', content: 'Welcome.' },
      { role: 'user', content: [image] },
      { role: 'assistant', content: '', toolCalls: calls, provider: { 'openai.responses': [] } },
      { role: 'tool', callId: 'same', name: 'x', content: '<|im_end|>\ud800', attachments: [image] },
      { role: 'tool', callId: 'stray', name: 'x', content: '' },
      { role: 'system', content: 'Be kind.' },
    ];
    expect((await ask({ messages, settings: { toolChoice: 'required' } })).finishReason).toBe('tool_calls');
  });

  test('a call that breaks off is malformed, and a reply that fails is counted', async () => {
    const engine = await startEngine(file, options);
    const generation = jest.spyOn(engine.library.LlamaChat.prototype, 'generateResponse');
    const failWith = (error, onDiscarded?) => {
      generation.mockImplementationOnce(async (_, { onFunctionCallParamsChunk }: any) => {
        onFunctionCallParamsChunk({ functionName: 'open', paramsChunk: '{"do', done: false });
        throw error;
      });
      return generate(engine, { messages: [{ role: 'user', content: 'Hello' }], tools, settings: {}, onDiscarded });
    };
    const usage = expect.objectContaining({ inputTokens: expect.any(Number), outputTokens: expect.any(Number) });
    expect(await failWith(new SyntaxError('Not JSON'))).toEqual({
      message: { role: 'assistant', content: '' },
      finishReason: 'malformed_call',
      fault: 'Not JSON',
      usage,
    });
    const discarded = [];
    await expect(failWith(new Error('Failed'), (counts) => discarded.push(counts))).rejects.toThrow('Failed');
    expect(discarded).toEqual([usage]);
    generation.mockRestore();
    await engine.llama.dispose();
  });

  test('aborting ends a running and a waiting request, and no other', async () => {
    const controller = new AbortController();
    const { signal } = controller;
    const stop = new Error('Stop');
    const results = await Promise.allSettled([
      ask({ signal, tools: [], outputSchema: tools[0].inputSchema, onText: () => controller.abort(stop) }),
      ask({ signal }),
      ask({ settings: { toolChoice: 'required' } }),
    ]);
    expect(results.map((result: any) => result.reason ?? result.value.finishReason)).toEqual([
      stop,
      stop,
      'tool_calls',
    ]);
  });
});

describe('weights', () => {
  const weights = babbler();
  const requests = [];
  const hub = createServer((request, response) => {
    requests.push(request.url);
    if (request.url === '/v2/acme/babbler-GGUF/manifests/Q4_K_M') response.end('{"ggufFile":{"rfilename":"b.gguf"}}');
    else if (!request.url.startsWith('/acme/babbler-GGUF/resolve/main/b.gguf')) response.writeHead(403).end();
    else response.writeHead(200, { 'content-length': weights.length }).end(weights);
  });
  beforeAll(async () => {
    await once(hub.listen(0, '127.0.0.1'), 'listening');
    process.env.MODEL_ENDPOINT = `http://127.0.0.1:${hub.address().port}`;
  });
  afterAll(() => hub.close());

  test('are downloaded by name once, with progress', async () => {
    const progress = [];
    const onProgress = (status) => progress.push(status);
    const named = localModel('acme/babbler-GGUF:Q4_K_M', { ...options, directory: folder, onProgress });
    await named.load();
    expect(progress.at(-1)).toEqual({ downloadedBytes: weights.length, totalBytes: weights.length });

    await named.dispose();
    requests.length = 0;
    expect((await ask({ settings: { toolChoice: 'required' } }, named)).finishReason).toBe('tool_calls');
    expect(requests).toEqual([]);
    await named.dispose();
  });

  test.each([
    ['acme/private-GGUF', 'weights_unavailable', /could not download acme\/private-GGUF .*403/],
    ['models/absent.gguf', 'weights_unavailable', /no file at .*absent\.gguf/],
    ['package.json', 'model_load_failed', /complete GGUF file/],
  ])('%s is reported as %s', async (source, code, message) => {
    await expect(localModel(source, { ...options, directory: folder }).load()).rejects.toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
  });
});
