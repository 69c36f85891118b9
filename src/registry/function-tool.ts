import { ToolwrightError } from '../core/errors.js';
import type { AnyArguments, AnyContext, Tool } from '../core/tool.js';
import type { Infer, Schema } from '../schema/contract.js';
import { executing } from './confine.js';
import { defineTool, explicitInput, type ToolInput } from './define-tool.js';
import type { ToolOptions } from './tool-options.js';

/** The options of `createFunctionTool`. */
export interface FunctionToolOptions extends Omit<ToolOptions, 'details'> {
  description: string;
}

const ONE_STRING = { type: 'object', properties: { input: { type: 'string' } }, required: ['input'] };

function stringInput(parameterCount: number, options: ToolOptions, origin: string): ToolInput {
  if (parameterCount > 1) {
    const remedy = 'Pass a schema and take (args, ctx), or make it a @tool method, whose signature is read for you.';
    throw new ToolwrightError(
      'unknown_parameter_type',
      `${origin}: a function with no schema must take one string. ${remedy}`,
    );
  }
  return { ...explicitInput(ONE_STRING, options, origin), toParameters: (args) => [(args as { input: string }).input] };
}

/**
 * Makes a tool of a loose function. With a `schema` it receives `(args, ctx)`; without one it must take one string,
 * which the model sees as `{ input: string }`.
 *
 * @example
 * const shout = createFunctionTool((text: string) => text.toUpperCase(), { name: 'shout', description: 'Shout.' });
 */
export function createFunctionTool<S extends Schema>(
  fn: (args: Infer<S, AnyArguments>, ctx: AnyContext) => unknown,
  options: FunctionToolOptions & { schema: S },
): Tool;
export function createFunctionTool(
  fn: (input: string) => unknown,
  options: FunctionToolOptions & { schema?: undefined },
): Tool;
export function createFunctionTool(fn: (...parameters: never[]) => unknown, options: FunctionToolOptions): Tool {
  const { name = fn.name, schema } = options;
  const origin = `createFunctionTool(${name})`;
  const input = schema ? explicitInput(schema, options, origin, String(fn)) : stringInput(fn.length, options, origin);
  return {
    ...defineTool({ origin, options: { ...options, name }, input }),
    execute: executing((parameters) => fn(...(parameters as never[]))),
  };
}
