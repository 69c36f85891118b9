// Express, Fastify and Nest hand over Node's own request and response, or wrappers of them.
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { Body } from './body.js';

/** Node's or Express's request, or Fastify's. */
export type NodeRequest = (IncomingMessage | { raw: IncomingMessage }) & { body?: unknown; originalUrl?: string };

/** Node's or Express's response, or Fastify's reply. */
export type NodeResponse = ServerResponse | { raw: ServerResponse; hijack(): unknown; getHeaders(): object };

export interface Incoming {
  request: Request;
  body: Body;
  /** What the framework gave. */
  original: object;
  signal: AbortSignal;
}

function bodyOf(raw: IncomingMessage, { body }: NodeRequest): Body {
  // Leaving the loop early must leave the socket open for the refusal.
  if (!raw.readableEnded) return { chunks: { [Symbol.asyncIterator]: () => raw.iterator({ destroyOnReturn: false }) } };
  return typeof body === 'string' || body instanceof Uint8Array ? { chunks: [Buffer.from(body)] } : { parsed: body };
}

function requestOf(raw: IncomingMessage, path: string): Request {
  const headers = new Headers();
  for (const [name, value = []] of Object.entries(raw.headers)) {
    if (!name.startsWith(':')) for (const each of [value].flat()) headers.append(name, each);
  }
  const origin = `${'encrypted' in raw.socket ? 'https' : 'http'}://${headers.get('host') ?? String(raw.headers[':authority'])}`;
  const url = `${URL.canParse(origin) ? new URL(origin).origin : 'http://localhost'}/${path.replace(/^\//, '')}`;
  // `Request` throws on TRACE, which is refused like any other unknown method.
  return new Request(url, { method: raw.method === 'TRACE' ? 'PUT' : raw.method, headers });
}

/** Resolves when the response has ended, or its connection has. */
export async function serveNode(
  original: NodeRequest,
  reply: NodeResponse,
  serve: (incoming: Incoming) => Promise<Response>,
): Promise<void> {
  const raw = 'raw' in original ? original.raw : original;
  const outgoing = 'raw' in reply ? reply.raw : reply;
  const closed = new AbortController();
  if (outgoing.closed) closed.abort();
  outgoing.once('close', () => closed.abort());

  const request = requestOf(raw, original.originalUrl ?? raw.url ?? '');
  const response = await serve({ request, body: bodyOf(raw, original), original, signal: closed.signal });
  if ('raw' in reply) reply.hijack();
  const headers = { ...(reply.getHeaders() as OutgoingHttpHeaders), ...Object.fromEntries(response.headers) };
  // HTTP/2 refuses this header, and HTTP/1.1 sets it by itself.
  delete headers.connection;
  outgoing.writeHead(response.status, headers);
  if (!raw.complete) discardRest(raw);
  if (!response.body) return void outgoing.end();
  if (!response.headers.has('x-error-code')) outgoing.flushHeaders();
  await pipeline(response.body, outgoing).catch(() => closed.abort());
}

const LINGER_MS = 1000;

/** A client that is cut off while it sends never reads why, so it is given a moment. */
function discardRest(raw: IncomingMessage): void {
  const timer = setTimeout(() => raw.destroy(), LINGER_MS).unref();
  raw.once('end', () => clearTimeout(timer)).resume();
}
