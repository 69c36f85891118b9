import { ToolError, messageOf } from '../../core/errors.js';
import type { Make } from './construct.js';
import type { Field } from './fields.js';

type Transform = NonNullable<Field['transform']>;

/** `value === 'true'` is how query strings are read, and would turn a real `true` into `false`. */
function transformBoolean(transform: Transform, value: boolean, source: Record<string, unknown>, key: string): unknown {
  const result = transform(value, source);
  if (result === value) return result;
  const reads = (flag: boolean) => {
    try {
      return transform(String(flag), { ...source, [key]: String(flag) }) === flag;
    } catch {
      return false;
    }
  };
  return reads(true) && reads(false) ? value : result;
}

/**
 * Runs a field's `@Transform` on what class-transformer would give it: the made value if the field has `@Type`, and
 * otherwise the JSON, of which whatever is left is made afterwards.
 */
export function withTransform(
  field: Field,
  make: Make | undefined,
): ((source: Record<string, unknown>) => Make) | undefined {
  const { transform, type, name } = field;
  if (!transform) return undefined;
  return (source) => (json, progress) => {
    const input = make && type ? make(json, progress) : json;
    let output: unknown;
    try {
      output = typeof input === 'boolean' ? transformBoolean(transform, input, source, name) : transform(input, source);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      progress.issues.push({ path: [...progress.path], message: `is invalid: ${messageOf(error)}` });
    }
    return make && !type ? make(output, progress) : output;
  };
}
