import { ask, serve } from './fixtures/loopback.js';

const refusal = async (status, error) => {
  const body = { error: typeof error === 'string' ? { message: error } : error };
  return ask((await serve([{ status, body }])).model({ maxRetries: 0 })).catch((thrown) => thrown);
};

// prettier-ignore
it.each([
  ['OpenAI', "This model's maximum context length is 4097 tokens. However, your messages resulted in 4294 tokens. Please reduce the length of the messages.", 4097, 4294],
  ['OpenAI', 'Your input exceeds the context window of this model. Please adjust your input and try again.'],
  ['OpenAI', 'Input tokens exceed the configured limit of 272,000 tokens. Your messages resulted in 301,455 tokens.', 272000, 301455],
  ['Anthropic', 'prompt is too long: 213462 tokens > 200000 maximum', 200000, 213462],
  ['Anthropic', 'input length and `max_tokens` exceed context limit: 188240 + 21333 > 200000, decrease input length or `max_tokens` and try again', 200000, 188240],
  ['Gemini', 'The input token count (1196265) exceeds the maximum number of tokens allowed (1048575).', 1048575, 1196265],
  ['Gemini', 'The input token count exceeds the maximum number of tokens allowed 1048576.', 1048576],
  ['Vertex', 'Unable to submit request because the input token count is 40000 but model only supports up to 32767. Reduce the input token count and try again.', 32767, 40000],
  ['Bedrock', 'Input is too long for requested model.'],
  ['xAI', "This model's maximum prompt length is 131072 but the request contains 537812 tokens.", 131072, 537812],
  ['Groq', 'Please reduce the length of the messages or completion.'],
  ['Mistral', 'Prompt contains 40123 tokens and 0 draft tokens, too large for model with 32768 maximum context length', 32768, 40123],
  ['DeepSeek', "This model's maximum context length is 65536 tokens. However, you requested 70000 tokens (61808 in the messages, 8192 in the completion).", 65536, 61808],
  ['OpenRouter', "This endpoint's maximum context length is 8192 tokens. However, you requested about 9500 tokens (9000 of text input, 500 in the output).", 8192, 9000],
  ['vLLM', "'max_tokens' or 'max_completion_tokens' is too large: 1024. This model's maximum context length is 8192 tokens and your request has 8000 input tokens (1024 > 8192 - 8000).", 8192, 8000],
  ['vLLM', "You passed 9000 input tokens and requested 0 output tokens. However, the model's context length is only 8192 tokens.", 8192, 9000],
  ['vLLM', 'The decoder prompt (length 5000) is longer than the maximum model length of 4096.', 4096, 5000],
  ['vLLM', 'The prompt (total length 25938) is too long to fit into the model (context length 4096).', 4096, 25938],
  ['SGLang', "The input (9000 tokens) is longer than the model's context length (8192 tokens).", 8192, 9000],
  ['llama.cpp', { type: 'exceed_context_size_error', message: 'the request exceeds the available context size, try increasing it', n_prompt_tokens: 5000, n_ctx: 4096 }, 4096, 5000],
  ['llama.cpp', 'request (5000 tokens) exceeds the available context size (4096 tokens), try increasing it', 4096, 5000],
  ['llama.cpp', 'Context size has been exceeded.'],
  ['Ollama', 'prompt too long; exceeded max context length by 120 tokens'],
  ['LM Studio', 'Trying to keep the first 111490 tokens when context the overflows. However, the model is loaded with context length of only 32768 tokens, which is not enough.', 32768],
  ['Cerebras', 'Please reduce the length of the messages or completion. Current length is 9000 while limit is 8192', 8192, 9000],
  ['Copilot', 'prompt token count of 70000 exceeds the limit of 64000', 64000, 70000],
  ['Moonshot', 'Your request exceeded model token limit: 262144 (requested: 291351)', 262144],
  ['Alibaba', 'Range of input length should be [1, 129024]', 129024],
  ['MiniMax', 'invalid params, context window exceeds limit'],
  ['TGI', 'Input validation error: `inputs` tokens + `max_new_tokens` must be <= 4096. Given: 5000 `inputs` tokens and 100 `max_new_tokens`', 4096, 5000],
  ['a code alone', { code: 'context_length_exceeded', message: 'No.' }],
].map(([server, error, contextWindow, promptTokens]) => ({ server, error, contextWindow, promptTokens })))(
  'recognises $server: $error',
  async ({ error, ...sizes }) => {
    for (const status of [400, 500]) {
      const { code, contextWindow, promptTokens } = await refusal(status, error);
      expect([code, contextWindow, promptTokens]).toEqual(['model_context_exceeded', sizes.contextWindow, sizes.promptTokens]);
    }
  },
);

// prettier-ignore
it.each([
  [413, 'Request Entity Too Large', 'model_context_exceeded'],
  [413, { code: 'rate_limit_exceeded', message: 'Request too large for model `m` on tokens per minute (TPM): Limit 6000, Requested 9000, please reduce your message size and try again.' }, 'model_rate_limited'],
  [429, 'Too many tokens, please wait before trying again.', 'model_rate_limited'],
  [400, 'ThrottlingException: Too many tokens, please wait before trying again.', 'model_rate_limited'],
  [400, 'max_tokens is too large: 50000. This model supports at most 16384 completion tokens, whereas you provided 50000.', 'model_request_refused'],
  [400, '`max_tokens` must be less than or equal to `8192`, the maximum value for `max_tokens` is less than the `context_window` for this model', 'model_request_refused'],
  [400, "'max_tokens' or 'max_completion_tokens' is too large: 32000. This model's maximum context length is 16384 tokens and your request has 90 input tokens (32000 > 16384 - 90).", 'model_request_refused'],
  [400, "This model's maximum context length is 8192 tokens. However, you requested 8212 tokens (20 in the messages, 8192 in the completion).", 'model_request_refused'],
  [400, 'max_tokens exceeds the context length of this model', 'model_request_refused'],
  [400, "Unknown parameter: 'context_size'.", 'model_request_refused'],
  [500, 'context deadline exceeded', 'model_server_error'],
])('takes %d %j for %s', async (status, error, code) => {
  expect((await refusal(status, error)).code).toBe(code);
});
