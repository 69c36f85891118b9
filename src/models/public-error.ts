import { types } from 'node:util';
import { ToolwrightError } from '../core/errors.js';
import { isRecord } from '../core/json.js';
import { redact } from '../core/secrets.js';
import type { FailureCode } from './failure-details.js';
import type { Failure } from './model-errors.js';

const REMEDIES: Record<FailureCode, string> = {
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

/** Words for the user, which a kind of model may put differently. */
export type Remedies = Partial<typeof REMEDIES>;

const MAX_QUOTE_LENGTH = 600;
/** Shorter keys are placeholders for local servers, and masking them would garble the message. */
const MIN_KEY_LENGTH = 8;

function withoutKey(text: string, apiKey: unknown): string {
  const key = typeof apiKey === 'string' ? apiKey.trim() : '';
  return key.length < MIN_KEY_LENGTH ? text : text.replaceAll(key, '[redacted]');
}

const masked = (text: string, apiKey: unknown): string => redact(withoutKey(text, apiKey));

const isPlain = (value: unknown): value is Record<string, unknown> =>
  isRecord(value) && Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) === null;

/**
 * Masks keys all along an error's causes and bodies, since servers quote them back and loggers print causes. Errors are
 * changed in place, to keep their class. Data is copied, since it may be the application's own.
 */
function maskedDeep(value: unknown, apiKey: unknown, seen = new Map<unknown, unknown>()): unknown {
  if (typeof value === 'string') return masked(value, apiKey);
  if (value instanceof Headers)
    return new Headers([...value].map(([name, text]): [string, string] => [name, masked(text, apiKey)]));
  if (seen.has(value)) return seen.get(value);
  const isError = value instanceof Error || types.isNativeError(value);
  if (!isError && !isPlain(value) && !Array.isArray(value)) return value;
  const result: object = isError ? value : Array.isArray(value) ? [] : {};
  seen.set(value, result);
  for (const field of Object.getOwnPropertyNames(value)) {
    const item: unknown = Reflect.get(value, field);
    // The AI SDK attaches the whole request, which is long and holds no key of the provider's.
    Reflect.set(result, field, field === 'requestBodyValues' ? item : maskedDeep(item, apiKey, seen));
  }
  return result;
}

export const maskedFault = (fault: string, apiKey: unknown): string => masked(fault, apiKey).slice(0, MAX_QUOTE_LENGTH);

export function toPublicError(
  failure: Failure,
  { place, apiKey, remedies }: { place: string; apiKey?: unknown; remedies?: Remedies },
  attempts: number,
): ToolwrightError {
  const { facts, unprocessed } = failure.details;
  const cause = maskedDeep(failure.details.cause, apiKey);
  const what = maskedFault(failure.message.replace(/\s+/g, ' '), apiKey).replace(/\.$/, '');
  const remedy = remedies?.[failure.code] ?? REMEDIES[failure.code];
  const message = `${place} ${what}${attempts > 1 ? ` (${attempts} attempts)` : ''}. ${remedy}`;
  const error = new ToolwrightError(failure.code, redact(message), cause === undefined ? undefined : { cause });
  return Object.assign(error, facts, unprocessed && { unprocessed });
}
