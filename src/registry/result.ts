import { ToolError } from '../core/errors.js';
import type { Json, MaybePromise } from '../core/json.js';
import type { Tool, ToolResult, ToolSuccess } from '../core/tool.js';
import { formatIssues } from '../schema/issues.js';
import { failure, toError } from './failure.js';
import { success } from './success.js';
import { toJson } from './to-json.js';

/** Applies the call's time limit and cancellation. */
type Wait = <T>(work: MaybePromise<T>) => MaybePromise<T>;

/** The whole JSON of a result that may leave, where its `text` may have been cut. */
export const dataOf = (result: ToolSuccess): Json => toJson(result.value);

/** Checks and serialises what a tool returned. It never throws, since the tool has run. */
export function resultOf(tool: Tool, value: unknown, wait: Wait): MaybePromise<ToolResult> {
  return tool.checkOutput ? checkedResult(tool, value, wait) : success(value, tool.maxResultLength);
}

async function checkedResult(tool: Tool, value: unknown, wait: Wait): Promise<ToolResult> {
  const ran = `${tool.name} ran${tool.readOnly ? '' : ' and may have taken effect'}, but its result`;
  try {
    const checked = (await wait(tool.checkOutput?.(value))) ?? { value };
    if (!checked.issues) return success(checked.value, tool.maxResultLength);
    const message = `${ran} does not match its output schema`;
    const error = new ToolError(`${message}:\n${formatIssues(checked.issues, 'result')}`, { code: 'invalid_output' });
    // The faults quote the result, which is just what the schema was to hold back.
    return failure(error, `${message}.`);
  } catch (thrown) {
    return failure(toError(thrown), `${ran} could not be checked.`);
  }
}
