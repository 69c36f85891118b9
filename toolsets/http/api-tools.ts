import { ToolError, ToolwrightError, registerSecret } from '../../src/index.js';
import { checkedLimits, invalidOptions } from '../limits.js';
import { ApiError, readJson } from './api-answer.js';
import type { Network } from './connection.js';
import { failure, quoted } from './errors.js';
import { HTTP_LIMITS, exchange, type HttpLimits } from './exchange.js';
import { encodeBody } from './request-body.js';

export { ApiError };

/** Where an API's key is found, and how it is sent. */
export interface ApiKey {
  /** The environment variable that holds the key. It is read for each request. */
  env: string;
  /** Sends the key alone in this header, rather than as `Authorization: Bearer`. */
  header?: string;
  /** Sends the key as this query parameter. */
  query?: string;
  /** The API also answers without a key. */
  optional?: boolean;
}

/** The API that an `ApiTools` subclass calls, and the limits of a request. */
export interface ApiToolsOptions extends Partial<HttpLimits> {
  /** No request goes to another origin. Since you name it, it may be private. */
  baseUrl: string;
  key?: ApiKey;
  headers?: Record<string, string>;
  network?: Network;
}

type Scalar = string | number | boolean;

/** One request of an `ApiTools` subclass. */
export interface ApiRequest {
  /** GET by default. */
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** Fills each `{name}` in the path, as one segment. */
  params?: Record<string, Scalar>;
  query?: Record<string, Scalar | readonly Scalar[] | undefined>;
  /** Sent as JSON, except for a form, bytes, and text whose `content-type` header names another type. */
  body?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

const lowerCased = (headers: Record<string, string>) =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));

/**
 * A base for tools that call one JSON API. The key goes to that origin only, and stays out of results, errors and traces.
 *
 * @example
 * class Orders extends ApiTools {
 *   constructor() {
 *     super({ baseUrl: 'https://api.example.com/v1', key: { env: 'SHOP_API_KEY' } });
 *   }
 *
 *   \@tool('Look up an order.', { readOnly: true })
 *   order(id: string, { signal }: ToolContext) {
 *     return this.request<Order>('/orders/{id}', { params: { id }, signal });
 *   }
 * }
 */
export abstract class ApiTools {
  readonly #options: ApiToolsOptions;
  readonly #limits: HttpLimits;
  readonly #base: URL;

  constructor(options: ApiToolsOptions) {
    const { name } = this.constructor;
    this.#options = options;
    this.#limits = checkedLimits(name, options, HTTP_LIMITS, ['baseUrl', 'key', 'headers', 'network']);
    if (!/^https?:\/\/[^@?#]+$/i.test(options.baseUrl) || !URL.canParse(options.baseUrl)) {
      throw invalidOptions(name, 'baseUrl must be an http(s) URL with no password or query. Is its variable set?');
    }
    this.#base = new URL(options.baseUrl.replace(/\/?$/, '/'));
    if (!options.key) return;
    // The value is not quoted: it may be the key itself.
    if (!/^[A-Za-z_]\w*$/.test((options.key as Partial<ApiKey>).env ?? '')) {
      throw invalidOptions(name, 'key must be { env: "THE_VARIABLE" }, with the name of an environment variable');
    }
    registerSecret(process.env[options.key.env]?.trim());
  }

  /** Gives the answer's JSON, which is not checked against `T`. Put what a model wrote in `params`, never in `path`. */
  protected async request<T = unknown>(path: string, request: ApiRequest = {}): Promise<T> {
    const { method = 'GET', signal } = request;
    const { key, network = {} } = this.#options;
    const secret = this.#secret();
    const headers = lowerCased({
      accept: 'application/json',
      ...this.#options.headers,
      ...request.headers,
      ...(secret && !key?.query && (key?.header ? { [key.header]: secret } : { authorization: `Bearer ${secret}` })),
    });
    const { body, type } = await encodeBody(request.body, headers['content-type']);
    if (type) headers['content-type'] = type;
    const admit = (next: URL) => {
      if (next.origin !== this.#base.origin) {
        throw failure('http_host_not_allowed', `The API redirects to ${quoted(next.origin)}, which is not followed.`);
      }
      const url = new URL(next);
      if (secret && key?.query) url.searchParams.set(key.query, secret);
      return { url, mayBePrivate: true };
    };
    const outgoing = { url: this.#url(path, request), method, headers, body };
    try {
      const policy = { ...this.#limits, network, admit };
      return (await exchange(outgoing, policy, signal, (answer) => readJson(answer, key?.env))) as T;
    } catch (error) {
      const refused = error instanceof ApiError && error.status < 500;
      if (method !== 'GET' && error instanceof ToolError && !refused) {
        error.message += ' The request may have taken effect, so check before you repeat it.';
      }
      throw error;
    }
  }

  #secret(): string | undefined {
    const { key } = this.#options;
    const secret = key && process.env[key.env]?.trim();
    registerSecret(secret);
    if (secret || !key || key.optional) return secret;
    const message = `${this.constructor.name} needs an API key. Set the environment variable ${key.env}.`;
    throw new ToolwrightError('missing_api_key', message);
  }

  #url(path: string, { params = {}, query = {} }: ApiRequest): URL {
    const filled = path.replace(/\{(\w+)\}/g, (_, name: string) => {
      const value = String(params[name] ?? '');
      // Even when encoded, these would climb out of the segment.
      if (/^\.{0,2}$/.test(value)) throw failure('http_bad_url', `${name} cannot be "${value}". Give its real value.`);
      return encodeURIComponent(value);
    });
    const url = new URL(`./${filled.replace(/^\//, '')}`, this.#base);
    if (!url.pathname.startsWith(this.#base.pathname)) throw failure('http_bad_url', 'That path is outside the API.');
    for (const [name, values] of Object.entries(query)) {
      for (const value of [values ?? []].flat()) url.searchParams.append(name, String(value));
    }
    return url;
  }
}
