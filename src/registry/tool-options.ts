import type { AnyContext, ToolPolicy } from '../core/tool.js';
import type { Schema } from '../schema/contract.js';

/** The options of `@tool`. */
export interface ToolOptions extends ToolPolicy {
  /** The method's or function's own name by default. */
  name?: string;
  /** Tells the model what the tool does and when to use it. */
  description?: string;
  /** For a method: text to follow the description, worked out from each instance as its tools are extracted. */
  details?: (toolset: never) => string;
  /** Replaces the signature as the source of the schema. The tool then receives `(args, ctx)`. */
  schema?: Schema;
  /** Replaces the return type. Every result is checked against it, and loses the fields that it does not name. */
  outputSchema?: Schema;
  /** Fills a parameter or field from the context, and removes it from what the model sees. */
  inject?: Record<string, (ctx: AnyContext) => unknown>;
  /** `false` opts out of a provider's strict mode. */
  strict?: boolean;
  /** Argument objects. They are validated, and shown to the model after the description. */
  examples?: readonly Record<string, unknown>[];
}
