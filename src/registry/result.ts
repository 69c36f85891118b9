import { ToolError } from '../core/errors.js';
import type { MaybePromise } from '../core/json.js';
import type { Tool, ToolResult } from '../core/tool.js';
import { formatIssues } from '../schema/issues.js';
import { finalShape, originalOf } from './confine.js';
import { failure, toError } from './failure.js';
import { success } from './success.js';

export { dataOf } from './success.js';

/** Applies the call's time limit and cancellation. */
type Wait = <T>(work: MaybePromise<T>) => MaybePromise<T>;

/** Checks and serialises what a tool returned. It never throws, since the tool has run. */
export function resultOf(tool: Tool, value: unknown, wait: Wait, isConfined = false): MaybePromise<ToolResult> {
  if (tool.checkOutput) return checkedResult(tool, value, wait);
  return success(originalOf(value), tool.maxResultLength, { value, shape: finalShape(tool, isConfined) });
}

async function checkedResult(tool: Tool, value: unknown, wait: Wait): Promise<ToolResult> {
  const { name, external, readOnly, maxResultLength } = tool;
  const ran = `${name} ran${readOnly ? '' : ' and may have taken effect'}, but its result`;
  const subject = external ? `The result given for ${name}` : ran;
  try {
    const checked = (await wait(tool.checkOutput?.(value))) ?? { value };
    if (!checked.issues) return success(value, maxResultLength, { value: checked.value, shape: finalShape(tool) });
    const message = `${subject} does not match its output schema`;
    const error = new ToolError(`${message}:\n${formatIssues(checked.issues, 'result')}`, { code: 'invalid_output' });
    // The faults quote the result, which is just what the schema was to hold back.
    return failure(error, `${message}.`);
  } catch (thrown) {
    return failure(toError(thrown), `${subject} could not be checked.`);
  }
}
