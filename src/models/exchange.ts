import type { JsonObject } from '../core/json.js';
import type { ModelRequest, ModelResponse } from '../core/model.js';
import type { TokenCounts } from '../core/usage.js';
import type { StreamListener } from './relay.js';

/** Gathers a stream's events into the reply that a plain request would have had. */
export interface StreamReader<Reply> {
  push(event: JsonObject, data: string): void;
  /** Takes an event that it can read without parsing, and says whether it could. */
  pushKnown?(data: string): boolean;
  /** Takes the reply of a server that ignored the request to stream. */
  pushWhole(reply: Reply): void;
  /** `finished`: the reply is whole, though its token counts may still follow. `closed`: nothing follows. */
  readonly state: 'open' | 'finished' | 'closed';
  reply(): Reply;
}

/** One HTTP request, and how to read what comes back. */
export interface Exchange<Reply> {
  path: string;
  /** JSON text. */
  body: string;
  /** Throws unless the parsed body is a successful reply. */
  check(body: JsonObject): Reply;
  stream(listener: StreamListener): StreamReader<Reply>;
  /** The counts in a body or an event, which a failed reply may have too. */
  usageIn(body: JsonObject): TokenCounts | undefined;
  /** Throws unless the reply came to a proper end. */
  read(reply: Reply, usage: TokenCounts | undefined): ModelResponse;
}

export type Send = <Reply>(exchange: Exchange<Reply>, request: ModelRequest) => Promise<ModelResponse>;
