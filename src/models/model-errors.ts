import { messageOf } from '../core/errors.js';
import { isRecord } from '../core/json.js';
import type { TokenCounts } from '../core/usage.js';
import type { FailureCode, FailureDetails } from './failure-details.js';
import { impliedStatus, meaningOf, quote, readServerError, type ServerError } from './server-error.js';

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

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  const delays = [
    parseFloat(headers?.get('retry-after-ms') ?? ''),
    parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  return delays.find((delay) => !Number.isNaN(delay));
}

function refusal(status: number, error: ServerError, cause: unknown, headers?: Headers): Failure {
  const { code, ...meaning } = meaningOf(status, error);
  const advice = headers?.get('x-should-retry');
  return new Failure(code, `answered ${status}: ${error.message}`, {
    ...meaning,
    cause,
    retryable: advice ? advice === 'true' : meaning.retryable,
    unprocessed: status === 429 && headers !== undefined,
    retryAfterMs: retryAfterMs(headers) ?? meaning.retryAfterMs,
  });
}

/** An error that a server put inside a successful response. */
export function reportedFailure(body: unknown): Failure {
  const error = readServerError(body instanceof Error ? { ...(body as object), message: body.message } : body);
  const { code, ...meaning } = meaningOf(impliedStatus(error), error);
  const cause = Object.assign(new Error(), isRecord(body) ? body : {}, { message: error.message });
  return new Failure(code, `reported an error: ${error.message}`, { ...meaning, cause, accepted: true });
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
  const { status, headers, error } = (cause ?? {}) as { status?: number; headers?: Headers; error?: unknown };
  if (status) {
    const said = readServerError(error);
    const bare = () => ({ ...(cause as object), message: messageOf(cause).replace(`${status} `, '') });
    return refusal(status, said.message ? said : readServerError(bare()), cause, headers);
  }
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
