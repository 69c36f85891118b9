import { Catch, HttpException, Inject, type ArgumentsHost } from '@nestjs/common';
import { ApplicationConfig, BaseExceptionFilter } from '@nestjs/core';
import { throwError } from 'rxjs';
import { ToolwrightError } from '../index.js';
import { logger } from './failure.js';

/** The first row that fits a code gives its status, and all that the caller is told. */
const ANSWERS: [codes: RegExp, status: number, message: string][] = [
  [/^invalid_(input|conversation_id)$/, 400, 'The input cannot be used.'],
  [/^(invalid_state|state_tampered)$/, 400, 'The state of the run cannot be used.'],
  [/^invalid_decision$/, 400, 'The decision fits no call that is waiting.'],
  [/^(already_resumed|nothing_to_resume)$/, 409, 'The run is not waiting for a decision.'],
  [/^conversation_mismatch$/, 409, 'The run belongs to another conversation.'],
  [/^model_context_exceeded$/, 413, 'The input is too long.'],
  [/^(input_blocked|output_blocked|model_refused)$/, 422, 'The request was declined.'],
  [/^(max_iterations|max_depth|(token|cost)_budget_exceeded|call_required)$/, 422, 'The run ended without an answer.'],
  [/^(aborted|model_rate_limited|store_failed)$/, 503, 'The service is not available at the moment.'],
  [/^(time_budget_exceeded|model_timeout)$/, 504, 'The run took too long.'],
  [/^(model_.+|invalid_output|output_truncated)$/, 502, 'The model gave no usable answer.'],
];

/**
 * The HTTP answer to a run's error: a status, the `code` and a fixed message, with the error as its `cause`. It gives
 * nothing for a mistake of the application's own. Only a catch-all exception filter needs to call it.
 *
 * @example
 * super.catch(toHttpException(error) ?? error, host);
 */
export function toHttpException(error: unknown): HttpException | undefined {
  if (!(error instanceof ToolwrightError)) return undefined;
  const { code } = error;
  const [, statusCode, message] = ANSWERS.find(([codes]) => codes.test(code)) ?? [];
  return statusCode ? new HttpException({ statusCode, code, message }, statusCode, { cause: error }) : undefined;
}

/** Nest picks a filter by `instanceof`, and only some codes have a status. */
class Answerable extends Error {
  static override [Symbol.hasInstance] = (error: unknown): boolean => toHttpException(error) !== undefined;
}

@Catch(Answerable)
export class RunErrorFilter extends BaseExceptionFilter {
  /** Nest asks the last filter first. This one is added before any APP_FILTER, so the application's own all outrank it. */
  constructor(@Inject(ApplicationConfig) config: ApplicationConfig) {
    super();
    config.addGlobalFilter(this);
  }

  override catch(error: ToolwrightError, host: ArgumentsHost): unknown {
    const exception = toHttpException(error) as HttpException;
    if (exception.getStatus() >= 500 && error.code !== 'aborted') logger.error('A run failed.', error.stack);
    if (host.getType() === 'rpc') return throwError(() => exception.getResponse());
    if (host.getType() !== 'http') return exception;
    super.catch(exception, host);
    return undefined;
  }
}
