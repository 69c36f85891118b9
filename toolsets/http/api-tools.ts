import { readJson } from './api-answer.js';
import { ApiClient, urlUnder, type ApiKey, type ApiToolsOptions } from './api-client.js';
import { failure } from './errors.js';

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
  readonly #client: ApiClient;
  readonly #keys: ApiKey[];

  constructor(options: ApiToolsOptions) {
    this.#client = new ApiClient(this.constructor.name, options);
    this.#keys = options.key ? [options.key] : [];
  }

  /** Gives the answer's JSON, which is not checked against `T`. Put what a model wrote in `params`, never in `path`. */
  protected async request<T = unknown>(path: string, request: ApiRequest = {}): Promise<T> {
    const { method = 'GET', headers, body, signal } = request;
    const url = this.#url(path, request);
    return (await this.#client.send({ url, method, headers, body, signal, keys: this.#keys }, readJson)) as T;
  }

  #url(path: string, { params = {}, query = {} }: ApiRequest): URL {
    const filled = path.replace(/\{(\w+)\}/g, (_, name: string) => {
      const value = String(params[name] ?? '');
      // Even when encoded, these would climb out of the segment.
      if (/^\.{0,2}$/.test(value)) throw failure('http_bad_url', `${name} cannot be "${value}". Give its real value.`);
      return encodeURIComponent(value);
    });
    const url = urlUnder(this.#client.base, filled);
    for (const [name, values] of Object.entries(query)) {
      for (const value of [values ?? []].flat()) url.searchParams.append(name, String(value));
    }
    return url;
  }
}
