import type { IncomingMessage, ServerResponse } from 'node:http';

export const DEFAULT_MAX_BODY_BYTES = 4 * 1024 * 1024;

const PARSE_ERROR = -32700;
const SERVER_ERROR = -32000;

export interface Refusal {
  status: number;
  reason: string;
  headers?: Record<string, string>;
}

export function refuse(response: ServerResponse, { status, reason: message, headers }: Refusal): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(
    JSON.stringify({ jsonrpc: '2.0', error: { code: status === 400 ? PARSE_ERROR : SERVER_ERROR, message }, id: null }),
  );
}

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
