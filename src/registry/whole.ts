import { ToolError } from '../core/errors.js';
import { removeSecrets } from '../core/secrets.js';
import type { AnyContext, ToolResult } from '../core/tool.js';
import { failure } from './failure.js';
import { dataOf, keepUncut } from './success.js';

/** A model reads a note that says what is missing. Code computes on regardless, so it gets all of a result or a failure. */
export function wholeOrMarked(result: ToolResult, { partial, dataLimit, toolName }: AnyContext): ToolResult {
  if (!result.ok) return result;
  if (partial) result.incomplete = true;
  if (partial?.texts) keepUncut(result, partial.texts);
  if (dataLimit === undefined) return result;
  const data = dataOf(result);
  if (!result.incomplete) return result;
  const reason = partial?.reason ?? 'Not all of its result could be read. Ask for less.';
  const message = removeSecrets(`${toolName} ran, but gave only part of the data. ${reason}`);
  return failure(Object.assign(new ToolError(message, { code: 'partial_result' }), { partial: data }), message);
}
