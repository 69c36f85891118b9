import { TOOL_CONTEXT } from '../core/context.js';
import { ToolwrightError } from '../core/errors.js';
import type { Constructor } from '../core/json.js';
import { isDto } from '../schema/compile-type.js';
import type { MethodSignature, ParameterSignature } from '../schema/signature.js';
import { ADD_SCHEMAS } from '../schema/stored-signature.js';
import type { ToolMethod } from './declarations.js';

const isContext = (type: unknown): boolean => typeof type === 'function' && TOOL_CONTEXT in Object(type.prototype);

/**
 * The signature as far as `emitDecoratorMetadata` tells it exactly: one DTO, a context, both or neither. It has no
 * names, and its `String` may stand for `'a' | 'b'`, so anything else is refused.
 */
export function emittedSignature({ method, declaredIn }: ToolMethod, origin: string): MethodSignature {
  const prototype = (declaredIn[0] as Constructor).prototype as Record<string, unknown>;
  const types = Reflect.getMetadata('design:paramtypes', prototype, method) as unknown[] | undefined;
  const implementation = prototype[method] as () => unknown;
  if (!types || implementation.length > types.length) {
    const remedy = `${ADD_SCHEMAS}. A method that takes one DTO only needs "experimentalDecorators" and "emitDecoratorMetadata" in tsconfig.json.`;
    throw new ToolwrightError(
      'unknown_parameter_type',
      `${origin}: its parameter types are not known at run time. ${remedy}`,
    );
  }
  const written = /^[^(]*\(([\w$,\s=.]*)/.exec(implementation.toString())?.[1]?.split(',') ?? [];
  const shown = types.filter((type) => !isContext(type));
  const parameters = types.map((type, index): ParameterSignature => {
    const name = /[\w$]+/.exec(written[index] ?? '')?.[0] ?? `parameter ${index + 1}`;
    if (isContext(type)) return { name, context: true };
    if (shown.length === 1 && isDto(type)) return { name, schema: { instanceOf: type } };
    const problem = `compiled code does not keep its exact type. ${ADD_SCHEMAS}. Or pass a schema.`;
    throw new ToolwrightError('unknown_parameter_type', `${origin}(${name}): ${problem}`);
  });
  return { parameters };
}
