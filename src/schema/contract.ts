import { ToolwrightError, messageOf } from '../core/errors.js';
import { andThen, isRecord, type Constructor, type Json, type JsonSchema, type MaybePromise } from '../core/json.js';
import type { Checked, Issue } from '../core/tool.js';
import { toCanonical } from './canonical.js';
import { compileType } from './compile-type.js';
import { defaultsFiller, type Fill } from './fill-defaults.js';
import { memoise } from './memoise.js';
import { refuseNestedInjection } from './nested-injection.js';
import type { TypeSchema } from './signature.js';
import { checkerOf } from './standard-check.js';
import { isStandardSchema, jsonSchemaOf, type StandardSchema } from './standard-schema.js';
import { inlineRef } from './subschemas.js';
import { createValidator, type Validator } from './validation/validator.js';

/** A Standard Schema, a class-validator DTO class or a JSON Schema. */
export type Schema<T = unknown> = StandardSchema<T> | Constructor<T> | Readonly<Record<string, unknown>>;

/** The value that a {@link Schema} produces. A JSON Schema does not say, so it gives `Otherwise`. */
export type Infer<S, Otherwise = unknown> =
  S extends StandardSchema<infer T> ? T : S extends Constructor<infer T> ? T : Otherwise;

type Build = (json: unknown) => MaybePromise<Checked<unknown>>;

export interface Parsed {
  /** The normalised JSON. */
  json: Json;
  /** What was built from it. */
  value: unknown;
}

/** What a model is shown together with the check of what it sends, made from one declaration. */
export class Contract {
  readonly validator: Validator;

  constructor(
    readonly schema: JsonSchema,
    readonly build?: Build,
    private readonly source: { fill?: Fill | undefined; standard?: StandardSchema | undefined; isSound?: boolean } = {},
  ) {
    this.validator = createValidator(schema, source.isSound);
  }

  /** What is built may have other fields than the schema shows. */
  get mayReshape(): boolean {
    return this.source.standard !== undefined;
  }

  /** The schema of what is built; nothing where a transform hides it. */
  describeBuilt(): JsonSchema | undefined {
    try {
      return this.source.standard ? jsonSchemaOf(this.source.standard, 'output') : this.schema;
    } catch {
      return undefined;
    }
  }

  /**
   * @param injected Fields that the application adds, which are no part of the schema.
   * @param fills Whether what is left out gets the default that the schema shows.
   */
  parse(input: Json, injected?: Record<string, unknown>, fills = false): MaybePromise<Checked<Parsed>> {
    const { value: given, issues } = this.validator.normalise(input);
    const { fill } = this.source;
    const json = fills && fill && isRecord(given) ? fill(given) : given;
    const whole = injected && isRecord(json) ? { ...json, ...injected } : json;
    if (issues.length > 0)
      return this.build && isRecord(json) ? withFurtherIssues(issues, this.build, whole) : { issues };
    if (!this.build) return { value: { json, value: whole } };
    return andThen(this.build(whole), (built) => (built.issues ? built : { value: { json, value: built.value } }));
  }
}

/** Adds the faults that only `build` can see, so that the model can mend everything in one turn. */
async function withFurtherIssues(issues: Issue[], build: Build, value: unknown): Promise<Checked<never>> {
  const overlap = (a: Issue, b: Issue) => a.path.every((key, index) => index >= b.path.length || key === b.path[index]);
  try {
    const further = (await build(value)).issues ?? [];
    const unseen = further.filter((next) => !issues.some((issue) => overlap(issue, next)));
    return { issues: [...issues, ...unseen] };
  } catch {
    // A transform may rightly assume valid input.
    return { issues };
  }
}

interface ContractOptions {
  /** Names the declaration in errors. */
  place: string;
  /** Root fields that are injected. */
  omit?: readonly string[];
  side?: 'input' | 'output';
}

function naming(place: string, create: () => Contract): Contract {
  try {
    return create();
  } catch (cause) {
    if (cause instanceof ToolwrightError) throw cause;
    throw new ToolwrightError('invalid_schema', `${place}: the schema cannot be used: ${messageOf(cause)}.`, { cause });
  }
}

function withoutFields(schema: JsonSchema, omit: readonly string[]): JsonSchema {
  if (omit.length === 0) return schema;
  const properties = Object.entries(schema.properties ?? {}).filter(([key]) => !omit.includes(key));
  const required = schema.required?.filter((key) => !omit.includes(key)) ?? [];
  return { ...schema, properties: Object.fromEntries(properties), required };
}

export function contractOfType(type: TypeSchema, { place, omit = [] }: ContractOptions): Contract {
  return naming(place, () => {
    const { schema, build } = compileType(type, { place, omit });
    // The generator has checked every keyword, but a class's decorators may hold anything.
    return new Contract(inlineRef(schema), build, { fill: defaultsFiller(withoutFields(type, omit)), isSound: !build });
  });
}

/** Schemas are often shared, or used again for tools made per request. */
const contractsOf = memoise<Schema, Map<string, Contract>>(() => new Map());

function createContract(source: Schema, options: ContractOptions): Contract {
  const { place, omit = [], side = 'input' } = options;
  if (typeof source === 'function' && !isStandardSchema(source)) return contractOfType({ instanceOf: source }, options);
  return naming(place, () => {
    const standard = isStandardSchema(source) ? source : undefined;
    const schema = toCanonical(standard ? jsonSchemaOf(standard, side) : (source as JsonSchema), side);
    const build = standard && checkerOf(standard);
    const unknown = omit.find((field) => !schema.properties?.[field]);
    if (unknown)
      throw new ToolwrightError('invalid_inject', `${place}: inject names "${unknown}", which the schema lacks.`);
    refuseNestedInjection(schema, omit, place);
    const shown = withoutFields(schema, omit);
    // A Standard Schema applies its own defaults. Where a server says `null` for "not given", sending it could clear a field.
    const fill = standard ? undefined : defaultsFiller(shown, (value) => value !== null);
    return new Contract(shown, build, { fill, standard });
  });
}

export function contractOf(source: Schema, options: ContractOptions): Contract {
  const contracts = contractsOf(source);
  const key = `${options.side ?? 'input'} ${options.omit?.join() ?? ''}`;
  const contract = contracts.get(key) ?? createContract(source, options);
  contracts.set(key, contract);
  return contract;
}
