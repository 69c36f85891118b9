import { ToolwrightError } from '../core/errors.js';
import { defineOutput } from '../registry/define-output.js';
import type { ToolOptions } from '../registry/tool-options.js';
import { faultInOmit } from '../schema/omit.js';
import type { MethodSignature } from '../schema/signature.js';
import { ownToolset } from './toolset.js';

/** A method's own `omit`, with those paths of its class's that its result may have. */
export function withSharedOmit(
  shared: readonly string[],
  options: ToolOptions,
  signature: MethodSignature | undefined,
  origin: string,
): string[] {
  const { returnType, outputSchema } = defineOutput({ outputSchema: options.outputSchema }, signature ?? {}, origin);
  const fitting = shared.filter((path) => !faultInOmit(path, returnType ?? outputSchema ?? {}));
  return [...new Set([...fitting, ...(options.omit ?? [])])];
}

/** A path that no result has is a slip, which would let the field that was meant leave. */
export function refuseUnomitted(prototype: object, omitted: readonly string[]): void {
  const path = ownToolset(prototype)?.omit?.find((it) => !omitted.includes(it));
  if (path === undefined) return;
  throw new ToolwrightError(
    'invalid_omit',
    `${prototype.constructor.name}: omit names "${path}", which none of its tools returns. Correct the path.`,
  );
}
