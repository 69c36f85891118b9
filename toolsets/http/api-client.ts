import { ToolError, ToolwrightError, registerSecret } from '../../src/index.js';
import { checkedLimits, invalidOptions } from '../limits.js';
import { ApiError } from './api-answer.js';
import type { Network } from './connection.js';
import { failure, quoted } from './errors.js';
import { HTTP_LIMITS, exchange, type Answer, type HttpLimits } from './exchange.js';
import { encodeBody } from './request-body.js';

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

/** A key, with the places that only an API's description can ask for. */
export interface Credential extends ApiKey {
  cookie?: string;
  /** The key is `user:password`. */
  basic?: boolean;
}

interface Call {
  url: URL;
  method: string;
  headers?: Record<string, string> | undefined;
  body?: unknown;
  keys: readonly Credential[];
  signal?: AbortSignal | undefined;
}

const lowerCased = (headers: Record<string, string>) =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));

/** Refuses a key that is given in place of its variable, and keeps the variable's value out of results from now on. */
export function checkKey(owner: string, key: Partial<ApiKey> | undefined): void {
  // The value is not quoted: it may be the key itself.
  if (!key?.env || !/^[A-Za-z_]\w*$/.test(key.env)) {
    throw invalidOptions(owner, 'key must be { env: "THE_VARIABLE" }, with the name of an environment variable');
  }
  registerSecret(process.env[key.env]?.trim());
}

export function urlUnder(base: URL, path: string): URL {
  const folder = new URL(base.href.replace(/\/?$/, '/'));
  const url = new URL(`./${path.replace(/^\//, '')}`, folder);
  if (!url.pathname.startsWith(folder.pathname)) throw failure('http_bad_url', 'That path is outside the API.');
  return url;
}

/** Leaves the other parameters as they are spelt, which `searchParams.set` does not. */
function withParameter(url: URL, name: string, value: string): URL {
  const others = url.search.split(/^\?|&/).filter((pair) => pair && !new URLSearchParams(pair).has(name));
  return Object.assign(new URL(url), { search: [...others, new URLSearchParams({ [name]: value })].join('&') });
}

/** Sends requests to one origin, and keys to no other. */
export class ApiClient {
  readonly base: URL;
  private readonly limits: HttpLimits;

  /** @param mayBePrivate Whether the developer named the address. */
  constructor(
    private readonly owner: string,
    private readonly options: ApiToolsOptions,
    otherOptions: readonly string[] = [],
    private readonly mayBePrivate = true,
  ) {
    this.limits = checkedLimits(owner, options, HTTP_LIMITS, ['baseUrl', 'key', 'headers', 'network', ...otherOptions]);
    if (!/^https?:\/\/[^@?#]+$/i.test(options.baseUrl) || !URL.canParse(options.baseUrl)) {
      throw invalidOptions(owner, 'baseUrl must be an http(s) URL with no password or query. Is its variable set?');
    }
    this.base = new URL(options.baseUrl);
    if (options.key) checkKey(owner, options.key);
  }

  async send<T>(call: Call, read: (answer: Answer, keyVariable?: string) => Promise<T>): Promise<T> {
    const { url, method, keys, signal } = call;
    const headers = lowerCased({ accept: 'application/json', ...this.options.headers, ...call.headers });
    const inQuery: [string, string][] = [];
    for (const key of keys) {
      const secret = this.secretOf(key);
      if (!secret) continue;
      if (key.query) inQuery.push([key.query, secret]);
      else if (key.header) headers[key.header.toLowerCase()] = secret;
      else if (key.cookie) headers.cookie = [headers.cookie, `${key.cookie}=${secret}`].filter(Boolean).join('; ');
      else headers.authorization = `${key.basic ? 'Basic' : 'Bearer'} ${secret}`;
    }
    const { body, type } = await encodeBody(call.body, headers['content-type']);
    if (type) headers['content-type'] = type;
    const admit = (next: URL) => {
      if (next.origin !== this.base.origin) {
        throw failure('http_host_not_allowed', `The API redirects to ${quoted(next.origin)}, which is not followed.`);
      }
      return {
        url: inQuery.reduce((keyed, key) => withParameter(keyed, ...key), next),
        mayBePrivate: this.mayBePrivate,
      };
    };
    try {
      const policy = { ...this.limits, network: this.options.network ?? {}, admit };
      const variables = keys.map(({ env }) => env).join(' and ');
      return await exchange({ url, method, headers, body }, policy, signal, (answer) => read(answer, variables));
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      if (error.code === 'http_private_address')
        error.message += ` If it is meant, give it to ${this.owner} as baseUrl.`;
      else if (method !== 'GET' && !(error instanceof ApiError && error.status < 500)) {
        error.message += ' The request may have taken effect, so check before you repeat it.';
      }
      throw error;
    }
  }

  private secretOf({ env, optional, basic }: Credential): string | undefined {
    const secret = process.env[env]?.trim();
    if (!secret && !optional) {
      throw new ToolwrightError(
        'missing_api_key',
        `${this.owner} needs an API key. Set the environment variable ${env}.`,
      );
    }
    registerSecret(secret);
    if (!secret || !basic) return secret;
    // Some APIs take their key as the user, with no password.
    const encoded = Buffer.from(secret.includes(':') ? secret : `${secret}:`).toString('base64');
    registerSecret(secret.replace(/^[^:]*:(?=.)|:$/, ''));
    registerSecret(encoded);
    return encoded;
  }
}
