import { ToolwrightError } from '../core/errors.js';
import { FETCH_LIMIT_MS } from './long-wait.js';
import { connectionTo, throughFetch, type Connection } from './post.js';
import { DEFAULT_RETRIES } from './retry.js';

/** An instance of the `openai` package's client, of any supported version. */
export interface OpenAIClient {
  baseURL: string;
  maxRetries: number;
  timeout: number;
  post(path: string, options: never): unknown;
}

export interface ClientOptions {
  /** By default `OPENAI_BASE_URL`, or else OpenAI itself. */
  baseURL?: string | undefined;
  /** By default `OPENAI_API_KEY`, which is never sent to a `baseURL` other than OpenAI's or the environment's. */
  apiKey?: string | undefined;
  fetch?: typeof fetch | undefined;
}

const OPENAI_URL = 'https://api.openai.com/v1';

const fromEnv = (name: string): string | undefined => process.env[name]?.trim() || undefined;

export const baseUrlOf = ({ baseURL }: ClientOptions): string => baseURL || (fromEnv('OPENAI_BASE_URL') ?? OPENAI_URL);

export const isOpenAI = (baseURL: string): boolean =>
  /^https:\/\/([\w-]+\.)?api\.openai\.com(:443)?(\/|$)/i.test(baseURL);

const customHeaders = () =>
  [...(fromEnv('OPENAI_CUSTOM_HEADERS') ?? '').matchAll(/^([^:\n]+):(.*)/gm)].map(
    ([, name = '', value = '']) => [name.trim().toLowerCase(), value.trim()] as const,
  );

/** What the environment says is meant for one server, and goes to no other. */
function headersFor(apiKey: string | undefined, environmentApplies: boolean): Record<string, string> {
  const fromEnvironment = {
    'openai-organization': fromEnv('OPENAI_ORG_ID'),
    'openai-project': fromEnv('OPENAI_PROJECT_ID'),
    ...Object.fromEntries(customHeaders()),
  };
  const headers = {
    accept: 'application/json',
    'user-agent': 'toolwright',
    authorization: apiKey && `Bearer ${apiKey}`,
    ...(environmentApplies && fromEnvironment),
    'content-type': 'application/json',
  };
  return Object.fromEntries(Object.entries(headers).filter((header): header is [string, string] => !!header[1]));
}

export async function createConnection(place: string, options: ClientOptions): Promise<Connection> {
  const baseURL = baseUrlOf(options);
  const url = URL.parse(baseURL);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new ToolwrightError(
      'invalid_base_url',
      `${place}: ${options.baseURL ? 'baseURL' : 'OPENAI_BASE_URL'} must be an http or https URL with no user name ` +
        'or password, such as http://localhost:11434/v1.',
    );
  }
  const environmentApplies = isOpenAI(baseURL) || url.origin === URL.parse(baseUrlOf({}))?.origin;
  const apiKey = options.apiKey?.trim() || (environmentApplies ? fromEnv('OPENAI_API_KEY') : undefined);
  if (!apiKey && isOpenAI(baseURL)) {
    throw new ToolwrightError(
      'missing_api_key',
      `${place} has no API key for OpenAI. Set OPENAI_API_KEY or pass apiKey; ` +
        'for a local server, which needs no key, set OPENAI_BASE_URL or pass baseURL.',
    );
  }
  if (apiKey && /[^ -~]/.test(apiKey)) {
    throw new ToolwrightError(
      'invalid_api_key',
      `${place}: the API key holds a line break or a character that a header cannot carry. Copy it again.`,
    );
  }
  const send = options.fetch ?? ((input, init) => fetch(input, init));
  const headers = headersFor(apiKey, environmentApplies);
  // The client insists on a key, so a keyless one gets a placeholder that is never sent.
  const settings = { baseURL, apiKey: apiKey ?? 'none', maxRetries: DEFAULT_RETRIES, timeout: FETCH_LIMIT_MS };
  const logsRequests = /^(info|debug)$/.test(fromEnv('OPENAI_LOG') ?? '');
  // A bundle leaves the client out, and must not fail for want of a log.
  const library = logsRequests ? await import('openai').catch(() => undefined) : undefined;
  if (!library) return { client: settings, ...throughFetch(url, headers, send) };

  // The client reads the environment too, and a header set to null takes one back.
  const withheld = ['authorization', 'openai-organization', 'openai-project', ...customHeaders().map(([name]) => name)];
  const defaultHeaders = { ...Object.fromEntries(withheld.map((name) => [name, null])), ...headers };
  return connectionTo(new library.OpenAI({ ...settings, defaultHeaders, fetch: send }));
}
