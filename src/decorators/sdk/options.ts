import { ToolwrightError } from '../../core/errors.js';
import { nearest } from '../../core/nearest.js';
import type { ToolOptions } from '../../registry/tool-options.js';

/** The options of a method in `toolsFrom`. The keys of `inject` are paths, such as `'metadata.tenant'`. */
export interface SdkToolOptions extends Omit<ToolOptions, 'schema' | 'details'> {
  /** The only paths of the arguments that the model may give. */
  pickInput?: readonly string[];
  /** Paths of the arguments that the model may not give. */
  omitInput?: readonly string[];
  /** The only paths of the result that leave. */
  pick?: readonly string[];
}

const OPTIONS = Object.keys({
  name: 0,
  description: 0,
  examples: 0,
  strict: 0,
  outputSchema: 0,
  inject: 0,
  pickInput: 0,
  omitInput: 0,
  pick: 0,
  omit: 0,
  readOnly: 0,
  idempotent: 0,
  concurrent: 0,
  resumable: 0,
  external: 0,
  alwaysShown: 0,
  timeoutMs: 0,
  maxResultLength: 0,
  needsApproval: 0,
  enabled: 0,
  onError: 0,
} satisfies Record<keyof SdkToolOptions, 0>);

/** A misspelt option would lift an approval or a narrowing, and the compiler sees it only in a literal. */
export function checkOptions(options: SdkToolOptions, origin: string): void {
  const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key));
  if (unknown === undefined) return;
  const guess = nearest(unknown, OPTIONS);
  const remedy = guess ? `Did you mean "${guess}"?` : `The options are ${OPTIONS.join(', ')}.`;
  throw new ToolwrightError('invalid_option', `${origin}: there is no option "${unknown}". ${remedy}`);
}
