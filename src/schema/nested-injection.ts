import { ToolwrightError } from '../core/errors.js';
import type { JsonSchema } from '../core/json.js';

/** `inject` fills the root alone, so in a nested copy of a recursive type the field would be the model's to set. */
export function refuseNestedInjection({ $defs = {} }: JsonSchema, keys: readonly string[], place: string): void {
  const shows = (schema: JsonSchema, key: string): boolean =>
    Object.hasOwn(schema.properties ?? {}, key) ||
    [schema.anyOf, schema.oneOf, schema.allOf].some((branches) => branches?.some((branch) => shows(branch, key)));
  for (const [name, definition] of Object.entries($defs)) {
    const key = keys.find((candidate) => shows(definition, candidate));
    if (key === undefined) continue;
    throw new ToolwrightError(
      'invalid_inject',
      `${place}: inject fills "${key}" at the top, but the model could still set it in each nested ${name}. ` +
        'Leave the field out of the recursive type, and inject a parameter or read ctx.context instead.',
    );
  }
}
