/// <reference lib="es2024.string" />
import type { Json } from '../core/json.js';
import { removeSecrets } from '../core/secrets.js';
import { clip } from '../core/text.js';
import type { ToolSuccess } from '../core/tool.js';
import { JsonConverter } from './to-json.js';

export const DEFAULT_MAX_RESULT_LENGTH = 50_000;

const COSTLY_TO_PARSE = 2000;
const jsonOfResult = new WeakMap<ToolSuccess, Json>();

/** A result's text as data, so already cut to size and free of secrets and excluded fields. Throws if it is not JSON. */
export const parseResult = (result: ToolSuccess): Json => jsonOfResult.get(result) ?? (JSON.parse(result.text) as Json);

export function cut(text: string, limit: number, overflowed = false): string {
  // Half a surrogate pair is not valid Unicode, and providers refuse it.
  if (text.length <= limit && !overflowed) return text.toWellFormed();
  const kept = clip(text, limit, '').toWellFormed();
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
    const isWhole = typeof json === 'object' && result.text === whole;
    if (isWhole && whole.length > COSTLY_TO_PARSE) jsonOfResult.set(result, json);
    return result;
  } catch {
    return { ok: true, value, text: "Done, but the tool's result could not be turned into text." };
  }
}
