import type { OpenAI } from 'openai';

/** Sends JSON text once. A status other than success is thrown as the client's `APIError`. */
export type Post = (path: string, body: string, signal: AbortSignal, timeoutMs: number) => Promise<Response>;

/** What a client keeps to itself. Should a version lack either, requests go through the client instead. */
interface Internals {
  _options?: Record<string, unknown>;
  fetch?: typeof fetch;
}

const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** Options whose whole effect is in the URL, the headers and the `fetch`, and is the same for every request. */
const STATIC_OPTIONS = new Set(
  'apiKey adminAPIKey baseURL organization project webhookSecret timeout maxRetries fetch fetchOptions defaultHeaders defaultQuery dangerouslyAllowBrowser logger logLevel'.split(
    ' ',
  ),
);

/** False for a subclass, a rotating key, request logging, hooks, and any option that is unknown here. */
function isStatic(client: OpenAI): boolean {
  const options = (client as unknown as Internals)._options;
  return (
    (client.constructor as typeof OpenAI).OpenAI === client.constructor &&
    typeof options?.apiKey === 'string' &&
    client.logLevel !== 'info' &&
    client.logLevel !== 'debug' &&
    Object.entries(options).every(([name, value]) => value == null || STATIC_OPTIONS.has(name))
  );
}

function throughClient(client: OpenAI): Post {
  return (path, body, signal, timeoutMs) => {
    // Later than the transport's own clock, which decides.
    const timeout = Math.min(Math.ceil(timeoutMs) + 1000, MAX_TIMEOUT_MS);
    return client.post(path, { body: JSON.parse(body), signal, timeout, maxRetries: 0 }).asResponse();
  };
}

async function apiError(client: OpenAI, response: Response): Promise<Error> {
  const text = await response.text().catch(() => '');
  let error: unknown;
  try {
    // Gemini wraps its error in an array, and vLLM does not wrap it at all.
    const [body] = [JSON.parse(text) as { error?: unknown }].flat();
    error = body?.error ?? body;
  } catch {
    // A proxy's error page: the text is the message.
  }
  return (client.constructor as typeof OpenAI).APIError.generate(response.status, { error }, text, response.headers);
}

/**
 * The client's request pipeline costs more than all the rest of a turn. Where its result cannot vary, the client
 * builds the URL and headers once, and they are reused.
 */
function prepared(client: OpenAI, clientFetch: typeof fetch): Post {
  let template: Promise<{ url: string; init: RequestInit; headers: Record<string, string> }> | undefined;
  let madeFrom: unknown[] = [];
  return async (path, body, signal) => {
    const inputs = [path, client.baseURL, client.apiKey, client.organization, client.project];
    if (!template || inputs.some((input, index) => input !== madeFrom[index])) {
      madeFrom = inputs;
      template = client
        .buildRequest({ method: 'post', path, body: {} })
        .then(({ url, req }) => ({ url, init: req, headers: Object.fromEntries(req.headers) }));
    }
    const { url, init, headers } = await template;
    const response = await clientFetch(url, { ...init, method: 'POST', headers: { ...headers }, body, signal });
    if (!response.ok) throw await apiError(client, response);
    return response;
  };
}

export function postWith(client: OpenAI): Post {
  const { fetch } = client as unknown as Internals;
  return fetch && isStatic(client) ? prepared(client, fetch) : throughClient(client);
}
