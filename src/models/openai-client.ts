import { ToolwrightError } from '../core/errors.js';
import { FETCH_LIMIT_MS } from './long-wait.js';
import { throughClient, throughFetch, type Connection } from './post.js';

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

/** The client adds `OPENAI_CUSTOM_HEADERS` to every request, and a header set to null takes one back. */
function headerOverrides(apiKey: string | undefined, environmentApplies: boolean): Record<string, string | null> {
  const custom = (fromEnv('OPENAI_CUSTOM_HEADERS')?.match(/^[^:\n]+(?=:)/gm) ?? []).map((name) =>
    name.trim().toLowerCase(),
  );
  if (environmentApplies) return apiKey || custom.includes('authorization') ? {} : { authorization: null };
  return {
    ...Object.fromEntries(custom.map((name) => [name, null])),
    authorization: apiKey ? `Bearer ${apiKey}` : null,
  };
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
  const { OpenAI } = await import('openai');
  const send = options.fetch ?? ((input, init) => fetch(input, init));
  const client = new OpenAI({
    baseURL,
    // The client insists on a key, so a keyless one gets a placeholder that is never sent.
    apiKey: apiKey ?? 'none',
    defaultHeaders: headerOverrides(apiKey, environmentApplies),
    ...(!environmentApplies && { organization: null, project: null }),
    fetch: send,
    timeout: FETCH_LIMIT_MS,
  });
  const logsRequests = client.logLevel === 'info' || client.logLevel === 'debug';
  return { client, post: logsRequests ? throughClient(client) : throughFetch(client, send) };
}
