import fc from 'fast-check';
import { file, openaiModel } from 'toolwright';
import { isCutOff } from './calls.js';
import {
  ask,
  chatStream,
  chunk,
  completion,
  listen,
  lookup,
  resultsFor,
  roundTrip,
  serve,
  user,
} from './fixtures/loopback.js';

const piece = (index, id, name, args, more = {}) => ({
  tool_calls: [{ index, id, function: { name, arguments: args }, ...more }],
});
const brief = (calls) => calls.map((call) => `${call.name}${call.arguments}`);
const _ = undefined;

describe('streamed calls', () => {
  const X = '{"x":1}';
  const Y = '{"y":2}';
  it.each([
    ['no index', [piece(_, '1', 'a', '{"x"'), piece(_, _, _, ':1}'), piece(_, '2', 'a', Y)], [`a${X}`, `a${Y}`]],
    ['every index 0', [piece(0, '1', 'a', X), piece(0, '2', 'a', ''), piece(0, _, _, Y)], [`a${X}`, `a${Y}`]],
    [
      'every index 0, interleaved',
      [piece(0, '1', 'a', '{"x"'), piece(0, '2', 'b', '{"y"'), piece(0, '1', _, ':1}'), piece(0, '2', _, ':2}')],
      [`a${X}`, `b${Y}`],
    ],
    ['interleaved indexes', [piece(0, '1', 'a', ''), piece(1, '2', 'b', Y), piece(0, _, _, X)], [`a${X}`, `b${Y}`]],
    ['no id', [piece(0, _, 'a', X), piece(1, _, 'a', X)], [`a${X}`, `a${X}`]],
    ['neither id nor index', [piece(_, _, 'a', X), piece(_, _, 'a', ''), piece(_, _, _, Y)], [`a${X}`, `a${Y}`]],
    ['a repeated id', [piece(0, '1', 'a', X), piece(1, '1', 'a', X)], [`a${X}`, `a${X}`]],
    ['a repeated id and index', [piece(0, '1', 'a', X), piece(0, '1', 'a', Y)], [`a${X}`, `a${Y}`]],
    [
      'the header on every piece',
      [piece(0, '1', 'a', '{"x"'), piece(0, '1', 'a', ':1}'), piece(0, '1', 'a', '')],
      [`a${X}`],
    ],
    ['a fresh id on every piece', [piece(0, '1', 'a', '{"x"'), piece(0, '2', _, ':1}')], [`a${X}`]],
    ['the call repeated whole', [piece(0, '1', 'a', '{"x"'), piece(0, _, _, ':1}'), piece(0, '1', 'a', X)], [`a${X}`]],
    ['a placeholder first', [piece(0, '1', 'a', '{}'), piece(0, _, _, X)], [`a${X}`]],
    ['a placeholder first, and the header again', [piece(0, '1', 'a', '{}'), piece(0, '1', 'a', X)], [`a${X}`]],
    ['object arguments', [piece(0, '1', 'a', { x: 1 }), piece(1, '2', 'b', { y: 2 })], [`a${X}`, `b${Y}`]],
    ['nulls', [piece(0, '1', 'a', null), piece(0, null, null, X), { content: null, tool_calls: null }], [`a${X}`]],
  ])('sorts out %s', async (_name, deltas, expected) => {
    const server = await serve([chatStream(deltas, 'stop')]);
    const { message, announced, finishReason } = await listen(server.model());
    expect(brief(message.toolCalls)).toEqual(expected);
    expect(announced).toEqual(message.toolCalls);
    expect(finishReason).toBe('tool_calls');
  });

  it('announces a call while the stream is still open', async () => {
    const server = await serve([{ events: [chunk(piece(0, '1', 'a', X))], fault: 'stall', after: 1 }]);
    const controller = new AbortController();
    const onToolCall = (call) => controller.abort(call.arguments);
    await expect(listen(server.model(), { signal: controller.signal, onToolCall })).rejects.toBe(X);
  });

  it('gives the same calls and text however the arguments and the bytes are split', async () => {
    const args = fc
      .dictionary(fc.string(), fc.jsonValue({ maxDepth: 2, stringUnit: 'grapheme' }), { minKeys: 1 })
      .map((value) => JSON.stringify(value));
    const sizes = fc.integer({ min: 1, max: 40 });
    const property = fc.asyncProperty(
      fc.array(args, { minLength: 1, maxLength: 3 }),
      sizes,
      sizes,
      fc.constantFrom('\n', '\r\n'),
      async (calls, pieceSize, byteSize, eol) => {
        const deltas = calls.flatMap((text) => [
          piece(0, _, 'a', ''),
          ...text.match(new RegExp(`[^]{1,${pieceSize}}`, 'gu')).map((part) => piece(0, _, _, part)),
        ]);
        const { events } = chatStream([{ content: 'é😀' }, ...deltas]);
        const bytes = Buffer.from(
          events
            .slice(0, -1)
            .map((event) => `: ping${eol}data: ${JSON.stringify(event)}`)
            .join(eol + eol),
        );
        const parts = Array.from({ length: Math.ceil(bytes.length / byteSize) }, (_, i) =>
          bytes.subarray(i * byteSize, (i + 1) * byteSize),
        );
        const fetch = async () => new Response(ReadableStream.from(parts));
        const { message, announced } = await listen(openaiModel('m', { baseURL: 'http://127.0.0.1/v1', fetch }));
        expect(message.content).toBe('é😀');
        expect(message.toolCalls.map((call) => call.arguments)).toEqual(calls);
        expect(announced).toEqual(message.toolCalls);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe('plain replies', () => {
  it('accepts object, empty and missing arguments, no ids, and "stop" despite calls', async () => {
    const tool_calls = [
      { function: { name: 'a', arguments: { x: 1 } } },
      { function: { name: 'b', arguments: '' } },
      { function: { name: 'c' } },
    ];
    const server = await serve([completion({ content: null, tool_calls })]);
    const { message, finishReason } = await ask(server.model());
    expect([finishReason, ...brief(message.toolCalls)]).toEqual(['tool_calls', 'a{"x":1}', 'b', 'c']);
  });

  it('are accepted from a server that will not stream', async () => {
    const server = await serve([completion({ content: [{ type: 'text', text: 'Whole' }] })]);
    expect(await listen(server.model())).toMatchObject({ texts: ['Whole'], message: { content: 'Whole' } });
  });

  it('report a content filter as a refusal', async () => {
    const server = await serve([completion({ content: null }, 'content_filter')]);
    expect((await ask(server.model())).finishReason).toBe('refusal');
  });
});

describe('truncation', () => {
  it.each([
    ['{"path":"a","text":"par', 5, 'length'],
    ['{}', 64, 'length'],
    ['{}', 63, 'tool_calls'],
    ['{not json', 5, 'tool_calls'],
  ])('labelled tool_calls, with %s after %d of 64 tokens, is %s', async (args, outputTokens, finishReason) => {
    const server = await serve(() => ({ toolCalls: [{ name: 'a', args }], usage: { outputTokens } }));
    for (const api of ['chat', 'responses']) {
      expect(await ask(server.model({ api }), { settings: { maxTokens: 64 } })).toMatchObject({ finishReason });
    }
    expect(await listen(server.model(), { settings: { maxTokens: 64 } })).toMatchObject({
      finishReason,
      announced: [],
    });
  });

  it('is seen in every proper prefix of an object, and never in the whole', () => {
    const property = fc.property(fc.dictionary(fc.string(), fc.jsonValue({ stringUnit: 'binary' })), (value) => {
      const text = JSON.stringify(value, null, 1);
      const missed = Array.from({ length: text.length - 1 }, (_, i) => text.slice(0, i + 1)).filter(
        (prefix) => !isCutOff(prefix),
      );
      expect([missed, isCutOff(text)]).toEqual([[], false]);
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });
});

describe('history', () => {
  const extra_content = { google: { thought_signature: 'c2ln' } };
  const reasoning_details = [
    { type: 'reasoning.text', index: 0, format: 'v1', text: 'so so', signature: 's' },
    { type: 'reasoning.encrypted', index: 1, data: 'e' },
  ];
  const call = { id: 'c1', type: 'function', function: { name: 'a', arguments: '{"x":1}' }, extra_content };
  const whole = {
    role: 'assistant',
    content: null,
    reasoning_content: 'hmhm',
    reasoning_details,
    novel: { a: [1] },
    tool_calls: [call],
  };
  const deltas = [
    { reasoning_content: 'hm', reasoning_details: [{ type: 'reasoning.text', index: 0, format: 'v1', text: 'so' }] },
    {
      reasoning_content: 'hm',
      reasoning_details: [{ type: 'reasoning.text', index: 0, format: 'v1', text: ' so', signature: 's' }],
    },
    { reasoning_content: null, reasoning_details: [reasoning_details[1]], novel: { a: [1] } },
    piece(0, 'c1', 'a', '{"x":1}'),
    piece(0, _, _, '', { extra_content }),
  ];
  const turnWith = (call) => [
    user('Hi'),
    { role: 'assistant', content: '', toolCalls: [call] },
    ...resultsFor({ toolCalls: [call] }),
  ];

  it.each([
    ['plain', completion(whole), ask],
    ['streamed', chatStream(deltas), listen],
  ])('returns unknown fields of a %s reply unchanged, under a new id', async (_mode, reply, send) => {
    const server = await serve([reply, 'ok']);
    const message = roundTrip((await send(server.model())).message);
    message.toolCalls[0].id = 'new';
    await ask(server.model(), { messages: [user('Hi'), message, ...resultsFor(message)] });
    expect(server.bodies()[1].messages[1]).toEqual({ ...whole, tool_calls: [{ ...call, id: 'new' }] });
  });

  it('returns an empty reasoning_content too', async () => {
    const server = await serve([chatStream([{ reasoning_content: '' }, piece(0, 'c1', 'a', '{}')]), 'ok']);
    const { message } = await listen(server.model());
    await ask(server.model(), { messages: [user('Hi'), message, ...resultsFor(message)] });
    expect(server.bodies()[1].messages[1].reasoning_content).toBe('');
  });

  it.each([
    [
      'gemini-3-pro',
      { tool_calls: [{ extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } }] },
    ],
    ['deepseek-reasoner', { reasoning_content: '' }],
  ])("gives %s what it demands of another model's calls", async (name, expected) => {
    const server = await serve(['ok', 'ok']);
    const messages = turnWith({ id: 'c1', name: 'a', arguments: '{}' });
    await ask(server.model(), { messages });
    await ask(server.model({ name }), { messages });
    expect(server.bodies()[0].messages[1]).not.toMatchObject(expected);
    expect(server.bodies()[1].messages[1]).toMatchObject(expected);
  });

  it("keeps a gateway's long id, and replaces arguments that a server could not parse", async () => {
    const server = await serve(['ok']);
    const id = `call_1__thought__${'s'.repeat(200)}`;
    await ask(server.model(), { messages: turnWith({ id, name: 'a', arguments: '{"cut' }) });
    expect(server.bodies()[0].messages.slice(1)).toMatchObject([
      { tool_calls: [{ id, function: { arguments: '{}' } }] },
      { tool_call_id: id },
    ]);
  });

  it('inlines a text file, which this API cannot take as a file', async () => {
    const server = await serve(['ok']);
    await ask(server.model(), { messages: [user([file('a.csv', Buffer.from('é,1'), 'text/csv')])] });
    expect(server.bodies()[0].messages).toEqual([user([{ type: 'text', text: 'a.csv:\né,1' }])]);
  });
});

describe('other servers', () => {
  it('get max_tokens, and an output schema in a form that still lets tools be called', async () => {
    const server = await serve(['{}', '{}']);
    const request = { instructions: 'Help.', outputSchema: lookup.inputSchema, settings: { maxTokens: 5 } };
    await ask(server.model(), request);
    await ask(server.model(), { ...request, tools: [lookup] });
    const [alone, withTools] = server.bodies();
    expect(alone).toMatchObject({ max_tokens: 5, response_format: { type: 'json_schema' } });
    expect(withTools.response_format).toBeUndefined();
    expect(withTools.messages[0].content).toMatch(/^Help\.\n\n.*"limit"/);
  });
});
