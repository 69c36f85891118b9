import type { JsonObject } from '../../core/json.js';
import type { HistoryRules, Origin, Recipient } from '../history/rules.js';

/** What a kind of server takes, wants back and refuses. */
export interface Profile extends HistoryRules {
  /** As OpenTelemetry names it. */
  provider: string;
  api: 'responses' | 'chat';
  /** The most tools in one request. */
  maxTools: number;
  /** On Responses, it takes `additional_tools`, which puts found tools part of the way through a prompt. */
  addsTools: boolean;
  /** Takes `prompt_cache_key`, which sends requests that start alike to one cache. */
  cacheKey: boolean;
  /** On Chat Completions, it caches a prompt only when a top-level `cache_control` asks for that. */
  cacheControl: boolean;
  /** It cuts a prompt that is too long rather than refusing it, and gives its window at Ollama's `/api/ps`. */
  cutsPrompts: boolean;
  /** Where Chat Completions takes `maxTokens`. */
  maxTokensField: 'max_tokens' | 'max_completion_tokens';
  /** Takes `stream_options`, which asks for a stream's token counts. */
  streamOptions: boolean;
  /** Takes `parallel_tool_calls`. */
  parallelToolCalls: boolean;
  /** The forms of `tool_choice` that it obeys. For any other, the tools are narrowed and the model is asked in words. */
  toolChoices: readonly ('auto' | 'none' | 'required' | 'named')[];
  /** Holds decoding to a strict schema. One that only checks afterwards would fail a call over a skipped optional field. */
  strict: boolean;
  /** When an output schema goes as the response format, rather than in the instructions. */
  responseFormat: 'always' | 'without tools' | 'never';
  /** Which of the fields that it adds to a message or a call go back to it. */
  returnedFields: readonly string[] | 'all';
  /** Fields that it adds, and yet refuses. */
  refusedFields: readonly string[];
  /** Fields that it demands of an assistant's message, with what stands in when another model made it. */
  messageStandIns?: JsonObject;
  /** The same, for the first call of a message. */
  callStandIns?: JsonObject;
  /** How far a reply's reasoning and signatures hold: at any server of this kind, at one base URL, or for one model there. */
  replayScope: 'provider' | 'server' | 'model';
  /** On Responses, it takes back reasoning that is not encrypted. */
  plainReasoning: boolean;
}

/** Who a request is written for. */
export interface Target {
  model: string;
  profile: Profile;
  rules: HistoryRules & Recipient & { origin: Origin };
}
