// A page is shown only what is worded for it: here, or in an error with one of the codes in STATUSES.
import { ToolwrightError } from '../core/errors.js';

const STATUSES = new Map([
  ['bad_request', 400],
  ['unauthorised', 401],
  ['cross_site', 403],
  ['not_found', 404],
  ['method_not_allowed', 405],
  ['chat_busy', 409],
  ['not_last_question', 409],
  ['nothing_waits', 409],
  ['too_large', 413],
  ['not_json', 415],
]);

const OVER_LIMIT = 'The reply reached its limit.';
const WORDINGS = new Map([
  ['input_blocked', 'This message was blocked.'],
  ['output_blocked', 'The answer was blocked.'],
  ['unsupported_attachment', 'The model cannot read one of these files.'],
  ['max_iterations', OVER_LIMIT],
  ['token_budget_exceeded', OVER_LIMIT],
  ['cost_budget_exceeded', OVER_LIMIT],
  ['time_budget_exceeded', OVER_LIMIT],
]);

export const codeOf = (error: unknown): string => (error instanceof ToolwrightError ? error.code : '');

/** The request's own fault. A failed run has the name `RunError`, whatever its code. */
export const isRefusal = (error: unknown): error is ToolwrightError =>
  STATUSES.has(codeOf(error)) && (error as Error).name === 'ToolwrightError';

export function masked(error: unknown): { code: string; error: string } {
  if (isRefusal(error)) return { code: error.code, error: error.message };
  const wording = WORDINGS.get(codeOf(error));
  return wording ? { code: codeOf(error), error: wording } : { code: 'internal_error', error: 'Something went wrong.' };
}

/** Plain text, since `useChat` makes the body its error's message. */
export function errorResponse(thrown: unknown): Response {
  const { code, error } = masked(thrown);
  const headers = { 'x-error-code': code, 'x-content-type-options': 'nosniff', 'cache-control': 'no-store' };
  return new Response(error, { status: STATUSES.get(code) ?? 500, headers });
}

export const tooLarge = (what: string, limit: number): ToolwrightError =>
  new ToolwrightError('too_large', `${what} is over the limit of ${limit} bytes.`);
