import type { OpenAI } from 'openai';
import { MAX_DELAY_MS } from '../core/abort.js';
import { FETCH_LIMIT_MS, patientDispatcher, type Dispatcher } from './long-wait.js';

/** Sends JSON text once. A status other than success is thrown as the client's `APIError`. */
export type Post = (path: string, body: string, signal: AbortSignal, timeoutMs: number) => Promise<Response>;

export interface Connection {
  client: Pick<OpenAI, 'baseURL' | 'apiKey' | 'maxRetries' | 'timeout'>;
  post: Post;
  /** For a server's own API: a GET, or with a body a POST. A failure is thrown as the client's `APIError`. */
  askJson(url: string, body: object | undefined, signal: AbortSignal): Promise<unknown>;
}

/** The client throws an error that it meets in a stream, and keeps the server's words on it. */
function asErrorEvent(thrown: unknown): IteratorResult<unknown> {
  const { error } = Object(thrown) as { error?: unknown };
  if (!error) throw thrown;
  return { value: { error } };
}

function asEventStream(events: AsyncIterable<unknown>): ReadableStream<Uint8Array> {
  const iterator = events[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const next = await iterator.next().catch(asErrorEvent);
      if (next.done) controller.close();
      else controller.enqueue(Buffer.from(`data: ${JSON.stringify(next.value)}\n\n`));
    },
  });
}

/** A wrapper that awaits the client's promise has had the body parsed, and passes on only that. */
function asResponse(parsed: unknown): Response {
  if (Symbol.asyncIterator in Object(parsed)) return new Response(asEventStream(parsed as AsyncIterable<unknown>));
  return new Response(typeof parsed === 'string' ? parsed : JSON.stringify(parsed));
}

/** A client's own `fetch` may choose a proxy, which a dispatcher from here could displace. */
function patientOptions(client: OpenAI, timeoutMs: number): object | undefined {
  const own = (client.fetchOptions as { dispatcher?: Dispatcher } | undefined)?.dispatcher;
  const dispatcher = (own || Reflect.get(client, 'fetch') === fetch) && patientDispatcher(timeoutMs, own);
  return dispatcher ? { fetchOptions: { dispatcher } } : undefined;
}

/** Every request takes the client's whole pipeline, with whatever its owner has added to it. */
function throughClient(client: OpenAI): Post {
  return async (path, json, signal, timeoutMs) => {
    // Later than the transport's own clock, which decides.
    const timeout = Math.min(Math.ceil(timeoutMs) + 1000, MAX_DELAY_MS);
    const body = JSON.parse(json) as { stream?: boolean };
    const reply: Promise<unknown> & { asResponse?(): Promise<Response> } = client.post(path, {
      body,
      stream: body.stream,
      signal,
      timeout,
      maxRetries: 0,
      ...patientOptions(client, timeoutMs),
    });
    const response = await reply.asResponse?.();
    return response && !response.bodyUsed ? response : asResponse(await reply);
  };
}

export const connectionTo = (client: OpenAI): Connection => ({
  client,
  post: throughClient(client),
  askJson(url, body, signal) {
    const options = { signal, maxRetries: 0, timeout: FETCH_LIMIT_MS };
    return body ? client.post(url, { ...options, body }) : client.get(url, options);
  },
});

async function throwApiError(response: Response): Promise<never> {
  const text = await response.text().catch(() => '');
  let error: unknown;
  try {
    // Gemini wraps its error in an array, and vLLM does not wrap it at all.
    const [body] = [JSON.parse(text) as { error?: unknown }].flat();
    error = body?.error ?? body;
  } catch {
    // A proxy's error page: the text is the message.
  }
  const { APIError } = await import('openai/core/error');
  throw APIError.generate(response.status, { error }, text, response.headers);
}

const checked = (response: Response) => (response.ok ? response : throwApiError(response));

/** Loading the client takes a third of a start, and its pipeline costs more than all the rest of a turn. */
export function throughFetch(
  base: URL,
  headers: Record<string, string>,
  send: typeof fetch,
): Omit<Connection, 'client'> {
  const root = base.origin + base.pathname.replace(/\/$/, '');
  const post: Post = (path, body, signal, timeoutMs) => {
    const init = { method: 'POST', headers: { ...headers }, body, signal };
    const dispatcher = patientDispatcher(timeoutMs);
    // Not enumerable, so that it cannot displace the proxy of a `fetch` that spreads these options over its own.
    if (dispatcher) Object.defineProperty(init, 'dispatcher', { value: dispatcher, writable: true });
    return Promise.resolve(send(root + path + base.search, init)).then(checked);
  };
  const askJson: Connection['askJson'] = async (url, body, signal) => {
    const posted = body && { method: 'POST', body: JSON.stringify(body) };
    return (await checked(await send(url, { ...posted, headers: { ...headers }, signal }))).json();
  };
  return { post, askJson };
}
