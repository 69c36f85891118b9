import { onAbort, startTimer, untilAborted } from '../core/abort.js';
import type { ModelRequest } from '../core/model.js';
import { Failure, cutReply, sendFailure, toPublicError } from './model-errors.js';
import type { Connection, Post } from './post.js';
import { eventReader, plainReader, type BodyReader } from './read-reply.js';
import { Relay } from './relay.js';
import type { Exchange, Send } from './wire-format.js';

export interface TransportOptions {
  /** The longest wait for a plain reply, or for a stream's next event. Five minutes, or a given client's `timeout`. */
  timeoutMs?: number | undefined;
  /** How often a passing failure is tried again. Twice, or a given client's `maxRetries`. */
  maxRetries?: number | undefined;
}

/** A server that asks for a longer wait gets no retry: the application decides what to do meanwhile. */
const MAX_RETRY_AFTER_MS = 60_000;
/** How long a whole reply waits for its token counts, and then for a clean end that keeps the connection reusable. */
const LINGER_MS = { finished: 5000, closed: 50 };

/** One request, which settles on time even if `fetch` pays its signal no attention. */
function attempt<Reply>(
  post: Post,
  { path, body }: Exchange<Reply>,
  reader: BodyReader<Reply>,
  signal: AbortSignal | undefined,
  timeoutMs: number,
): Promise<Reply> {
  return new Promise((resolve, reject) => {
    const controller = new AbortController();
    let source: ReadableStreamDefaultReader<Uint8Array> | undefined;
    let whole = false;

    const hangUp = () => {
      controller.abort();
      source?.cancel().catch(() => undefined);
    };
    const release = () => {
      clearTimeout(timer);
      stopListening();
    };
    const fail = (reason: unknown) => {
      release();
      hangUp();
      // eslint-disable-next-line @typescript-eslint/prefer-promise-reject-errors -- an abort reason may be anything.
      reject(reason);
    };
    const stopListening = onAbort(signal, () => fail(signal?.reason));
    let timer = startTimer(() => {
      fail(new Failure('model_timeout', `timed out after ${timeoutMs} ms of silence`, { retryable: true }));
    }, timeoutMs);

    async function run(): Promise<Reply> {
      let response;
      try {
        response = await post(path, body, controller.signal, timeoutMs);
      } catch (error) {
        throw sendFailure(error);
      }
      source = (response.body as ReadableStream<Uint8Array> | null)?.getReader();
      while (source && !controller.signal.aborted) {
        let chunk;
        try {
          chunk = await source.read();
        } catch (error) {
          if (whole) break;
          throw cutReply(error);
        }
        if (chunk.done) break;
        const progress = reader.feed(chunk.value);
        signal?.throwIfAborted();
        if (progress === 'open') timer?.refresh();
        else if (progress) {
          whole = true;
          clearTimeout(timer);
          timer = setTimeout(hangUp, Math.min(LINGER_MS[progress], timeoutMs));
        }
      }
      if (!whole) controller.signal.throwIfAborted();
      release();
      return reader.end();
    }
    run().then(resolve, fail);
  });
}

/** How long to wait before another attempt, if one is worth making. */
export function retryDelay({ details: { retryable, retryAfterMs } }: Failure, attempts: number): number | undefined {
  const delayMs = retryAfterMs ?? Math.min(500 * 2 ** (attempts - 1), 8000) * (1 - Math.random() / 4);
  return retryable && delayMs <= MAX_RETRY_AFTER_MS ? Math.max(delayMs, 0) : undefined;
}

export async function backOff(delayMs: number, signal: AbortSignal | undefined): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  try {
    await untilAborted(new Promise((resolve) => (timer = setTimeout(resolve, delayMs))), signal);
  } finally {
    clearTimeout(timer);
  }
}

/** A hosted MCP server may have acted on a request whose reply was lost. */
const mayWrite = ({ hostedTools }: ModelRequest): boolean =>
  hostedTools?.some(({ definition }) => definition.type === 'mcp') ?? false;

/** Sends exchanges through a client, with timeouts and retries that behave the same on every version of it. */
export function createTransport({ client, post }: Connection, place: string, options: TransportOptions): Send {
  return async (exchange, request) => {
    const { signal } = request;
    const { timeoutMs = client.timeout, maxRetries = client.maxRetries } = options;
    const relay = new Relay(request);
    const { listener } = relay;

    for (let attempts = 1; ; attempts++) {
      signal?.throwIfAborted();
      try {
        const reader = listener ? eventReader(exchange, listener) : plainReader(exchange);
        return await attempt(post, exchange, reader, signal, timeoutMs);
      } catch (error) {
        signal?.throwIfAborted();
        if (!(error instanceof Failure)) throw error;
        const delayMs = retryDelay(error, attempts);
        const safe = relay.canRestart && !request.approvedCalls && (error.details.unprocessed || !mayWrite(request));
        if (delayMs === undefined || !safe || attempts > maxRetries) {
          throw toPublicError(error, `${place}: ${client.baseURL.replace(/\?.*/, '')}`, attempts, client.apiKey);
        }
        relay.restart();
        await backOff(delayMs, signal);
      }
    }
  };
}
