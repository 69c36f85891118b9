/// <reference lib="es2024.string" />
import { removeSecrets } from '../core/secrets.js';
import type { ToolSuccess } from '../core/tool.js';
import { JsonConverter } from './to-json.js';

export const DEFAULT_MAX_RESULT_LENGTH = 50_000;

export function cut(text: string, limit: number, overflowed = false): string {
  // Half a surrogate pair is not valid Unicode, and providers refuse it.
  if (text.length <= limit && !overflowed) return text.toWellFormed();
  const kept = text
    .slice(0, limit)
    .replace(/[\uD800-\uDBFF]$/, '')
    .toWellFormed();
  return `${kept}\n[Cut off: only the first ${limit} characters are shown. Ask for less, or for another part.]`;
}

/** Never throws: the tool has run, and the model must not be told otherwise. */
export function success(value: unknown, limit = DEFAULT_MAX_RESULT_LENGTH): ToolSuccess {
  const converter = new JsonConverter(limit);
  try {
    const json = converter.convert(value);
    if (json === undefined) return { ok: true, value, text: 'Done. The tool returned no value.' };
    const whole = typeof json === 'string' && json !== '' ? json : JSON.stringify(json);
    const result: ToolSuccess = { ok: true, value, text: cut(removeSecrets(whole), limit, converter.overflowed) };
    if (converter.attachments.length > 0) result.attachments = converter.attachments;
    return result;
  } catch {
    return { ok: true, value, text: "Done, but the tool's result could not be turned into text." };
  }
}
