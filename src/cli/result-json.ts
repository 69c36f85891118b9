import { removeSecrets } from '../core/secrets.js';
import { type ToolResult, redact, toJson } from '../index.js';

/** A call's outcome for `--json`. `value` is whole, where `text` may have been cut for the model. */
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
  return { ok: true, text: result.text, value: valueJson(result.value), attachments: result.attachments };
}

export const codeOf = (error: Error): unknown => (error as { code?: unknown }).code;

function valueJson(value: unknown): unknown {
  try {
    return JSON.parse(removeSecrets(JSON.stringify(toJson(value))));
  } catch {
    // The tool has run, and `text` says that its result could not be read.
    return null;
  }
}
