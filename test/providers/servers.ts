// Each list comes from its provider's documents, SDK or source, or from refusals that its users have reported, and
// never from src/models/profiles, which it is there to check.
import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { createAnthropic as createAnthropic7 } from 'ai-sdk-anthropic-7';
import { createGoogleGenerativeAI as createGoogle7 } from 'ai-sdk-google-7';
import { openaiModel } from 'toolwright';
import { aiSdkModel } from 'toolwright/interop';
import * as dialects from './dialects.js';
import {
  ANTHROPIC,
  CLAUDE,
  GEMINI,
  GENERATE_CONTENT,
  MESSAGES,
  OPENAI_CHAT,
  REASONING_CHAT,
  RESPONSES,
  TEMPLATED,
  WEB_IMAGES,
} from './families.js';
import * as r from './rules/index.js';

const compatible = (name, baseURL, options?) => (fetch) =>
  openaiModel(name, { baseURL, apiKey: 'test-key', fetch, maxRetries: 0, ...options });
const native = (create, name, baseURL, providerOptions?) => (fetch) =>
  aiSdkModel(create({ baseURL, apiKey: 'test-key', fetch })(name), { maxRetries: 0, providerOptions });

const COMMON =
  'model messages tools tool_choice parallel_tool_calls stream temperature top_p max_tokens response_format';

const THINKING = { anthropic: { thinking: { type: 'enabled', budgetTokens: 1024 } } };
const claude = (create, options?) => ({
  issuer: 'anthropic',
  connect: native(create, 'claude-sonnet-4-5', 'https://api.anthropic.com/v1', options),
  apis: { messages: MESSAGES },
});
const gemini = (create) => ({
  issuer: 'google',
  connect: native(create, 'gemini-3-pro-preview', 'https://generativelanguage.googleapis.com/v1beta'),
  apis: { generateContent: GENERATE_CONTENT },
});

/** For each kind of server: a model that talks to it through a given `fetch`, and the rules of each of its APIs. */
export const SERVERS = {
  'openai responses': { connect: compatible('gpt-5', 'https://api.openai.com/v1'), apis: { responses: RESPONSES } },
  'openai chat': {
    connect: compatible('gpt-5', 'https://api.openai.com/v1', { api: 'chat' }),
    apis: { chat: REASONING_CHAT },
    dialect: dialects.openai,
  },
  azure: {
    connect: compatible('gpt-5.6', 'https://shop.cognitiveservices.azure.com/openai/v1'),
    apis: { responses: RESPONSES, chat: [...REASONING_CHAT, r.noFields('tools')] },
    dialect: dialects.azure,
  },
  'azure chat': {
    connect: compatible('gpt-5', 'https://shop.services.ai.azure.com/openai/v1', { api: 'chat' }),
    apis: { chat: REASONING_CHAT },
    dialect: dialects.azure,
  },
  'anthropic compatible': {
    connect: compatible('claude-sonnet-4-5', 'https://api.anthropic.com/v1'),
    apis: { chat: ANTHROPIC },
    dialect: dialects.anthropic,
  },
  'gemini compatible': {
    issuer: 'google',
    connect: compatible('gemini-3-pro-preview', 'https://generativelanguage.googleapis.com/v1beta/openai'),
    apis: { chat: [...GEMINI, r.noFields('store reasoning top_k frequency_penalty'), r.parts('text image_url')] },
    dialect: dialects.gemini,
  },
  // The request types of groq-sdk, and reported refusals. This model reads only text.
  groq: {
    connect: compatible('openai/gpt-oss-120b', 'https://api.groq.com/openai/v1'),
    apis: {
      chat: [
        r.onlyFields(
          `${COMMON} stream_options max_completion_tokens reasoning_effort reasoning_format include_reasoning`,
        ),
        r.onlyMessageFields('name reasoning'),
        r.parts('text'),
        r.names(/./s),
        r.answeredCalls,
        r.noFormatWithTools,
        r.strictSchemas,
      ],
    },
    textOnly: true,
    dialect: dialects.groq,
  },
  // The validator of mistral-common, and the request types of Mistral's SDK.
  mistral: {
    connect: compatible('magistral-medium-latest', 'https://api.mistral.ai/v1'),
    apis: {
      chat: [
        r.onlyFields(`${COMMON} random_seed prompt_mode reasoning_effort`),
        r.onlyMessageFields('name prefix'),
        r.answeredCalls,
        r.ids(/^[a-zA-Z0-9]{9}$/),
        r.names(/^[\w-]{1,64}$/),
        r.noEmpty('assistant'),
        r.neverAfter('tool', 'user'),
        r.neverAfter('tool', 'system'),
        r.neverAfter('assistant', 'system'),
        r.endsWithInput,
        r.parts('text image_url document_url thinking'),
        r.images(WEB_IMAGES),
      ],
    },
    dialect: dialects.mistral,
  },
  // DeepSeek's guide to thinking mode, and reported refusals. Its JSON parser, like llama.cpp's, takes no lone surrogate.
  deepseek: {
    connect: compatible('deepseek-v4-pro', 'https://api.deepseek.com'),
    apis: {
      chat: [
        r.answeredCalls,
        r.uniqueIds,
        r.contentOrCalls,
        r.reasoningWithCalls,
        r.parts('text'),
        r.wellFormed,
        (request) => request.body.thinking?.type !== 'disabled' && r.noForcedCall(request),
        ({ body }) => body.response_format?.type === 'json_schema' && 'a response format with a schema',
      ],
    },
    textOnly: true,
    dialect: dialects.deepseek,
  },
  // xAI's guide to images, and reported refusals.
  xai: {
    connect: compatible('grok-4', 'https://api.x.ai/v1'),
    apis: { chat: [r.noEmpty('system user assistant'), r.onlyWithTools('tool_choice'), r.images('png jpeg webp')] },
    dialect: dialects.xai,
  },
  openrouter: {
    connect: compatible('anthropic/claude-sonnet-4.5', 'https://openrouter.ai/api/v1'),
    apis: { chat: [...CLAUDE, r.signedThinking, r.fourCacheMarkers] },
    dialect: dialects.openrouter,
  },
  // Ollama's openai/openai.go.
  ollama: {
    connect: compatible('qwen3.5', 'http://localhost:11434/v1', { profile: 'ollama' }),
    apis: {
      chat: [
        r.objectArguments,
        r.contentOrCalls,
        r.parts('text image_url'),
        r.noLinks('image'),
        r.images('png jpeg webp'),
      ],
    },
    dialect: dialects.ollama,
  },
  vllm: {
    connect: compatible('Qwen/Qwen3.5-27B', 'http://localhost:8000/v1', { profile: 'vllm' }),
    apis: { chat: [...TEMPLATED, r.onlyWithTools('tool_choice'), r.images(WEB_IMAGES)] },
    dialect: dialects.vllm,
  },
  'llama.cpp': {
    connect: compatible('qwen3.5', 'http://localhost:8080/v1', { profile: 'llama.cpp' }),
    apis: { chat: [...TEMPLATED, r.wellFormed, r.images(WEB_IMAGES)] },
    dialect: dialects.llamaCpp,
  },
  // It knows Chat Completions as OpenAI describes it, and no field or long id of anyone else's.
  unknown: {
    connect: compatible('house-model', 'https://models.example.com/v1'),
    apis: {
      chat: [
        ...OPENAI_CHAT,
        r.ids(/^.{1,40}$|__thought__/s),
        r.onlyFields(`${COMMON} stream_options`),
        r.onlyMessageFields('name'),
        r.onlyCallFields('id type function'),
      ],
    },
    dialect: dialects.gateway,
  },
  'claude, AI SDK 6': claude(createAnthropic),
  'claude thinking, AI SDK 6': claude(createAnthropic, THINKING),
  'claude thinking, AI SDK 7': claude(createAnthropic7, THINKING),
  'gemini, AI SDK 6': gemini(createGoogleGenerativeAI),
  'gemini, AI SDK 7': gemini(createGoogle7),
};
