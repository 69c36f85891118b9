import { andThen, type MaybePromise } from '../core/json.js';
import type { Checked } from '../core/tool.js';
import { toChecked, type StandardSchema } from './standard-schema.js';

/** What zod documents for the authors of libraries. */
interface ZodSchema {
  _zod: { def: { type?: string; check?: string; transform?: unknown }; innerType?: unknown };
  safeParseAsync(value: unknown): Promise<{ data?: unknown; error?: { issues: { message: string }[] } }>;
}

function runsOwnCode(part: unknown, seen: Set<unknown>): boolean {
  if (typeof part !== 'object' || part === null || seen.has(part)) return false;
  seen.add(part);
  if (!('_zod' in part)) return Object.values(part).some((child) => runsOwnCode(child, seen));
  const { def, innerType } = (part as ZodSchema)._zod;
  return !!def.transform || def.check === 'custom' || runsOwnCode([def, innerType], seen);
}

/**
 * zod's standard entry first tries without waiting, and drops any promise that it meets. A transform or refinement
 * that waits would run twice, and its rejection would end the process.
 */
export function checkerOf(schema: StandardSchema): (json: unknown) => MaybePromise<Checked<unknown>> {
  if (!('safeParseAsync' in schema && runsOwnCode(schema, new Set()))) {
    return (json) => andThen(schema['~standard'].validate(json), toChecked);
  }
  return async (json) => {
    const { data, error } = await (schema as unknown as ZodSchema).safeParseAsync(json);
    return toChecked(error ? { issues: error.issues } : { value: data });
  };
}
