import type { Constructor, JsonSchema } from '../core/json.js';
import type { RouteMarks } from '../core/tool.js';

/**
 * A canonical JSON Schema in which any node may also say what to build from its JSON: `instanceOf: Date` on a
 * date-time string, or a class on an object. `{ instanceOf: SomeDto }` alone leaves the fields to its metadata.
 */
export interface TypeSchema extends JsonSchema {
  instanceOf?: Constructor;
  /** It is a `Partial`, `Pick` or the like of its class: `properties` and `required` alone say which fields it has. */
  partial?: boolean;
  /** The validation groups that apply to the classes in it. Without them, every rule applies. */
  groups?: string[];
  /**
   * On a class's field whose type JSON cannot express: why, and the remedy. It is an error only if the field would be
   * shown. The node also has `not: {}`, so it accepts nothing.
   */
  problem?: string;
  /** On a class's field: it is declared required, though the base class has it optional. */
  tightened?: true;
}

export interface ParameterSignature {
  name: string;
  /** A `ToolContext`: injected, and never shown to the model. */
  context?: true;
  /** It has `?`, a default or `undefined` in its type. */
  optional?: true;
  /** A rest parameter; `schema` describes the whole array. */
  rest?: true;
  /** Carries the parameter's description and default. Absent for the context, and when there is a `problem`. */
  schema?: TypeSchema;
  /** The places in it that have a default in the code, known or not. The empty path is the parameter itself. */
  defaulted?: (string | number)[][];
  /** Why JSON cannot express the type, and the remedy. An error unless `inject` fills the parameter. */
  problem?: string;
}

/** What is known of a method from its source. */
export interface MethodSignature {
  /** The JSDoc summary. */
  summary?: string;
  parameters: ParameterSignature[];
  /** The recursive types that the parameters refer to as `#/$defs/Name`. */
  $defs?: Record<string, TypeSchema>;
  /** The awaited return type as it is serialised, with its own `$defs`; absent when it cannot be said exactly. */
  returns?: JsonSchema;
  /** The fields that may leave, said loosely where they cannot be said exactly; absent when the type names none. */
  returnType?: JsonSchema;
  /** Why nothing says which fields may leave, and the remedy. An error unless an `outputSchema` stands in. */
  resultProblem?: { code: 'unknown_return_type' | 'stale_schemas'; message: string };
  /** It returns a stream or a file, which a route would send as bytes. */
  streams?: true;
  /** Only where another decorator could drop them. */
  marks?: RouteMarks;
}
