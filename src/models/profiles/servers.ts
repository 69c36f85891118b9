import { ALTERNATING, IMAGE_TYPES, MB, NINE_CHARACTERS, PLAIN_RULES } from '../history/rules.js';
import type { Profile } from './profile.js';

/** A server that is not known: it is sent only what the API describes, and what it gave itself. */
const plain: Profile = {
  ...PLAIN_RULES,
  provider: 'openai',
  api: 'chat',
  maxTools: 128,
  addsTools: false,
  cacheKey: false,
  cacheControl: false,
  cutsPrompts: false,
  maxTokensField: 'max_tokens',
  streamOptions: true,
  parallelToolCalls: true,
  toolChoices: ['auto', 'none', 'required', 'named'],
  strict: false,
  // Many servers hold every reply to a response format, so that no tool could be called.
  responseFormat: 'without tools',
  returnedFields: 'all',
  // Groq's, which a gateway passes on.
  refusedFields: ['channel'],
  replayScope: 'model',
  plainReasoning: true,
  ownCallIds: true,
  trustsLabels: true,
};

const known: Profile = { ...plain, returnedFields: [], ownCallIds: false, trustsLabels: false };

/** These render a history with the model's own chat template, and the strictest templates insist on turns. */
const selfHosted: Profile = { ...known, ownCallIds: true, refusedOrders: ALTERNATING, mediaTypes: IMAGE_TYPES };

const openai: Profile = {
  ...known,
  api: 'responses',
  cacheKey: true,
  maxTokensField: 'max_completion_tokens',
  strict: true,
  responseFormat: 'always',
  replayScope: 'provider',
  plainReasoning: false,
  brokenArguments: true,
};

export const PROFILES = {
  plain,
  openai,
  // Each resource encrypts reasoning with a key of its own.
  azure: { ...openai, provider: 'azure.ai.openai', replayScope: 'server' },
  anthropic: {
    ...known,
    provider: 'anthropic',
    responseFormat: 'never',
    refusedOrders: ['late system', 'assistant first', 'assistant last', 'assistant after assistant'],
    mediaTypes: IMAGE_TYPES,
    // Its limit of 5 MB is on the base64 text.
    maxImageBytes: 3.75 * MB,
  },
  gemini: {
    ...known,
    provider: 'gcp.gemini',
    parallelToolCalls: false,
    returnedFields: ['extra_content'],
    callStandIns: { extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } },
    toolNames: /^[a-z_][\w-]{0,63}$/i,
    refusedOrders: ['late system', 'assistant first', 'assistant last', 'assistant after assistant'],
    mediaTypes: ['image/png', 'image/jpeg', 'image/webp', 'image/heic', 'image/heif'],
    maxImageBytes: 15 * MB,
  },
  groq: {
    ...known,
    provider: 'groq',
    maxTokensField: 'max_completion_tokens',
    // Only a few of its models take a JSON Schema format.
    responseFormat: 'never',
    returnedFields: ['reasoning'],
    mediaTypes: IMAGE_TYPES,
    maxImageBytes: 3 * MB,
  },
  mistral: {
    ...known,
    provider: 'mistral_ai',
    // It sends a stream's token counts unasked.
    streamOptions: false,
    callIds: NINE_CHARACTERS,
    refusedOrders: ['late system', 'assistant first', 'assistant last', 'user after tool', 'assistant after assistant'],
    mediaTypes: IMAGE_TYPES,
    maxImageBytes: 10 * MB,
  },
  deepseek: {
    ...known,
    provider: 'deepseek',
    parallelToolCalls: false,
    // While thinking, as it does by default, it refuses to be made to call.
    toolChoices: ['auto', 'none'],
    responseFormat: 'never',
    returnedFields: ['reasoning_content'],
    messageStandIns: { reasoning_content: '' },
    replayScope: 'provider',
    refusedOrders: ['assistant first', 'assistant last', 'user after user', 'assistant after assistant'],
    mediaTypes: [],
    links: [],
  },
  xai: {
    ...known,
    provider: 'x_ai',
    maxTokensField: 'max_completion_tokens',
    mediaTypes: ['image/png', 'image/jpeg'],
  },
  openrouter: {
    ...known,
    provider: 'openrouter',
    cacheKey: true,
    returnedFields: ['reasoning', 'reasoning_details'],
    links: ['image', 'file'],
  },
  ollama: {
    ...selfHosted,
    provider: 'ollama',
    cutsPrompts: true,
    parallelToolCalls: false,
    toolChoices: [],
    returnedFields: ['reasoning'],
    // It has templates of its own, which take any order.
    refusedOrders: [],
    mediaTypes: ['image/png', 'image/jpeg', 'image/webp'],
    links: [],
  },
  vllm: { ...selfHosted, provider: 'vllm', returnedFields: ['reasoning', 'reasoning_content'] },
  'llama.cpp': {
    ...selfHosted,
    provider: 'llama.cpp',
    toolChoices: ['auto', 'none', 'required'],
    returnedFields: ['reasoning_content'],
    mediaTypes: ['image/png', 'image/jpeg', 'image/gif'],
  },
} satisfies Record<string, Profile>;

/** The kinds of server that have a profile. `'plain'` is any other. */
export type ProfileName = keyof typeof PROFILES;

/** Responses reads these as well as PDFs. */
export const OFFICE_TYPES = [
  'application/msword',
  'application/vnd.ms-excel',
  'application/vnd.ms-powerpoint',
  'application/vnd.oasis.opendocument.text',
  'application/vnd.openxmlformats-officedocument.presentationml.presentation',
  'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
  'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
];

/** Matched against a base URL's host and port. Ports 8000 and 8080 are too common to mean vLLM and llama.cpp. */
export const HOSTS: readonly [RegExp, ProfileName][] = [
  [/^([\w-]+\.)?api\.openai\.com$/, 'openai'],
  [/\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$/, 'azure'],
  [/^api\.anthropic\.com$/, 'anthropic'],
  [/^generativelanguage\.googleapis\.com$/, 'gemini'],
  [/^api\.groq\.com$/, 'groq'],
  [/^(api|codestral)\.mistral\.ai$/, 'mistral'],
  [/^api\.deepseek\.com$/, 'deepseek'],
  [/^([\w-]+\.)?api\.x\.ai$/, 'xai'],
  [/^([\w-]+\.)?openrouter\.ai$/, 'openrouter'],
  [/^ollama\.com$|:11434$/, 'ollama'],
];
