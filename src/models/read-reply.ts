import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import { isRecord, type JsonObject } from '../core/json.js';
import type { ModelRequest, ModelResponse } from '../core/model.js';
import type { TokenCounts } from '../core/usage.js';
import type { Exchange } from './exchange.js';
import { cutReply, invalidReply, reportedFailure } from './model-errors.js';
import type { StreamListener } from './relay.js';
import { isWhole } from './wire-usage.js';

/** Takes a response body piece by piece. */
export interface BodyReader {
  /** The latest counts, which outlast a failure. */
  usage: TokenCounts | undefined;
  /** Returns how far the reply has come if these bytes advanced it. Keep-alive comments do not. */
  feed(bytes: Uint8Array): 'open' | 'finished' | 'closed' | undefined;
  end(): ModelResponse;
}

function parseObject<Reply>(
  text: string,
  exchange: Exchange<Reply>,
  reader: BodyReader,
  onCounts?: ModelRequest['onCounts'],
): JsonObject {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw /^\s*(\{|$)/.test(text) ? cutReply() : invalidReply(text, cause);
  }
  if (!isRecord(value)) throw invalidReply(text);
  const counts = exchange.usageIn(value as JsonObject);
  reader.usage = counts ?? reader.usage;
  if (counts && isWhole(counts)) onCounts?.(counts);
  if (value.error) throw reportedFailure(value.error);
  return value as JsonObject;
}

const UTF8 = new TextDecoder();

export function plainReader<Reply>(exchange: Exchange<Reply>): BodyReader {
  const pieces: Uint8Array[] = [];
  const reader: BodyReader = {
    usage: undefined,
    feed: (bytes) => void pieces.push(bytes),
    end() {
      const text = UTF8.decode(pieces.length === 1 ? pieces[0] : Buffer.concat(pieces));
      return exchange.read(exchange.check(parseObject(text, exchange, reader)), reader.usage);
    },
  };
  return reader;
}

export function eventReader<Reply>(
  exchange: Exchange<Reply>,
  listener: StreamListener,
  onCounts: ModelRequest['onCounts'],
): BodyReader {
  const decoder = new StringDecoder();
  const stream = exchange.stream(listener);
  let events = 0;
  let closed = false;
  /** Kept until the first event, in case the server answers with plain JSON after all. */
  let head = '';
  const parser = createParser({
    onEvent({ data }) {
      if (closed || !data) return;
      events++;
      if (data.startsWith('[DONE]')) closed = true;
      else if (!stream.pushKnown?.(data)) stream.push(parseObject(data, exchange, reader, onCounts), data);
    },
  });
  const reader: BodyReader = {
    usage: undefined,
    feed(bytes) {
      const before = events;
      const text = decoder.write(bytes);
      parser.feed(text);
      if (events === 0) head += text;
      return events === before ? undefined : closed ? 'closed' : stream.state;
    },
    end() {
      // The last event may lack its blank line. Once the reply is whole, a broken event loses only token counts.
      try {
        parser.feed('\n\n');
      } catch (error) {
        if (stream.state === 'open') throw error;
      }
      if (stream.state === 'open') {
        if (events > 0 || /^\s*(:|event:|data)/.test(head)) throw cutReply();
        stream.pushWhole(exchange.check(parseObject(head, exchange, reader)));
      }
      return exchange.read(stream.reply(), reader.usage);
    },
  };
  return reader;
}
