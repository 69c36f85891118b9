import { request, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { onAbort } from '../../src/core/abort.js';
import { ToolError, ToolwrightError, redact } from '../../src/index.js';
import { ACCEPTED_ENCODINGS, bytesOf, textOf } from './body.js';
import { checkedConnector, type Network } from './connection.js';
import { failure, quoted, unreachable } from './errors.js';

export interface HttpLimits {
  /** The time for a whole request: lookups, redirects and body. 15,000 by default. */
  timeoutMs: number;
  /** The most that is read of an answer, after decompression. 10 MB by default. */
  maxBytes: number;
  /** Redirects that are followed; 5 by default. */
  maxRedirects: number;
}

export const HTTP_LIMITS: HttpLimits = { timeoutMs: 15_000, maxBytes: 10_000_000, maxRedirects: 5 };

export interface Outgoing {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body?: string | Buffer;
}

export interface Answer {
  /** Where the redirects ended. */
  url: URL;
  status: number;
  headers: IncomingHttpHeaders;
  /** Read this or `bytes`. */
  text: AsyncIterable<string>;
  bytes: AsyncIterable<Buffer>;
}

export interface Policy extends HttpLimits {
  network: Network;
  /** Sees the first URL and each redirect. It refuses by throwing, and gives the URL to request. */
  admit(url: URL): { url: URL; mayBePrivate: boolean };
}

const REDIRECTS = [301, 302, 303, 307, 308];

export function parseUrl(text: string, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  const problem = base
    ? `${base.host} redirects to "${quoted(redact(text))}"`
    : `"${quoted(redact(text))}" cannot be fetched`;
  throw failure('http_bad_url', `${problem}. Use a full http:// or https:// URL, with no user name or password.`);
}

async function send({ method, headers, body, ...first }: Outgoing, policy: Policy, signal: AbortSignal) {
  const { url, mayBePrivate } = policy.admit(first.url);
  const createConnection = await checkedConnector(url, mayBePrivate, policy.network, signal);
  signal.throwIfAborted();
  const allHeaders = { 'user-agent': 'toolwright', 'accept-encoding': ACCEPTED_ENCODINGS, ...headers, host: url.host };
  return new Promise<IncomingMessage>((resolve, reject) => {
    // With no agent there is no pool or proxy, so the checked connection is the only one that can be used.
    const outgoing = request(
      { method, path: url.pathname + url.search, headers: allHeaders, createConnection },
      resolve,
    );
    onAbort(signal, () => outgoing.destroy(signal.reason as Error));
    outgoing.on('error', reject).on('close', () => reject(new Error('Closed without an answer')));
    // Node gives the body of a DELETE or GET no length, so a server would take it for the next request.
    if (body !== undefined) outgoing.setHeader('content-length', Buffer.byteLength(body));
    outgoing.end(body);
  });
}

function redirected(from: Outgoing, status: number, location: string): Outgoing {
  // Node reads header bytes as Latin-1, and servers write them as UTF-8.
  const url = parseUrl(Buffer.from(location, 'latin1').toString(), from.url);
  const becomesGet = status === 303 || (status < 303 && from.method === 'POST');
  return becomesGet ? { url, method: 'GET', headers: from.headers } : { ...from, url };
}

/** Makes a request under a policy, and lets `read` take what it needs of the answer before the connection closes. */
export async function exchange<T>(
  outgoing: Outgoing,
  policy: Policy,
  signal: AbortSignal | undefined,
  read: (answer: Answer) => Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  const controller = new AbortController();
  const stopListening = onAbort(signal, () => controller.abort(signal?.reason));
  const timer = setTimeout(() => {
    const message = `${quoted(outgoing.url.host)} did not finish answering in ${policy.timeoutMs} ms. Try again later.`;
    controller.abort(failure('http_timeout', message));
  }, policy.timeoutMs);
  try {
    for (let hops = 0; hops <= policy.maxRedirects; hops++) {
      const response = await send(outgoing, policy, controller.signal);
      const { statusCode: status = 0, headers } = response;
      if (!REDIRECTS.includes(status) || !headers.location) {
        const bytes = bytesOf(response, policy.maxBytes);
        const text = textOf(bytes, headers['content-type']);
        const result = await read({ url: outgoing.url, status, headers, text, bytes });
        // A body that is ended by closing the connection looks complete when it is cut short.
        controller.signal.throwIfAborted();
        return result;
      }
      response.destroy();
      outgoing = redirected(outgoing, status, headers.location);
    }
    throw failure('http_redirects', `There were more than ${policy.maxRedirects} redirects. Try another source.`);
  } catch (error) {
    controller.signal.throwIfAborted();
    throw error instanceof ToolError || error instanceof ToolwrightError ? error : unreachable(outgoing.url, error);
  } finally {
    clearTimeout(timer);
    stopListening();
    controller.abort();
  }
}
