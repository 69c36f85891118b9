import { removeSecrets } from '../../core/secrets.js';
import { ToolwrightError, type Json } from '../../index.js';

const MAX_DEPTH = 100;

/** Plain objects from any realm have a prototype with none of its own. */
const isPlain = (value: object): boolean =>
  Array.isArray(value) || Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) === null;

function faultIn(value: unknown, path: string, depth = 0): string | undefined {
  if (typeof value === 'string')
    return removeSecrets(value) === value ? undefined : `${path} holds a registered secret`;
  if (value === undefined || value === null || typeof value === 'boolean' || Number.isFinite(value)) return undefined;
  if (typeof value !== 'object' || !isPlain(value)) return `${path} is not plain JSON`;
  if (depth > MAX_DEPTH) return 'it refers to itself';
  for (const [key, field] of Object.entries(value)) {
    const fault = faultIn(field, `${path}.${key}`, depth + 1);
    if (fault) return fault;
  }
  return undefined;
}

/** The context goes into the history, and tools must get from there just what was given. */
export function storedContext(context: unknown): Json | undefined {
  const fault = faultIn(context, 'context');
  if (!fault) return context as Json | undefined;
  const remedy = "Pass ids, and turn them into keys and objects in the worker's runOptions.";
  throw new ToolwrightError('invalid_context', `A durable run's context is stored, and ${fault}. ${remedy}`);
}
