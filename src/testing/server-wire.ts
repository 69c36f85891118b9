import type { JsonObject } from '../core/json.js';
import type { ModelResponse } from '../core/model.js';

/** A tool call or its result, as a request's history holds it. */
export type HistoryEntry =
  { kind: 'call'; id: string } | { kind: 'result'; id: string; text: string } | { kind: 'message' };

/** One API, as the test server speaks it. */
export interface ServerWire {
  history(body: JsonObject): HistoryEntry[];
  reply(response: ModelResponse, body: JsonObject): object;
  /** The last event is the one that finishes the reply. */
  events(response: ModelResponse, body: JsonObject): object[];
  /** What follows the finished reply. */
  trailer(response: ModelResponse, body: JsonObject): (object | string)[];
  errorEvent(message: string): object;
}

/** What a request's counts hold beyond OpenAI's own, spelt as gateways spell it. */
export const gatewayUsage = ({ usage }: ModelResponse): object => ({
  cost: usage?.cost,
  cache_creation: usage?.longCacheWriteTokens && { ephemeral_1h_input_tokens: usage.longCacheWriteTokens },
});

export const now = (): number => Math.floor(Date.now() / 1000);

/** The text of a tool result, which may be a list of parts. */
export const resultText = (content: unknown): string =>
  Array.isArray(content) ? content.map((part: { text?: string }) => part.text ?? '').join('') : String(content);

export const errorBody = (message: string, type: string, code: string | null = null): object => ({
  error: { message, type, param: null, code },
});
