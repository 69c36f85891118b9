import { messageOf } from '../core/errors.js';
import { isRecord } from '../core/json.js';
import type { TokenCounts } from '../core/usage.js';

export type FailureCode =
  | 'model_unreachable'
  | 'model_timeout'
  | 'model_unauthorized'
  | 'model_not_found'
  | 'model_rate_limited'
  | 'model_context_exceeded'
  | 'model_request_refused'
  | 'model_server_error'
  | 'model_reply_cut'
  | 'model_reply_invalid';

/** What a server's refusal tells a program. The public error has these as its own properties. */
export interface FailureFacts {
  /** The most tokens that the model takes. */
  contextWindow?: number;
  /** The size of the prompt that it refused. */
  promptTokens?: number;
  /** An image or a file in the request could not be fetched, read or taken. */
  attachmentRefused?: true;
}

interface FailureDetails {
  cause?: unknown;
  retryable?: boolean;
  /** The server cannot have acted on the request. */
  unprocessed?: boolean;
  /** The server took the request, and so may bill it. */
  accepted?: boolean;
  usage?: TokenCounts | undefined;
  retryAfterMs?: number;
  /** The server could not read a call that the model wrote, for this reason. */
  fault?: string;
  facts?: FailureFacts;
}

/** What went wrong in one attempt. `withRetries` tries again, or turns it into a public error. */
export class Failure extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
    readonly details: FailureDetails = {},
  ) {
    super(message);
  }
}

export const MAX_QUOTE_LENGTH = 600;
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
    accepted: lead === 'reported an error',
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

export const cutReply = (cause?: unknown, usage?: TokenCounts): Failure =>
  new Failure('model_reply_cut', `stopped before its reply was complete${cause ? `: ${describe(cause)}` : ''}`, {
    cause,
    retryable: true,
    accepted: true,
    usage,
  });

export const timedOut = (timeoutMs: number): Failure =>
  new Failure('model_timeout', `timed out after ${timeoutMs} ms of silence`, { retryable: true, accepted: true });

export const invalidReply = (text: string, cause?: unknown): Failure =>
  new Failure('model_reply_invalid', `sent something other than a model's reply: ${quote(text) || 'nothing'}`, {
    cause,
    accepted: true,
  });

/** Refuses a field that should be a list of objects, if it is there at all. */
export function checkList(list: unknown): void {
  if (list != null && !(Array.isArray(list) && list.every(isRecord))) throw invalidReply(JSON.stringify(list));
}
