import type { JsonSchema, MaybePromise } from '../core/json.js';
import type { Checked, Issue } from '../core/tool.js';
import { valibotToJsonSchema } from './valibot.cjs';

interface StandardIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

type StandardResult<T> =
  { readonly value: T; readonly issues?: undefined } | { readonly issues: readonly StandardIssue[] };

type Converter = (options: { target: 'draft-2020-12' }) => Record<string, unknown>;

/** A zod, valibot or arktype schema, or any other that follows https://standardschema.dev. */
export interface StandardSchema<T = unknown> {
  readonly '~standard': {
    readonly vendor: string;
    readonly validate: (value: unknown) => MaybePromise<StandardResult<T>>;
    readonly types?: { readonly output: T } | undefined;
    readonly jsonSchema?: { readonly input: Converter; readonly output: Converter };
  };
}

export function isStandardSchema(value: object): value is StandardSchema {
  return '~standard' in value;
}

export function jsonSchemaOf(schema: StandardSchema, side: 'input' | 'output'): JsonSchema {
  const { jsonSchema, vendor } = schema['~standard'];
  if (jsonSchema) return jsonSchema[side]({ target: 'draft-2020-12' });
  if (vendor === 'valibot') return valibotToJsonSchema(schema, side);
  const remedy = vendor === 'zod' ? "import { z } from 'zod' 4.2 or later" : 'upgrade the library';
  throw new Error(`this ${vendor} schema cannot describe itself as JSON Schema; ${remedy}, or pass a JSON Schema`);
}

function toIssue({ path = [], message }: StandardIssue): Issue {
  const keys = Array.from(path, (step) => (typeof step === 'object' ? step.key : step));
  return { path: keys.map((key) => (typeof key === 'number' ? key : String(key))), message };
}

export function toChecked(result: StandardResult<unknown>): Checked<unknown> {
  return result.issues ? { issues: Array.from(result.issues, toIssue) } : { value: result.value };
}
