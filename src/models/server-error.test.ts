import { inspect } from 'node:util';
import { jest } from '@jest/globals';
import { OpenAI } from 'openai-7';
import { openaiModel } from 'toolwright';
import { MODES, ask, chunk, listen, output, serve } from './fixtures/loopback.js';

const AT_ONCE = { 'retry-after-ms': '0' };
const failing = (status, error) => ({
  status,
  headers: AT_ONCE,
  body: { error: typeof error === 'string' ? { message: error } : error },
});
const relayed = (code, raw) => ({
  code,
  message: 'Provider returned error',
  metadata: { raw, provider_name: 'Upstream' },
});

async function failureOf(reply, options = {}, more = {}, send = ask) {
  const server = await serve(Array(3).fill(reply));
  const error = await send(server.model(options), more).catch((thrown) => thrown);
  return [error, server.requests.length];
}

afterEach(() => jest.restoreAllMocks());

// prettier-ignore
it.each([
  [402, 'Insufficient Balance', 'model_rate_limited', 1],
  [400, 'Your credit balance is too low to access the Anthropic API.', 'model_rate_limited', 1],
  [403, "Your newly created team doesn't have any credits yet.", 'model_rate_limited', 1],
  [403, 'Key limit exceeded (total limit).', 'model_rate_limited', 1],
  [429, 'Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 40000.', 'model_rate_limited', 1],
  [429, 'You exceeded your current quota, please check your plan and billing details.', 'model_rate_limited', 3],
  [529, { type: 'overloaded_error', message: 'Overloaded' }, 'model_server_error', 3],
  [498, { code: 'capacity_exceeded', message: 'Flex tier is full' }, 'model_server_error', 3],
  [400, 'API key not valid. Please pass a valid API key.', 'model_unauthorized', 1],
  [400, "Invalid schema for function 'set_spending_limit': in ('properties', 'rate_limit')", 'model_request_refused', 1],
  [422, { detail: [{ msg: 'Extra inputs', input: 'I am out of credits' }] }, 'model_request_refused', 1],
  [403, 'm requires moderation. Your input was flagged for "violence".', 'model_request_refused', 1],
  [400, { code: 'json_validate_failed', message: 'Failed to generate JSON.' }, 'model_request_refused', 3],
  [400, relayed(400, '{"error":{"message":"prompt is too long: 9 tokens > 8 maximum"}}'), 'model_context_exceeded', 1],
  [502, relayed(502, { error: { type: 'rate_limit_error', message: 'Slow down' } }), 'model_rate_limited', 3],
])('sorts %d %j as %s after %d attempts', async (status, error, code, attempts) => {
  expect(await failureOf(failing(status, error))).toEqual([expect.objectContaining({ code }), attempts]);
});

it.each([
  [{ body: { object: 'error', message: 'Flat', code: 400 } }, 'answered 400: Flat.'],
  [{ body: [{ error: { code: 400, message: 'Listed' } }] }, 'answered 400: Listed.'],
  [{ body: { code: 'Client specified an invalid argument', error: 'As text' } }, 'answered 400: As text.'],
  [{ body: { detail: [{ msg: 'Extra inputs' }] } }, 'Extra inputs'],
  [{ body: 'A page' }, 'answered 400: A page.'],
  [failing(400, relayed(400, '[{"error":{"message":"No such field"}}]')), 'error (Upstream): No such field.'],
  [failing(400, relayed(400, 'In plain words')), '(Upstream): In plain words.'],
])('shows the reason in %j', async (reply, words) => {
  const { baseURL, model } = await serve(Array(2).fill({ ...reply, status: 400 }));
  await expect(ask(model())).rejects.toThrow(words);
  await expect(ask(openaiModel('m', { client: new OpenAI({ baseURL, apiKey: 'none' }) }))).rejects.toThrow(words);
});

it('masks a key that a relayed error quotes', async () => {
  const apiKey = 'very-secret-key';
  const [error] = await failureOf(failing(400, relayed(400, `Not with ${apiKey}`)), { apiKey });
  expect(error.message).toContain('Not with [redacted]');
  expect(inspect(error, { depth: 9 })).not.toContain(apiKey);
});

describe('an attachment that is refused', () => {
  it.each([
    [400, { code: 'invalid_image_url', message: 'Timeout while downloading https://example.com/a.png.' }],
    [400, 'messages.2.content.0.image.source.base64: image exceeds 5 MB maximum: 6000000 bytes > 5242880 bytes'],
    [400, 'Unable to process input image. Please retry or report.'],
    [400, 'Failed to deserialize the JSON body: unknown variant `image_url`, expected `text`'],
    [400, 'm is not a multimodal model'],
    [404, 'No endpoints found that support image input'],
    [500, 'image input is not supported - hint: if this is unexpected, you may need to provide the mmproj'],
    [502, relayed(502, 'Could not process image')],
  ])('is not tried again: %d %j', async (status, error) => {
    const [thrown, attempts] = await failureOf(failing(status, error));
    expect([thrown.code, thrown.attachmentRefused, attempts]).toEqual(['model_request_refused', true, 1]);
  });

  it.each(['failed_to_download_image', 'image_too_small', 'empty_image_file', 'image_file_not_found'])(
    'is known by the code %s in a failed response',
    async (code) => {
      const failed = { status: 'failed', error: { code, message: 'No.' } };
      for (const [mode, send] of Object.entries({ plain: ask, streamed: listen })) {
        const [error, attempts] = await failureOf(output([], mode, failed), { api: 'responses' }, {}, send);
        expect([error.attachmentRefused, attempts]).toEqual([true, 1]);
      }
    },
  );

  it.each([
    [404, 'The model `llama-vision` is not supported'],
    [400, "Invalid schema for function 'resize_image': 'uri' is not a valid format."],
    [400, "This model does not support tool_choice 'read_file'"],
    [500, 'unable to load model: failed to load model from file'],
  ])('is not read into %d %j', async (status, message) => {
    expect((await failureOf(failing(status, message)))[0].attachmentRefused).toBeUndefined();
  });
});

describe('a call that the server cannot read', () => {
  const groq = {
    code: 'tool_use_failed',
    message: "Failed to call a function. Please adjust your prompt. See 'failed_generation' for more details.",
    failed_generation: '<function=lookup{"id":1}',
  };
  const fault = 'Failed to call a function. The call was: <function=lookup{"id":1}';

  it.each([
    [failing(400, groq), fault],
    [{ events: [chunk({ reasoning: 'Hm' }), { error: { ...groq, status_code: 400 } }] }, fault],
    [failing(400, relayed(400, JSON.stringify({ error: groq }))), fault],
    [failing(500, "error parsing tool call: raw='{]', err=invalid character"), 'invalid character'],
    [failing(500, 'Failed to parse input at pos 184: <tool_call>rate_limit'), 'pos 184'],
    [failing(500, 'Failed to parse tool call arguments as JSON: parse error'), 'parse error'],
  ])('is a malformed call: %j', async (reply, words) => {
    const onDiscarded = jest.fn();
    for (const send of reply.events ? [listen] : [ask, listen]) {
      const [response, attempts] = await failureOf(reply, {}, { onDiscarded }, send);
      expect([response.finishReason, attempts]).toEqual(['malformed_call', 1]);
      expect(response.fault).toContain(words);
    }
    expect(onDiscarded).not.toHaveBeenCalled();
  });

  it('is an error where asking again could repeat a hosted call', async () => {
    const [error] = await failureOf(failing(400, groq), {}, { approvedCalls: ['call_1'] });
    expect(error.code).toBe('model_request_refused');
  });
});

describe('a delay in the body', () => {
  beforeEach(() => jest.useFakeTimers({ doNotFake: ['nextTick', 'queueMicrotask'] }));
  afterEach(() => jest.useRealTimers());
  const details = (retryDelay) => [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay }];

  it.each([
    [429, [{ error: { code: 429, message: 'Quota', details: details('37s') } }], 37_000],
    [429, { error: { message: 'Please retry in 12.5s.', details: details('12s') } }, 12_500],
    [429, { error: relayed(429, JSON.stringify({ error: { message: 'Quota', details: details('9s') } })) }, 9000],
    [429, { error: { message: 'Please retry after 6 seconds.' } }, 6000],
    [200, { error: { code: 'rate_limit_exceeded', message: 'Please try again in 820ms.' } }, 820],
    [429, { error: { message: 'Please try again in 2m3.5s.' } }, undefined],
  ])('is obeyed: %d %j', async (status, body, delayMs) => {
    const times = [];
    const fetch = async () => (times.push(Date.now()), Response.json(body, { status }));
    const model = openaiModel('m', { baseURL: 'http://127.0.0.1/v1', fetch, maxRetries: 1 });
    const outcome = ask(model).catch((error) => error.code);
    while (times.length === 0) await jest.advanceTimersByTimeAsync(0);
    await jest.advanceTimersByTimeAsync(60_000);
    expect([await outcome, times[1] && times[1] - times[0]]).toEqual(['model_rate_limited', delayMs]);
  });
});

it('takes a stream that Groq stopped early for a failure', async () => {
  const events = [{ ...chunk({ content: 'Half' }, 'stop'), x_groq: { error: 'over_capacity' } }, '[DONE]'];
  const [error] = await failureOf({ events }, { maxRetries: 0 }, {}, listen);
  expect(error.code).toBe('model_server_error');
});

describe.each(MODES)('$api, $mode', ({ api, send }) => {
  it.each([
    [{ status: 429 }, 0],
    [{ status: 503 }, 0],
    [{ fault: 'reset', after: 0 }, 0],
    [{ fault: 'stall', after: 0 }, 1],
    [{ fault: 'cut', after: 1 }, 1],
    [{ fault: 'error', after: 1 }, 1],
  ])('leaves %j to a fallback, with %d attempts discarded', async (reply, discarded) => {
    const onDiscarded = jest.fn();
    const options = { api, timeoutMs: reply.fault === 'stall' ? 50 : undefined };
    const [error] = await failureOf({ text: 'Lost', ...reply }, options, { hasFallback: true, onDiscarded }, send);
    expect(error.message).not.toContain('attempts');
    expect(onDiscarded.mock.calls).toEqual(Array(discarded).fill([undefined]));
  });

  it('keeps to maxRetries in spite of a fallback', async () => {
    const [, attempts] = await failureOf(failing(503, 'Down'), { api, maxRetries: 1 }, { hasFallback: true }, send);
    expect(attempts).toBe(2);
  });
});
