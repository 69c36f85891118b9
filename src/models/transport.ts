import { onAbort, startTimer } from '../core/abort.js';
import type { ModelResponse } from '../core/model.js';
import type { Exchange, Send } from './exchange.js';
import { droppedWhileWaiting } from './long-wait.js';
import { Failure, cutReply, sendFailure, timedOut } from './model-errors.js';
import type { Connection, Post } from './post.js';
import { eventReader, plainReader, type BodyReader } from './read-reply.js';
import { DEFAULT_RETRIES, withRetries } from './retry.js';

export interface TransportOptions {
  /** The longest wait for a plain reply, or for a stream's next event. Five minutes, or a given client's `timeout`. */
  timeoutMs?: number | undefined;
  /** How often a passing failure is tried again. Twice, or a given client's `maxRetries`. */
  maxRetries?: number | undefined;
}

/** How long a whole reply waits for its token counts, and then for a clean end that keeps the connection reusable. */
const LINGER_MS = { finished: 5000, closed: 50 };

/** One request, which settles on time even if `fetch` pays its signal no attention. */
function attempt<Reply>(
  post: Post,
  { path, body }: Exchange<Reply>,
  reader: BodyReader,
  signal: AbortSignal | undefined,
  timeoutMs: number,
): Promise<ModelResponse> {
  return new Promise((resolve, reject) => {
    const controller = new AbortController();
    let source: ReadableStreamDefaultReader<Uint8Array> | undefined;
    let whole = false;
    let heardAt = Date.now();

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
      if (reason instanceof Failure) reason.details.usage ??= reader.usage;
      // eslint-disable-next-line @typescript-eslint/prefer-promise-reject-errors -- an abort reason may be anything.
      reject(reason);
    };
    const stopListening = onAbort(signal, () => fail(signal?.reason));
    let timer = startTimer(() => fail(timedOut(timeoutMs)), timeoutMs);

    const dropped = (cause: unknown) => droppedWhileWaiting(cause, Date.now() - heardAt, timeoutMs);

    async function run(): Promise<ModelResponse> {
      let response;
      try {
        response = await post(path, body, controller.signal, timeoutMs);
      } catch (error) {
        const failure = sendFailure(error);
        throw (failure.code === 'model_unreachable' && dropped(error)) || failure;
      }
      source = (response.body as ReadableStream<Uint8Array> | null)?.getReader();
      while (source && !controller.signal.aborted) {
        let chunk;
        heardAt = Date.now();
        try {
          chunk = await source.read();
        } catch (error) {
          if (whole) break;
          throw dropped(error) ?? cutReply(error);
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

/** Sends exchanges through a client, with timeouts and retries that behave the same on every version of it. */
export function createTransport({ client, post }: Connection, place: string, options: TransportOptions): Send {
  const policy = {
    get place() {
      return `${place}: ${client.baseURL.replace(/\?.*/, '')}`;
    },
    get maxRetries() {
      return options.maxRetries ?? (client.maxRetries === DEFAULT_RETRIES ? undefined : client.maxRetries);
    },
    // A key function sets it anew for each request.
    get apiKey() {
      return client.apiKey;
    },
  };
  return (exchange, request) =>
    withRetries(request, policy, (listener) => {
      const reader = listener ? eventReader(exchange, listener, request.onCounts) : plainReader(exchange);
      return attempt(post, exchange, reader, request.signal, options.timeoutMs ?? client.timeout);
    });
}
