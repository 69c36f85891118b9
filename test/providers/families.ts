// The lists of rules that several servers share.
import * as r from './rules/index.js';

export const WEB_IMAGES = 'png jpeg gif webp';
const PDF = /^application\/pdf$/;

// OpenAI's API description, its guides to function calling, vision and structured outputs, and reported refusals.
const OPENAI = [r.answeredCalls, r.names(/^[\w-]{1,128}$/), r.strictSchemas, r.images(WEB_IMAGES)];
export const OPENAI_CHAT = [
  ...OPENAI,
  r.noEmptyLists,
  r.contentOrCalls,
  r.onlyWithTools('tool_choice parallel_tool_calls'),
  r.parts('text image_url file refusal'),
  r.mediaOnlyFromUsers,
  r.files(PDF),
  r.noLinks('file'),
];
export const REASONING_CHAT = [...OPENAI_CHAT, r.ids(/^.{1,40}$/s), r.noFields('max_tokens')];
export const RESPONSES = [
  ...OPENAI,
  r.ids(/^.{1,64}$/s),
  r.noFields('messages max_tokens response_format reasoning_effort'),
  r.files(/^text\/|^application\/(pdf|json)$/),
  r.ownReasoningItems,
  r.uniqueItems,
];

// Anthropic's Messages reference and reported refusals. Its compatible endpoint and OpenRouter pass these on.
export const CLAUDE = [
  r.answeredCalls,
  r.ids(/^[\w-]+$/),
  r.uniqueIds,
  r.names(/^.{1,200}$/s),
  r.images(WEB_IMAGES),
  r.trueLabels,
];
export const ANTHROPIC = [...CLAUDE, r.objectArguments, r.wellFormed, r.noEmpty('user assistant'), r.noBlankText];
export const MESSAGES = [
  ...ANTHROPIC,
  r.files(PDF),
  r.signedThinking,
  r.thinkingIsNotLast,
  r.fourCacheMarkers,
  (request) => request.body.thinking && r.noForcedCall(request),
];

// Google's guides to thought signatures, images and documents, and reported refusals.
export const GEMINI = [
  r.answeredCalls,
  r.names(/./s),
  r.objectArguments,
  r.callsFollowInput,
  r.signedCalls,
  r.noEmpty('user'),
  r.images('png jpeg webp heic heif'),
];
export const GENERATE_CONTENT = [
  ...GEMINI,
  r.exactTypes,
  r.files(/^(text|audio|video)\/|^application\/(pdf|json)$/),
  ({ body }) => body.contents.some(({ parts }) => !parts.length) && 'a content without parts',
];

// vLLM and llama.cpp parse the arguments of earlier calls, and Qwen's chat template takes a system message only at the start.
export const TEMPLATED = [r.objectArguments, r.systemFirst, r.parts('text image_url')];
