import { ToolError } from '../../core/errors.js';
import { type Constructor, isRecord } from '../../core/json.js';
import type { Make } from './make.js';
import { type Field, classOf, fieldsOf } from './fields.js';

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

/** Runs `plainToInstance` on one field, so that a fault has a place. Its transforms still see the others in `obj`. */
function readerOf(Class: Constructor, { name, property }: Field, source: Record<string, unknown>): Read {
  const { transformer, decorated } = fieldsOf(Class);
  const others = [...Object.keys(source), ...decorated.map((field) => field.name)].filter((key) => key !== name);
  const options = { excludePrefixes: others.filter((key) => !name.startsWith(key)) };
  return (value) => {
    const plain = { ...source, [name]: value };
    for (const key of others) if (name.startsWith(key)) Object.defineProperty(plain, key, { enumerable: false });
    return transformer?.plainToInstance(Class as new () => Record<string, unknown>, plain, options)[property];
  };
}

const isInstance = (value: unknown) => isRecord(value) && Object.getPrototypeOf(classOf(value).prototype) !== null;

/** Has class-transformer run a field's `@Type` and `@Transform`, and then makes whatever they have left as JSON. */
export function withTransform(
  Class: Constructor,
  field: Field,
  make: Make | undefined,
): ((source: Record<string, unknown>) => Make) | undefined {
  if (!field.transformed) return undefined;
  return (source) => (json, progress) => {
    try {
      const output = readTyped(readerOf(Class, field, source), json);
      // After `@Type`, anything but an instance is the transform's own choice.
      return make && (!field.type || [output].flat().every(isInstance)) ? make(output, progress) : output;
    } catch (error) {
      if (!(error instanceof ToolError) && !isParseError(error)) throw error;
      const message = error instanceof ToolError ? `is invalid: ${error.message}` : 'is not in a form that can be read';
      progress.issues.push({ path: [...progress.path], message });
      return json;
    }
  };
}
