import { jest } from '@jest/globals';
import fc from 'fast-check';
import { recordModel, replayModel } from 'toolwright/testing';
import { ask, chunk, listen, output, said, serve, MODES } from './fixtures/loopback.js';

const COUNTS = { prompt_tokens: 7, completion_tokens: 3 };
const BILLED = expect.objectContaining({ inputTokens: 7, outputTokens: 3 });

afterEach(() => jest.restoreAllMocks());

describe.each([ask, listen])('%p', (send) => {
  const ending = (finish_reason, more = {}, message: object | null = { content: 'Half' }) =>
    send === ask
      ? { body: { choices: [{ message, finish_reason, ...more }], usage: COUNTS } }
      : {
          events: [
            chunk(message ?? {}),
            { choices: [{ finish_reason, ...more }] },
            { choices: [], usage: COUNTS },
            '[DONE]',
          ],
        };
  const outcome = async (reply, options = {}) =>
    send((await serve([reply])).model({ maxRetries: 0, ...options })).then(
      ({ finishReason }) => finishReason,
      ({ code }) => code,
    );

  it.each([
    ...['stop', 'STOP', 'eos', 'eos_token', 'end_turn', 'stop_sequence', 'COMPLETE'].map((word) => [word, 'stop']),
    ...['length', 'MAX_TOKENS'].map((word) => [word, 'length']),
    ...['model_length', 'model_context_window_exceeded'].map((word) => [word, 'model_context_exceeded']),
    ...['SAFETY', 'RECITATION', 'refusal', 'sensitive', 'content_filter: OTHER'].map((word) => [word, 'refusal']),
    ['MALFORMED_FUNCTION_CALL', 'malformed_call'],
    ['function_call_filter: MALFORMED_FUNCTION_CALL', 'malformed_call'],
    ['UNEXPECTED_TOOL_CALL', 'malformed_call'],
    ...['OTHER', 'MALFORMED_RESPONSE', 'abort', 'constructor', 'new', 7].map((word) => [word, 'model_reply_cut']),
  ])('reads %s as %s', async (reason, expected) => {
    expect(await outcome(ending(reason))).toBe(expected);
  });

  it.each([
    ['stop', 'MALFORMED_FUNCTION_CALL', 'malformed_call'],
    ['error', 'MALFORMED_FUNCTION_CALL', 'malformed_call'],
    ['stop', 'PROHIBITED_CONTENT', 'refusal'],
    ['tool_calls', 'max_tokens', 'length'],
    ['stop', 'OTHER', 'model_reply_cut'],
    ['error', 'STOP', 'model_reply_cut'],
    ['stop', 'a_word_of_its_own', 'stop'],
  ])("reads a gateway's %s for %s as %s", async (reason, native_finish_reason, expected) => {
    expect(await outcome(ending(reason, { native_finish_reason }))).toBe(expected);
  });

  it('reads why a reply has no message', async () => {
    expect(await outcome(ending('content_filter: SAFETY', {}, null))).toBe('refusal');
    expect(await outcome(ending('MALFORMED_FUNCTION_CALL', {}, null))).toBe('malformed_call');
  });

  it('takes no made-up reason for success', async () => {
    const reasons = fc.sample(fc.stringMatching(/^[a-zA-Z_]{4,12}x$/), { seed: 16, numRuns: 15 });
    for (const reason of reasons) expect(await outcome(ending(reason))).toBe('model_reply_cut');
  });

  it('tries an unknown reason again, and reports what each attempt cost', async () => {
    jest.spyOn(Math, 'random').mockReturnValue(3.99);
    const server = await serve(Array(3).fill(ending('MALFORMED_RESPONSE', {}, null)));
    const onDiscarded = jest.fn();
    await expect(send(server.model(), { onDiscarded })).rejects.toThrow(/"MALFORMED_RESPONSE" \(3 attempts\)/);
    expect(onDiscarded.mock.calls).toEqual([[BILLED], [BILLED], [BILLED]]);
  });

  it.each([
    ['max_output_tokens', 'length'],
    [undefined, 'length'],
    ['content_filter', 'refusal'],
    ['steered', 'model_reply_cut'],
    ['completed', 'length'],
  ])('reads a response that is incomplete for %s as %s', async (reason, expected) => {
    const more = { status: 'incomplete', incomplete_details: { reason } };
    const reply = output([said('Half')], send === ask ? 'plain' : 'streamed', more);
    expect(await outcome(reply, { api: 'responses' })).toBe(expected);
  });
});

it.each([
  ['SAFETY', 'refusal'],
  ['MALFORMED_FUNCTION_CALL', 'malformed_call'],
])('lets no later "stop" hide %s', async (reason, finishReason) => {
  const server = await serve([{ events: [chunk({}, reason), chunk({}, 'stop'), '[DONE]'] }]);
  expect(await listen(server.model())).toMatchObject({ finishReason });
});

it.each(MODES)('scripts, records and replays a malformed call and its bill: $api, $mode', async ({ api, send }) => {
  const usage = { inputTokens: 90, outputTokens: 5, cacheWriteTokens: 60, longCacheWriteTokens: 40, cost: 0.25 };
  const server = await serve([{ finishReason: 'malformed_call', usage }]);
  const model = recordModel(server.model({ api, fetch }));
  const expected = { finishReason: 'malformed_call', fault: expect.stringMatching(/function/), usage };
  expect(await send(model)).toMatchObject(expected);
  expect(await send(replayModel(model.recording))).toMatchObject(expected);
});
