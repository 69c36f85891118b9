// The AI SDK's language model specifications 2 to 4 (AI SDK 5 to 7), as far as they are used here.
import type { JsonObject } from '../../core/json.js';

/** What an AI SDK provider gives, such as `anthropic('claude-sonnet-4-5')`. */
export interface AiSdkLanguageModel {
  readonly specificationVersion: 'v2' | 'v3' | 'v4';
  readonly provider: string;
  readonly modelId: string;
  doGenerate(options: never): PromiseLike<unknown>;
  doStream(options: never): PromiseLike<unknown>;
}

/** A piece of a reply. */
export interface Part {
  type: string;
  text?: string;
  kind?: string;
  toolCallId?: string;
  toolName?: string;
  input?: string;
  providerExecuted?: boolean;
  url?: string;
  title?: string;
  providerMetadata?: Record<string, JsonObject>;
}

/** Version 2 has the plain forms, and later ones the objects. */
export interface Ending {
  finishReason: string | { unified: string; raw?: string };
  usage?: {
    inputTokens?: number | { total?: number; cacheRead?: number };
    outputTokens?: number | { total?: number; reasoning?: number };
    cachedInputTokens?: number;
    reasoningTokens?: number;
  };
}

export interface Generated extends Ending {
  content: Part[];
  response?: { id?: string; modelId?: string };
}

export interface StreamPart extends Part, Partial<Ending> {
  id?: string;
  modelId?: string;
  delta?: string;
  error?: unknown;
}

/** Signatures and item ids mean something only to the provider that made them. */
export const providerKey = ({ provider }: AiSdkLanguageModel): string => `ai-sdk.${provider}`;
