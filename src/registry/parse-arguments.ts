import { messageOf } from '../core/errors.js';
import { isRecord, type Json } from '../core/json.js';
import type { Checked } from '../core/tool.js';
import { parseJson } from '../schema/parse-json.js';
import { plainCopy } from './plain-copy.js';

/** JSON would write `NaN` as `null`, which then counts as left out. */
const keepNonFinite = (_key: string, value: unknown): unknown =>
  typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;

/** A value meets the same limits as text, and the caller's object is never shared. */
export function parseArguments(args: unknown): Checked<Json> {
  let text: string;
  try {
    const copy = isRecord(args) ? plainCopy(args) : undefined;
    if (copy) return { value: copy };
    text = typeof args === 'string' ? args : JSON.stringify(args ?? {});
    if (text !== args && text.includes('null')) text = JSON.stringify(args ?? {}, keepNonFinite);
  } catch (error) {
    return { issues: [{ path: [], message: `must be JSON, at most 64 levels deep (${messageOf(error)})` }] };
  }
  return /^\s*(null\s*)?$/.test(text) ? { value: {} } : parseJson(text, 0, typeof args !== 'string');
}
