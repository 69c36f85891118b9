import { ToolwrightError, messageOf } from '../core/errors.js';
import { isRecord } from '../core/json.js';
import { redact } from '../core/secrets.js';

const REMEDIES = {
  model_unreachable: 'Check that the server is running, and that baseURL or OPENAI_BASE_URL is right.',
  model_timeout: 'Try again, or raise timeoutMs.',
  model_unauthorized: 'Check apiKey. OPENAI_API_KEY is sent only to OpenAI, or to OPENAI_BASE_URL when that is set.',
  model_not_found: "Check the model's name, the api option, and the base URL, which usually ends in /v1.",
  model_rate_limited: "Try again later, or check the account's limits and billing.",
  model_context_exceeded: 'Shorten the history or the tool results, or use a model with a larger context.',
  model_request_refused: "Check the model's settings and what the server supports.",
  model_server_error: 'Try again later.',
  model_reply_cut: 'Try again; the partial reply was discarded.',
  model_reply_invalid: 'Check that the base URL, which usually ends in /v1, is that of an OpenAI-compatible server.',
};

interface FailureDetails {
  cause?: unknown;
  retryable?: boolean;
  /** The server cannot have acted on the request. */
  unprocessed?: boolean;
  retryAfterMs?: number;
}

/** What went wrong in one attempt. The transport retries it, or turns it into a {@link ToolwrightError}. */
export class Failure extends Error {
  constructor(
    readonly code: keyof typeof REMEDIES,
    message: string,
    readonly details: FailureDetails = {},
  ) {
    super(message);
  }
}

const MAX_QUOTE_LENGTH = 600;
const CONTEXT_EXCEEDED = /context[_ ](length|window|size)|prompt is too long/i;

/** Generous, so that a key is never cut in two before it is masked. */
const quote = (text: string): string => text.slice(0, 10 * MAX_QUOTE_LENGTH).trim();

function codeOf(status: number, text: string): Failure['code'] {
  if (status === 401 || status === 403) return 'model_unauthorized';
  if (status === 404) return 'model_not_found';
  if (status === 408) return 'model_timeout';
  if (status === 429) return 'model_rate_limited';
  if (CONTEXT_EXCEEDED.test(text)) return 'model_context_exceeded';
  return status >= 500 ? 'model_server_error' : 'model_request_refused';
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  const delays = [
    parseFloat(headers?.get('retry-after-ms') ?? ''),
    parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  return delays.find((delay) => !Number.isNaN(delay));
}

function refusal(status: number, lead: string, cause: unknown, headers?: Headers): Failure {
  const kind = isRecord(cause) ? `${String(cause.code)} ${String(cause.type)}` : '';
  const text = quote(messageOf(cause).replace(`${status} `, ''));
  const code = codeOf(status, `${kind} ${text}`);
  const advice = headers?.get('x-should-retry');
  const passing = status === 408 || status === 409 || status === 429 || code === 'model_server_error';
  return new Failure(code, `${lead}: ${text}`, {
    cause,
    retryable: advice ? advice === 'true' : passing && !kind.includes('insufficient_quota'),
    unprocessed: status === 429 && headers !== undefined,
    retryAfterMs: retryAfterMs(headers),
  });
}

/** An error that a server put inside a successful response. */
export function reportedFailure(error: unknown): Failure {
  const fields = isRecord(error) ? error : { message: String(error) };
  const kind = `${String(fields.code)} ${String(fields.type)}`;
  const named = /rate_limit|quota/.test(kind) ? 429 : /invalid|context_length|policy/.test(kind) ? 400 : 500;
  const stated = Number(fields.code);
  const message = typeof fields.message === 'string' ? fields.message : JSON.stringify(error);
  const cause = Object.assign(new Error(), fields, { message });
  return refusal(stated >= 400 && stated < 600 ? stated : named, 'reported an error', cause);
}

function rootCause(error: unknown): unknown {
  return isRecord(error) && isRecord(error.cause) ? rootCause(error.cause) : error;
}

function describe(error: unknown): string {
  const root = rootCause(error);
  return messageOf(root) || String((root as { code?: unknown }).code);
}

/** Anything thrown before a successful response began: an `APIError` with a status, or a failure to connect. */
export function sendFailure(cause: unknown): Failure {
  if (cause instanceof Failure) return cause;
  const { status, headers } = (cause ?? {}) as { status?: number; headers?: Headers };
  if (status) return refusal(status, `answered ${status}`, cause, headers);
  const reason = describe(cause);
  const unprocessed = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN/.test(reason);
  return new Failure('model_unreachable', `could not be reached: ${reason}`, { cause, retryable: true, unprocessed });
}

export const cutReply = (cause?: unknown): Failure =>
  new Failure('model_reply_cut', `stopped before its reply was complete${cause ? `: ${describe(cause)}` : ''}`, {
    cause,
    retryable: true,
  });

export const invalidReply = (text: string, cause?: unknown): Failure =>
  new Failure('model_reply_invalid', `sent something other than a model's reply: ${quote(text) || 'nothing'}`, {
    cause,
  });

/** Refuses a field that should be a list of objects, if it is there at all. */
export function checkList(list: unknown): void {
  if (list != null && !(Array.isArray(list) && list.every(isRecord))) throw invalidReply(JSON.stringify(list));
}

/** Shorter keys are placeholders for local servers, and masking them would garble the message. */
const MIN_KEY_LENGTH = 8;

/** Masks the key all along an error's causes, since servers quote it back and loggers print causes. */
function maskKey(value: unknown, key: string, depth = 0): void {
  if (!isRecord(value) || depth > 4) return;
  for (const field of ['message', 'stack']) {
    const text = value[field];
    if (typeof text === 'string' && text.includes(key)) Reflect.set(value, field, text.replaceAll(key, '[redacted]'));
  }
  maskKey(value.cause, key, depth + 1);
  maskKey(value.error, key, depth + 1);
}

export function toPublicError(failure: Failure, place: string, attempts: number, apiKey: unknown): ToolwrightError {
  const key = typeof apiKey === 'string' ? apiKey.trim() : '';
  if (key.length >= MIN_KEY_LENGTH) for (const error of [failure, failure.details.cause]) maskKey(error, key);
  const what = failure.message.replace(/\s+/g, ' ').slice(0, MAX_QUOTE_LENGTH).replace(/\.$/, '');
  const message = `${place} ${what}${attempts > 1 ? ` (${attempts} attempts)` : ''}. ${REMEDIES[failure.code]}`;
  const { cause } = failure.details;
  return new ToolwrightError(failure.code, redact(message), cause === undefined ? undefined : { cause });
}
