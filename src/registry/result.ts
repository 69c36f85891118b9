import { ToolError, ToolwrightError } from '../core/errors.js';
import type { MaybePromise } from '../core/json.js';
import type { Tool, ToolResult } from '../core/tool.js';
import { formatIssues } from '../schema/issues.js';
import { ADD_SCHEMAS } from '../schema/stored-signature.js';
import { finalShape, originalOf } from './confine.js';
import { failure, toError } from './failure.js';
import { success } from './success.js';

/** Applies the call's time limit and cancellation. */
type Wait = <T>(work: MaybePromise<T>) => MaybePromise<T>;

/** From source the return type would have held such a field back, so a build that lacks the type must not send it. */
const SECRET_FIELD = /"(\w{0,40}(?:passw(?:or)?d|secret)\w{0,40})":/i;

const ranBut = ({ name, readOnly }: Tool) =>
  `${name} ran${readOnly ? '' : ' and may have taken effect'}, but its result`;

/** Checks and serialises what a tool returned. It never throws, since the tool has run. */
export function resultOf(tool: Tool, value: unknown, wait: Wait, isConfined = false): MaybePromise<ToolResult> {
  if (tool.checkOutput) return checkedResult(tool, value, wait);
  const result = success(originalOf(value), tool.maxResultLength, { value, shape: finalShape(tool, isConfined) });
  const secret = tool.lacksReturnType && SECRET_FIELD.exec(result.text)?.[1];
  if (!secret) return result;
  const remedy = `${ADD_SCHEMAS}. Or give it an outputSchema or omit.`;
  const message = `${tool.origin} returned "${secret}", and this build does not know its return type. ${remedy}`;
  return failure(new ToolwrightError('unknown_return_type', message), `${ranBut(tool)} cannot be shown.`);
}

async function checkedResult(tool: Tool, value: unknown, wait: Wait): Promise<ToolResult> {
  const { name, external, maxResultLength } = tool;
  const subject = external ? `The result given for ${name}` : ranBut(tool);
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
