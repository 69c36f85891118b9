import type { Json, JsonObject } from '../core/json.js';
import type { Invocation } from '../core/tool.js';
import { formatPath } from '../schema/issues.js';
import { differences, valueAt } from './judged-arguments.js';

type Fields = Record<string | number, unknown>;

/**
 * An approver's edit as input. What was shown has been through the transforms once, so a field that is unchanged goes
 * back to what the model gave for it.
 */
export function asInput(edit: JsonObject, { args: shown, given = shown }: Invocation): JsonObject {
  const merge = (edited: unknown, was: unknown, input: unknown): unknown => {
    if (differences(edited, was).length === 0) return input;
    const areObjects = [edited, was, input].every((it) => typeof it === 'object' && it !== null);
    if (!areObjects || new Set([edited, was, input].map((it) => Array.isArray(it))).size > 1) return edited;
    const at = (key: string | number) => merge((edited as Fields)[key], (was as Fields)[key], (input as Fields)[key]);
    if (Array.isArray(edited)) return edited.map((item: Json, index) => at(index) ?? item);
    const keys = new Set([...Object.keys(edited as Fields), ...Object.keys(input as Fields)]);
    return Object.fromEntries([...keys].map((key) => [key, at(key)] as const).filter(([, it]) => it !== undefined));
  };
  return merge(edit, shown, given) as JsonObject;
}

/** Says where a transform would run the call with another value than the approver wrote. */
export function faultInEdit(edit: JsonObject, { args, given = args }: Invocation): string | undefined {
  const path = differences(edit, args).find((place) => {
    const [written, input, built] = [edit, given, args].map((it) => valueAt(it, place));
    return written !== undefined && input !== undefined && built !== undefined && differences(input, built).length > 0;
  });
  return (
    path && `${formatPath(path)} would run as ${JSON.stringify(valueAt(args, path))}, which is not what was written.`
  );
}
