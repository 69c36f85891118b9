import { messageOf } from '../core/errors.js';
import type { JsonSchema, MaybePromise } from '../core/json.js';
import type { Checked, Issue } from '../core/tool.js';
import { valibotToJsonSchema } from './valibot.cjs';

interface StandardIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

type StandardResult<T> =
  { readonly value: T; readonly issues?: undefined } | { readonly issues: readonly StandardIssue[] };

type Converter = (options: {
  target: 'draft-2020-12';
  libraryOptions?: Record<string, unknown>;
}) => Record<string, unknown>;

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

/** zod leaves it to its caller to say what JSON a date is. */
function withZodDates(convert: Converter, side: 'input' | 'output'): JsonSchema {
  const unrepresentable = ({ zodSchema: { def } }: { zodSchema: { def: { type: string; coerce?: boolean } } }) => {
    if (def.type !== 'date') return 'throw';
    if (side === 'output' || def.coerce) return { type: 'string', format: 'date-time' };
    throw new Error('z.date() refuses the text that a model sends; use z.coerce.date()');
  };
  try {
    return convert({ target: 'draft-2020-12' });
  } catch (error) {
    // Only then, since a zod that predates this option takes it to allow anything.
    if (!messageOf(error).startsWith('Date ')) throw error;
    return convert({ target: 'draft-2020-12', libraryOptions: { unrepresentable } });
  }
}

export function jsonSchemaOf(schema: StandardSchema, side: 'input' | 'output'): JsonSchema {
  const { jsonSchema, vendor } = schema['~standard'];
  if (jsonSchema && vendor === 'zod') return withZodDates(jsonSchema[side], side);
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
