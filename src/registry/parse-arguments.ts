import { messageOf } from '../core/errors.js';
import type { Json } from '../core/json.js';
import type { Checked } from '../core/tool.js';
import { parseJson } from '../schema/parse-json.js';

/** A value takes the same way as text, so that both meet the same limits and the caller's object is never shared. */
export function parseArguments(args: unknown): Checked<Json> {
  let text: string;
  try {
    text = typeof args === 'string' ? args : JSON.stringify(args ?? {});
  } catch (error) {
    return { issues: [{ path: [], message: `must be JSON, at most 64 levels deep (${messageOf(error)})` }] };
  }
  return /^\s*(null\s*)?$/.test(text) ? { value: {} } : parseJson(text);
}
