import { HttpException, Logger, type ExceptionFilter } from '@nestjs/common';
import { FILTER_CATCH_EXCEPTIONS } from '@nestjs/common/constants.js';
import { ExecutionContextHost } from '@nestjs/core/helpers/execution-context-host.js';
import { isRecord, type Constructor } from '../core/json.js';
import { ToolError, ToolwrightError, describeError } from '../index.js';
import type { Exchange } from './exchange.js';

export const logger = new Logger('Toolwright');

export function textOf(body: unknown): string {
  const message = isRecord(body) ? (body.message ?? body) : body;
  if (typeof message === 'string') return message;
  const isList = Array.isArray(message) && message.every((line) => typeof line === 'string');
  return isList ? message.join('; ') : JSON.stringify(message);
}

/** As over HTTP, the filter declared last is asked first. A catch-all would hide a message written for the model. */
function filterFor(error: unknown, filters: ExceptionFilter[]): ExceptionFilter | undefined {
  return filters.findLast((filter) => {
    const types = (Reflect.getMetadata(FILTER_CATCH_EXCEPTIONS, filter.constructor) ?? []) as Constructor[];
    return types.length === 0 ? !(error instanceof ToolError) : types.some((type) => error instanceof type);
  });
}

/** What the model reads when no filter answers. Anything unexpected is logged, and masked. */
export function describe(error: unknown, origin: string): string {
  if (error instanceof ToolError) return describeError(error);
  if (error instanceof HttpException) {
    const response = error.getResponse();
    if (!(response instanceof Error)) return textOf(response);
  }
  logger.error(`${origin} failed.`, error instanceof Error ? error.stack : String(error));
  const unidentified = error instanceof ToolwrightError && error.code === 'no_caller';
  return unidentified ? 'This tool needs a signed-in caller, and there is none.' : describeError(new Error(), true);
}

/** What the model reads of an error: what an HTTP caller would have been sent. */
export async function describeFiltered(
  error: unknown,
  filters: ExceptionFilter[],
  [request, response, ...rest]: Exchange,
  origin: string,
): Promise<string> {
  const filter = filterFor(error, filters);
  if (!filter) return describe(error, origin);
  try {
    const returned: unknown = await filter.catch(error, new ExecutionContextHost([request, response, ...rest]));
    const answer = response.body ?? (typeof returned === 'string' ? returned : undefined);
    return answer === undefined ? describe(error, origin) : textOf(answer);
  } catch (thrown) {
    const isTranslation = thrown instanceof HttpException || thrown instanceof ToolError;
    if (!isTranslation && thrown !== error) describe(thrown, `${origin}: ${filter.constructor.name}`);
    return describe(isTranslation ? thrown : error, origin);
  }
}
