import type { RunContext } from '../core/context.js';
import { ToolwrightError } from '../core/errors.js';
import type { MaybePromise } from '../core/json.js';
import type { Reader } from '../core/tool.js';
import type { ToolOptions } from '../registry/tool-options.js';

/** What a toolset's `instructions` know of the request that they are written for. */
export interface InstructionsContext<T = unknown> extends RunContext<T> {
  /** For each method whose tool is on offer, the name that the model sees. */
  readonly tools: Readonly<Partial<Record<string, string>>>;
  /** Tells whether the caller `isRestricted`, and is what `instructionsFor` takes for tools that this toolset calls. */
  readonly reader: Reader;
}

const PER_TOOL = ['name', 'description', 'schema', 'examples'] as const;

/* eslint-disable @typescript-eslint/no-explicit-any -- a decorator cannot infer these, and callers annotate them. */
/** Guidance for the model, a prefix, and the default options of a class's tools. */
export interface ToolsetOptions<T = any> extends Omit<ToolOptions, (typeof PER_TOOL)[number]> {
  /** How to use the tools. A function is asked before each request, and should keep to one text so that prompts cache. */
  instructions?: string | ((instance: T, ctx: InstructionsContext<any>) => MaybePromise<string>);
  /** Starts every tool's name, as `registry.prefix` does. */
  prefix?: string;
}

const TOOLSET = Symbol.for('toolwright.toolset');

export const ownToolset = (prototype: object): ToolsetOptions | undefined =>
  Reflect.getOwnMetadata(TOOLSET, prototype) as ToolsetOptions | undefined;

const misplaced = (problem: string) => new ToolwrightError('misplaced_decorator', `@toolset ${problem}`);

/**
 * Gives a class's tools their guidance and default options. Subclasses inherit and extend both. It works as a legacy
 * and as a standard decorator.
 *
 * @example
 * \@toolset({ instructions: 'Search before you refund.', prefix: 'orders', timeoutMs: 5000 })
 * class OrderTools {}
 */
export function toolset<T = any>(
  options: ToolsetOptions<T>,
): (Class: { name: string; prototype: T }, context?: ClassDecoratorContext) => void {
  if (typeof options !== 'object') throw misplaced("needs its options: write @toolset({ instructions: '…' }).");
  return (Class, context) => {
    if (typeof (Class as unknown) !== 'function' || (context && (context as DecoratorContext).kind !== 'class')) {
      throw misplaced('goes on a class. For a method, use @tool.');
    }
    const { name, prototype } = Class;
    if (ownToolset(prototype as object)) throw misplaced(`is on ${name} twice. Give all its options to one.`);
    const stray = PER_TOOL.find((key) => key in options);
    if (stray) {
      throw new ToolwrightError('invalid_option', `${name}: ${stray} belongs to one tool. Give it to that @tool.`);
    }
    Reflect.defineMetadata(TOOLSET, options, prototype as object);
  };
}
/* eslint-enable @typescript-eslint/no-explicit-any */
