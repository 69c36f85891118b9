// Where each server's replies on Chat Completions differ from the plainest. wires/chat.ts reads these.
import { objectIn, sign } from './wires/wire.js';

const indexed = (call, index) => ({ ...call, index });
const reasoning = (text) => ({ reasoning: text });
const reasoningContent = (text) => ({ reasoning_content: text });
const usageInLastChunk = (usage) => ({ usage });

export const openai = { message: { refusal: null, annotations: [] } };

export const azure = {
  ...openai,
  firstChunk: { id: '', object: '', model: '', choices: [], prompt_filter_results: [] },
};

/** Claude's ids are written by its API, so no slip of the model reaches them. */
export const anthropic = { id: (id) => `toolu_${id}`, soundIds: true };

export const gemini = {
  id: (id) => `function-call-${id}`,
  call: (index) => index === 0 && { extra_content: { google: { thought_signature: sign('google') } } },
  wholeCall: (call) => call,
  callsEnd: 'stop',
  usage: { total_tokens: 45 },
  error: (message, code) => [{ error: { code, message, status: code === 400 ? 'INVALID_ARGUMENT' : 'UNAVAILABLE' } }],
};

export const groq = {
  id: (id) => `fc_${id}`,
  thought: reasoning,
  thoughtDelta: { channel: 'analysis' },
  wholeCall: indexed,
  lastChunk: (usage) => ({ x_groq: { id: 'req_1', usage } }),
  /** Groq checks the model's calls once they are written, and answers 400 in place of a bad one. */
  failure({ calls }, tools) {
    const fits = ({ name, args }) => objectIn(args) && tools.some((tool) => tool.name === name);
    const bad = calls.find((call) => !fits(call));
    const error = { message: 'Tool call validation failed', type: 'invalid_request_error', code: 'tool_use_failed' };
    return bad && { error: { ...error, failed_generation: JSON.stringify(bad) } };
  },
};

export const mistral = {
  id: (id) => id.slice(-9),
  noText: '',
  message: { prefix: false, tool_calls: null },
  call: (index) => ({ index }),
  thought: (thought, text) => ({
    content: [
      { type: 'thinking', thinking: [{ type: 'text', text: thought }] },
      ...(text ? [{ type: 'text', text }] : []),
    ],
  }),
  wholeCall: indexed,
  lastChunk: usageInLastChunk,
  error: (message) => ({ object: 'error', message, type: 'invalid_request_error', param: null, code: null }),
};

export const deepseek = {
  noText: '',
  call: (index) => ({ index }),
  thought: reasoningContent,
  usage: { prompt_cache_hit_tokens: 10, prompt_cache_miss_tokens: 10 },
  lastChunk: usageInLastChunk,
};

export const xai = {
  noText: '',
  message: { refusal: null },
  thought: reasoningContent,
  wholeCall: indexed,
  usage: { total_tokens: 45, completion_tokens_details: { reasoning_tokens: 15 } },
  error: (error) => ({ code: 'Client specified an invalid argument', error }),
};

export const openrouter = {
  ...anthropic,
  noText: '',
  message: { refusal: null, reasoning: null },
  call: (index) => ({ index }),
  thought: (text) => ({
    reasoning: text,
    reasoning_details: [
      { type: 'reasoning.text', text, signature: sign('openrouter', text), format: 'anthropic-claude-v1', index: 0 },
    ],
  }),
  usage: { cost: 0.001 },
  lastChunk: usageInLastChunk,
  error: (raw, code) => ({ error: { code, message: 'Provider returned error', metadata: { raw } } }),
};

export const ollama = { noText: '', thought: reasoning, wholeCall: (call) => indexed(call, 0) };

export const vllm = {
  id: (id) => `chatcmpl-tool-${id.padStart(32, '0')}`,
  message: { refusal: null, annotations: null, audio: null, function_call: null, tool_calls: [] },
  thought: reasoning,
};

export const llamaCpp = { id: (id) => id.padStart(32, 'x'), thought: reasoningContent };

/** Like LiteLLM, it keeps a signature in a long id, and takes that id back. */
export const gateway = { longIdEnd: '__thought__c2ln' };
