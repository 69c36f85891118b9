import { messageOf } from '../core/errors.js';
import { isRecord, type Json } from '../core/json.js';
import type { Checked } from '../core/tool.js';
import { parseJson } from '../schema/parse-json.js';
import { plainCopy } from './plain-copy.js';

/** A value meets the same limits as text, and the caller's object is never shared. */
export function parseArguments(args: unknown): Checked<Json> {
  let text: string;
  try {
    const copy = isRecord(args) ? plainCopy(args) : undefined;
    if (copy) return { value: copy };
    text = typeof args === 'string' ? args : JSON.stringify(args ?? {});
  } catch (error) {
    return { issues: [{ path: [], message: `must be JSON, at most 64 levels deep (${messageOf(error)})` }] };
  }
  return /^\s*(null\s*)?$/.test(text) ? { value: {} } : parseJson(text, 0, typeof args !== 'string');
}
