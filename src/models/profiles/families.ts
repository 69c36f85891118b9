// What a model demands wherever it is served. The first row that fits its name and its server applies.
import { ALTERNATING, IMAGE_TYPES } from '../history/rules.js';
import type { Profile } from './profile.js';
import { PROFILES, type ProfileName } from './servers.js';

interface Family {
  models: RegExp;
  on: readonly ProfileName[];
  changes: Partial<Profile>;
}

const { openai, anthropic, gemini, mistral, deepseek, plain } = PROFILES;

const pick = (profile: Profile, ...keys: (keyof Profile)[]): Partial<Profile> =>
  Object.fromEntries(keys.map((key) => [key, profile[key]]));

const GPT = /^(openai\/)?(gpt-\d|o\d)/;
const MISTRAL = /(mi[sx]|minis|magis|codes|devs|pix)tral/i;
const mistralTurns = { callIds: mistral.callIds, refusedOrders: ALTERNATING };
const claude = pick(anthropic, 'refusedOrders', 'maxImageBytes', 'responseFormat');
const geminiTurns = pick(gemini, 'toolNames', 'refusedOrders');
const otherOnAzure = {
  ...pick(plain, 'api', 'maxTokensField', 'strict', 'responseFormat', 'brokenArguments'),
  provider: 'azure.ai.inference',
};

export const FAMILIES: readonly Family[] = [
  { models: GPT, on: ['plain'], changes: pick(openai, 'maxTokensField', 'strict', 'responseFormat') },
  { models: GPT, on: ['openrouter'], changes: pick(openai, 'strict', 'responseFormat') },
  { models: /^gpt-(5\.([4-9]|\d\d)|[6-9])(?!.*(nano|chat))/, on: ['openai'], changes: { addsTools: true } },
  { models: /claude/i, on: ['plain'], changes: claude },
  { models: /claude/i, on: ['openrouter'], changes: { ...claude, cacheControl: true } },
  { models: /gemini-[12]\b/i, on: ['gemini'], changes: { callStandIns: {} } },
  { models: /gemini-(?![12]\b)/i, on: ['plain'], changes: { ...geminiTurns, ...pick(gemini, 'callStandIns') } },
  { models: /gemini/i, on: ['plain', 'openrouter'], changes: geminiTurns },
  {
    models: /^deepseek-(chat|reasoner|flash|v\d)/,
    on: ['plain'],
    changes: pick(deepseek, 'provider', 'messageStandIns', 'responseFormat', 'toolChoices'),
  },
  {
    models: MISTRAL,
    on: ['plain', 'openrouter', 'vllm', 'llama.cpp'],
    changes: { ...mistralTurns, ownCallIds: false },
  },
  { models: /vision/, on: ['deepseek'], changes: { mediaTypes: IMAGE_TYPES, links: ['image'] } },
  { models: /^deepseek-chat$/, on: ['deepseek'], changes: pick(plain, 'toolChoices') },
  // Its template reads the tool's name out of the id.
  { models: /kimi/i, on: ['openrouter', 'groq'], changes: { ownCallIds: true } },
  { models: /gpt-oss|llama-3\.[13]|qwen3-32b/, on: ['groq'], changes: pick(deepseek, 'mediaTypes', 'links') },
  { models: /gemma/i, on: ['plain'], changes: { refusedOrders: ALTERNATING } },
  { models: MISTRAL, on: ['azure'], changes: { ...otherOnAzure, ...mistralTurns, streamOptions: false } },
  { models: /^(deepseek|(meta-)?llama|phi-|grok|cohere|kimi|mai-|gpt-oss)/i, on: ['azure'], changes: otherOnAzure },
  { models: /^gpt-(35|4)(-turbo|-32k|$)/, on: ['azure'], changes: { api: 'chat' } },
];
