import { type ToolResult, dataOf, redact } from '../index.js';

/** A call's outcome for `--json`. `value` is all that may leave, where `text` may have been cut for the model. */
export function resultJson(result: ToolResult): object {
  if (!result.ok) {
    const { error, text, pending } = result;
    return {
      ok: false,
      text,
      error: { name: error.name, code: codeOf(error), message: redact(error.message) },
      pending,
    };
  }
  return { ok: true, text: result.text, value: dataOf(result), attachments: result.attachments };
}

export const codeOf = (error: Error): unknown => (error as { code?: unknown }).code;
