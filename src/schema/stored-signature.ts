import { type Step, mapSubschemas, mapValues } from '../core/map-subschemas.js';
import type { MethodSignature, ParameterSignature, TypeSchema } from './signature.js';
import type { SourceNotes } from './source-notes.js';

/** The key of the {@link StoredToolset} that `registerSchemas()` leaves on a constructor. */
export const SCHEMAS_KEY = 'toolwright.schemas';
export const SCHEMAS_VERSION = 1;
export const CANARY = 'keepsItsName';
/** The remedy for compiled code that has no schemas. */
export const ADD_SCHEMAS =
  'Add `toolwright/plugin` to the build (`npx toolwright init` does), or with plain tsc run `npx toolwright generate` and call its registerSchemas() at start-up';

export interface StoredToolset {
  version: number;
  /** The class's name in its source, which a minifier may have changed since. */
  name: string;
  methods: Record<string, StoredSignature>;
  /** From a generated module, which may be older than the code that is built with it. */
  checks?: StaleChecks;
}

export interface StaleChecks {
  /** A function whose parameter is named {@link CANARY}, unless the build renames parameters. */
  canary: unknown;
  notes?: SourceNotes;
}

export interface StoredSignature extends MethodSignature {
  /** The parameters' names in the source, to notice a change by. A destructured one is `''`. */
  written: string[];
  /** By parameter, the last name in a default such as `Order.Newest`, to notice a change by. */
  members?: Record<string, string>;
  /** Some of its types depend on a type parameter, so a subclass knows more. Those of parameters are {@link OpenSchema}s. */
  generic?: true;
  /** A type in its result that depends on a type parameter, whose constraint does not say what leaves. */
  openResult?: string;
  /** Its result depends on its class's type parameters, so each subclass is given a signature of its own. */
  subclassResult?: true;
  /** Read from a package's declaration files, which lack what that package's own signature has to add. */
  completes?: 'inherited' | 'override';
}

/** Stands for a type that depends on a type parameter, and holds only what the comments beside it say. */
export interface OpenSchema extends TypeSchema {
  $generic?: string;
}

/** Stands for a constructor in the generator's output: `Date`, or an index into a list of classes. */
export interface ClassMarker {
  $class: number | 'Date';
}

/** Gives an override the descriptions and limits that it does not restate. Its defaults are its own. */
export function inheritComments(own: StoredSignature, parent: MethodSignature): StoredSignature {
  const parameters = own.parameters.map((parameter): ParameterSignature => {
    const inherited = parent.parameters.find(({ name }) => name === parameter.name)?.schema;
    return parameter.schema && inherited
      ? { ...parameter, schema: withComments(parameter.schema, inherited) }
      : parameter;
  });
  return { ...own, summary: own.summary ?? parent.summary, parameters };
}

const LIMITS = /^((exclusive)?m(in|ax)[a-z]*|multipleOf|pattern|format|uniqueItems)$/i;

function withComments(own: TypeSchema, parent: OpenSchema): TypeSchema {
  const types = (schema: TypeSchema) => String(schema.type).replace('integer', 'number');
  // A tuple's length and a date's format come from the parent's type, not from its comments.
  const fromType = parent.prefixItems ?? parent.instanceOf;
  const alike = parent.$generic !== undefined || (types(own) === types(parent) && !fromType);
  const merged = alike ? mapSubschemas(own, (child, step) => withComments(child, childAt(parent, step) ?? {})) : own;
  const kept = Object.entries(parent).filter(([key]) => key === 'description' || (alike && LIMITS.test(key)));
  const integer = alike && String(parent.type).includes('integer');
  return {
    ...merged,
    ...Object.fromEntries(kept.filter(([key]) => !(key in own))),
    ...(integer && { type: parent.type }),
  };
}

/** Fills the open types of a generic base's signature from a subclass's, and keeps all else that the base knows. */
export function instantiate(base: StoredSignature, own: StoredSignature): StoredSignature {
  const fill = (open: OpenSchema, closed: TypeSchema | undefined): TypeSchema => {
    if (!closed) return open;
    const { $generic, ...comments } = open;
    if ($generic !== undefined) return { ...closed, ...comments };
    // A union's branches move once their types are known, so they cannot be paired up.
    if (open.anyOf && JSON.stringify(open).includes('"$generic"')) {
      const { anyOf, ...beside } = open;
      return { ...closed, ...beside };
    }
    const filled = mapSubschemas(open, (child, step) => fill(child, childAt(closed, step)));
    return open.$ref && closed.$ref ? { ...filled, $ref: closed.$ref } : filled;
  };
  const parameters = base.parameters.map((parameter, index): ParameterSignature => {
    const closed = own.parameters[index];
    if (!parameter.schema || !closed) return parameter;
    if (closed.schema) return { ...parameter, schema: fill(parameter.schema, closed.schema) };
    return JSON.stringify(parameter.schema).includes('"$generic"') ? closed : parameter;
  });
  const $defs = own.$defs && mapValues(own.$defs, (closed, name) => fill(base.$defs?.[name] ?? closed, closed));
  const { summary, written, returns = own.returns } = base;
  const returnType = base.generic ? own.returnType : (base.returnType ?? own.returnType);
  return {
    ...own,
    summary,
    written,
    returns,
    returnType,
    parameters,
    $defs: (base.$defs ?? $defs) && { ...base.$defs, ...$defs },
  };
}

function childAt(schema: TypeSchema, [keyword, key]: Step): TypeSchema | undefined {
  const value = schema[keyword] as Record<string | number, unknown> | undefined;
  const child = key === undefined ? value : value?.[key];
  return typeof child === 'object' ? (child as TypeSchema) : undefined;
}
