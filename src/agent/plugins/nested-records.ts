// A pause holds only what a model could have read of its nested work, since state may pass through a browser.
import { ToolError, ToolwrightError } from '../../core/errors.js';
import type { ToolResult } from '../../core/tool.js';
import { describeError, toError } from '../../registry/failure.js';
import { dataOf, withNote } from '../../registry/success.js';
import { shownAs } from '../conversations/shown.js';
import type { CallResult, NestedCall, NestedRun, RunEnd, StoredError } from '../loop/loop.js';
import type { AgentView, ToolOutcome } from '../plugin.js';
import { detached } from '../stored-state.js';
import { toStored } from '../tool-step.js';
import { outputOf } from './structured-output.js';

type Recorded = NonNullable<NestedCall['result']>;

const codeOf = (error: unknown, otherwise: string): string =>
  error instanceof ToolError || error instanceof ToolwrightError ? error.code : otherwise;

export function recordedResult(result: ToolResult): Recorded {
  const { text } = result;
  if (!result.ok)
    return { text, error: { code: codeOf(result.error, 'tool_error'), message: text.replace(/^Error: /, '') } };
  if (result.value === undefined) return { text };
  const value = structuredClone(dataOf(result));
  return { text, value, ...(result.attachments && { attachments: result.attachments }) };
}

/** A nested call's result, in the form that a chat stores for any other. */
export function shownResult(
  { result, nested, edits }: ToolOutcome & { result: ToolResult; edits: string[] },
  isMasked: boolean | undefined,
): CallResult {
  const noted = edits.length > 0 ? withNote(result, edits.join('\n')) : result;
  return { ...(toStored({ result: noted, nested }).result as CallResult), shownAs: shownAs(result, isMasked) };
}

const recordedError = (error: unknown, code: string): StoredError => ({
  code: codeOf(error, code),
  message: describeError(toError(error), true),
});

/** For a tool with `onError: 'throw'`. */
export const recordedThrow = (error: unknown): Recorded => ({ error: recordedError(error, 'tool_error') });

export function replayedResult({ text, value, attachments, error }: Recorded): ToolResult {
  if (text === undefined) throw new ToolError(error?.message ?? '', { code: error?.code });
  if (error) return { ok: false, text, error: new ToolError(error.message, { code: error.code }) };
  return { ok: true, text, value: structuredClone(value), ...(attachments && { attachments }) };
}

export function recordedEnd(end: RunEnd): NestedRun {
  const record = { status: end.status, state: detached(end.state) };
  return end.status === 'failed' ? { ...record, error: recordedError(end.error, 'run_failed') } : record;
}

export async function replayedEnd({ state, error }: NestedRun, root: AgentView): Promise<RunEnd> {
  if (error) return { status: 'failed', state, error: new ToolwrightError(error.code, error.message) };
  return { status: 'completed', state, output: await outputOf(root, state) };
}
