import type { IncomingMessage } from 'node:http';
import type { Refusal } from './http-gate.js';

export const DEFAULT_MAX_BODY_BYTES = 4 * 1024 * 1024;

/** Reads a POST's JSON, unless a framework has. The SDK could, but copies it through several web streams on the way. */
export async function readBody(request: IncomingMessage, limit: number): Promise<{ body: unknown } | Refusal> {
  if (request.method !== 'POST' || request.readableEnded) return { body: (request as { body?: unknown }).body };
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > limit)
        return { status: 413, reason: `The body is larger than ${limit} bytes.`, headers: { connection: 'close' } };
      chunks.push(chunk);
    }
    return { body: JSON.parse(new TextDecoder().decode(Buffer.concat(chunks))) };
  } catch {
    return { status: 400, reason: 'The body is not valid JSON.' };
  }
}

/** The request for the SDK, which is given the parsed body apart. */
export function withoutBody({ method, url, headers }: IncomingMessage) {
  const rest = { ...headers, 'content-length': undefined };
  return { method, url, headers: rest, async *[Symbol.asyncIterator]() {} };
}
