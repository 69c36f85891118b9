import { jest } from '@jest/globals';
import { MODES, ask, chunk, listen, output, said, serve } from './fixtures/loopback.js';

const BASE = { prompt_tokens: 400, completion_tokens: 44, total_tokens: 444 };
const COUNTED = { inputTokens: 400, outputTokens: 44, cachedTokens: 0, cacheWriteTokens: 0, reasoningTokens: 0 };
const using = (more) => ({ usage: { ...BASE, ...more } });
const reasoning = (reasoning_tokens) => ({ completion_tokens_details: { reasoning_tokens } });

// prettier-ignore
it.each([
  ['OpenAI', using({ ...reasoning(40), prompt_tokens_details: { cached_tokens: 100, cache_write_tokens: 200 } }), { reasoningTokens: 40, cachedTokens: 100, cacheWriteTokens: 200 }],
  ['Gemini', using({ total_tokens: 1016 }), { outputTokens: 616, reasoningTokens: 572 }],
  ['xAI', using({ total_tokens: 474, ...reasoning(30), cost_in_usd_ticks: 25_000_000 }), { outputTokens: 74, reasoningTokens: 30, cost: 0.0025 }],
  ['a server with no total', using({ total_tokens: undefined, ...reasoning(572) }), { outputTokens: 616, reasoningTokens: 572 }],
  ['DeepSeek', using({ prompt_cache_hit_tokens: 320, prompt_cache_miss_tokens: 80 }), { cachedTokens: 320 }],
  ['Mistral', using({ num_cached_tokens: 320, prompt_tokens_details: { cached_tokens: 0 } }), { cachedTokens: 320 }],
  ['llama.cpp', { usage: BASE, timings: { cache_n: 320, prompt_n: 80, predicted_n: 44 } }, { cachedTokens: 320 }],
  ['llama.cpp, by its timings', { timings: { cache_n: 320, prompt_n: 80, predicted_n: 44 } }, { cachedTokens: 320 }],
  ['Groq', { x_groq: { usage: BASE } }, {}],
  ['LiteLLM', using({ cache_creation_input_tokens: 300, prompt_tokens_details: { cache_creation_token_details: { ephemeral_1h_input_tokens: 120 } } }), { cacheWriteTokens: 300, longCacheWriteTokens: 120 }],
  ['a gateway that counts as Anthropic does', using({ cache_read_input_tokens: 900, cache_creation_input_tokens: 100 }), { inputTokens: 1400, cachedTokens: 900, cacheWriteTokens: 100 }],
  ['the same, with the cache in its total', using({ total_tokens: 544, cache_read_input_tokens: 100 }), { inputTokens: 500, cachedTokens: 100 }],
  ['OpenRouter', using({ cost: 0.5, cost_details: { upstream_inference_cost: 0.5 } }), { cost: 0.5 }],
  ['a free model', using({ cost: 0 }), { cost: 0 }],
  ["OpenRouter, on the user's key", using({ cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } }), { cost: 5.25 }],
  ['OpenRouter, with only its fee', using({ cost: 0.25, is_byok: true }), {}],
  ['a careless server', using({ total_tokens: null, cached_tokens: -1, cost: 'n/a', prompt_tokens_details: null }), {}],
  ['a server that gives none', { usage: null }, undefined],
  ['a server that does not count', { usage: { prompt_tokens: 0, completion_tokens: 0 } }, undefined],
])('counts the tokens of %s', async (_, counts, differences) => {
  const server = await serve([
    { body: { choices: [{ message: { content: 'Hi' }, finish_reason: 'stop' }], ...counts } },
    { events: [chunk({ content: 'Hi' }, 'stop'), { choices: [], ...counts }, '[DONE]'] },
    { events: [chunk({ content: 'Hi' }), { ...chunk({}, 'stop'), ...counts }, { usage: {} }, '[DONE]'] },
  ]);
  for (const send of [ask, listen, listen]) {
    expect((await send(server.model())).usage).toEqual(differences && { ...COUNTED, ...differences });
  }
});

it.each(MODES.filter(({ api }) => api === 'responses'))('counts a $mode response', async ({ api, mode, send }) => {
  const usage = { input_tokens: 400, output_tokens: 44, input_tokens_details: { cache_write_tokens: 300 } };
  const failed = { usage, status: 'failed', error: { code: 'server_error', message: 'Oh' } };
  const server = await serve([{ usage }, { usage: null }, failed].map((more) => output([said('Hi')], mode, more)));
  const model = server.model({ api, maxRetries: 0 });
  const counts = { ...COUNTED, cacheWriteTokens: 300 };
  expect([(await send(model)).usage, (await send(model)).usage]).toEqual([counts, undefined]);
  const onDiscarded = jest.fn();
  await expect(send(model, { onDiscarded })).rejects.toThrow('Oh');
  expect(onDiscarded.mock.calls).toEqual([[counts]]);
});

it('reports the counts so far of a stream that breaks off', async () => {
  const server = await serve([{ events: [{ ...chunk({ content: 'Half' }), usage: BASE }] }]);
  const onDiscarded = jest.fn();
  await expect(listen(server.model(), { onDiscarded })).rejects.toMatchObject({ code: 'model_reply_cut' });
  expect(onDiscarded.mock.calls).toEqual([[COUNTED]]);
});
