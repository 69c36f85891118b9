// The AI SDK's language model specifications 2 to 4 (AI SDK 5 to 7), as far as they are used here.
import type { Json, JsonObject } from '../../core/json.js';

/** For each media type, such as `image/*`, the links that a provider fetches itself. */
export type SupportedUrls = Record<string, RegExp[]>;

/** What an AI SDK provider gives, such as `anthropic('claude-sonnet-4-5')`. */
export interface AiSdkLanguageModel {
  readonly specificationVersion: 'v2' | 'v3' | 'v4';
  readonly provider: string;
  readonly modelId: string;
  readonly supportedUrls?: SupportedUrls | PromiseLike<SupportedUrls>;
  doGenerate(options: never): PromiseLike<unknown>;
  doStream(options: never): PromiseLike<unknown>;
}

/** Options or metadata, under the name of the provider that they are for. */
export type ByProvider = Record<string, JsonObject>;

/** A piece of a reply. */
export interface Part {
  type: string;
  text?: string;
  kind?: string;
  toolCallId?: string;
  toolName?: string;
  input?: string;
  providerExecuted?: boolean;
  result?: Json;
  isError?: boolean;
  url?: string;
  title?: string;
  providerMetadata?: ByProvider;
}

export interface PromptMessage {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string | object[];
  providerOptions?: ByProvider;
}

export interface Warning {
  type: string;
  feature?: string;
  details?: string;
}

/** Version 2 has the plain forms, and later ones the objects. */
export interface Ending {
  finishReason: string | { unified: string; raw?: string };
  usage?: {
    inputTokens?: number | { total?: number; cacheRead?: number; cacheWrite?: number };
    outputTokens?: number | { total?: number; reasoning?: number };
    totalTokens?: number;
    cachedInputTokens?: number;
    reasoningTokens?: number;
    raw?: JsonObject;
  };
  providerMetadata?: ByProvider;
}

export interface Generated extends Ending {
  content: Part[];
  warnings?: Warning[];
  response?: { id?: string; modelId?: string };
}

export interface StreamPart extends Part, Partial<Ending> {
  id?: string;
  modelId?: string;
  delta?: string;
  error?: unknown;
  rawValue?: unknown;
  warnings?: Warning[];
}

/** Signatures and item ids mean something only to the provider that made them. */
export const providerKey = ({ provider }: AiSdkLanguageModel): string => `ai-sdk.${provider}`;

/** A field of a provider's metadata, whatever name the provider goes by. */
export const metadataField = ({ providerMetadata = {} }: Pick<Part, 'providerMetadata'>, field: string) =>
  Object.values(providerMetadata).find((metadata) => metadata[field] != null)?.[field];
