import { ToolError } from '../../core/errors.js';
import type { Make } from './construct.js';
import type { Field } from './fields.js';

type Read = (value: unknown) => unknown;

function attempt(read: Read, text: string): unknown {
  try {
    return read(text);
  } catch {
    return undefined;
  }
}

/** What `JSON.parse`, `BigInt` and `URL` throw at bad text. Any other error is the application's own. */
function isParseError(error: unknown): boolean {
  const { name, code } = Object(error) as { name?: unknown; code?: unknown };
  return name === 'SyntaxError' || code === 'ERR_INVALID_URL';
}

/** Equal for `[1, 2]` and `['1', '2']`. */
const spelling = (value: unknown) =>
  JSON.stringify(value, (_key, item: unknown) => (typeof item === 'number' ? String(item) : item));

/**
 * A DTO that also serves query strings has transforms that expect text: `value === 'true'` would turn a real `true`
 * into `false`, and `value.split(',')` throws on the array that the schema asks for. Such a transform is given the
 * value's text instead, provided that it reads the same value back from it.
 */
function readTyped(read: Read, value: unknown): unknown {
  const readsAsText = () =>
    typeof value === 'boolean' && attempt(read, 'true') === true && attempt(read, 'false') === false;
  try {
    const output = read(value);
    return output !== value && readsAsText() ? value : output;
  } catch (error) {
    if (readsAsText()) return value;
    if (typeof value !== 'object' || value === null || error instanceof ToolError) throw error;
    const texts = [...(Array.isArray(value) ? [value.join(',')] : []), JSON.stringify(value)];
    const result = texts.map((text) => attempt(read, text)).find((output) => spelling(output) === spelling(value));
    if (result !== undefined) return result;
    // No text stands for an empty list.
    if (Array.isArray(value) && value.length === 0 && Array.isArray(attempt(read, ''))) return value;
    throw error;
  }
}

/**
 * Runs a field's `@Transform` on what class-transformer would give it: the made value if the field has `@Type`, and
 * otherwise the JSON, of which whatever is left is made afterwards.
 */
export function withTransform(
  { transform, type, name }: Field,
  make: Make | undefined,
): ((source: Record<string, unknown>) => Make) | undefined {
  if (!transform) return undefined;
  return (source) => (json, progress) => {
    const input = make && type ? make(json, progress) : json;
    const read: Read = (value) => transform(value, value === input ? source : { ...source, [name]: value });
    try {
      const output = readTyped(read, input);
      return make && !type ? make(output, progress) : output;
    } catch (error) {
      if (!(error instanceof ToolError) && !isParseError(error)) throw error;
      const message = error instanceof ToolError ? `is invalid: ${error.message}` : 'is not in a form that can be read';
      progress.issues.push({ path: [...progress.path], message });
      return input;
    }
  };
}
