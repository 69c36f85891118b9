import { ToolwrightError } from '../core/errors.js';
import { andThen, isPromise, type Json, type JsonObject, type JsonSchema, type MaybePromise } from '../core/json.js';
import type { AnyContext, Checked, Tool, ToolPolicy } from '../core/tool.js';
import { contractOf, type Contract, type Schema } from '../schema/contract.js';
import { formatIssues } from '../schema/issues.js';
import { isStandardSchema } from '../schema/standard-schema.js';
import { JsonConverter, toJson } from './to-json.js';

export interface ToolOptions extends ToolPolicy {
  /** The method's or function's own name by default. */
  name?: string;
  /** Tells the model what the tool does and when to use it. */
  description?: string;
  /** For a method: text to follow the description, worked out from each instance as its tools are extracted. */
  details?: (toolset: never) => string;
  /** Replaces the signature as the source of the schema. The tool then receives `(args, ctx)`. */
  schema?: Schema;
  /** Every result is checked against it. */
  outputSchema?: Schema;
  /** Fills a parameter or field from the context, and removes it from what the model sees. */
  inject?: Record<string, (ctx: AnyContext) => unknown>;
  /** `false` opts out of a provider's strict mode. */
  strict?: boolean;
  /** Argument objects. They are validated, and shown to the model after the description. */
  examples?: readonly Record<string, unknown>[];
}

type Injected = Record<string, unknown> | undefined;

/** How a model's arguments become a function's parameters. */
export interface ToolInput {
  contract: Contract;
  /** The keys of `inject` that name fields of the argument object, rather than parameters. */
  injectedFields: readonly string[];
  toParameters: (value: unknown, ctx: AnyContext, injected: Injected) => unknown[];
}

export function explicitInput(schema: Schema, { inject = {} }: ToolOptions, origin: string): ToolInput {
  const injectedFields = Object.keys(inject);
  const contract = contractOf(schema, { place: origin, omit: injectedFields });
  if (contract.schema.type !== 'object') {
    const remedy = 'Providers need named arguments, so make it a property of an object schema.';
    throw new ToolwrightError('invalid_schema', `${origin}: the schema's type is not "object". ${remedy}`);
  }
  return { contract, injectedFields, toParameters: (value, ctx) => [value, ctx] };
}

async function resolveInjected(inject: NonNullable<ToolOptions['inject']>, ctx: AnyContext, origin: string) {
  const injected: Injected = {};
  for (const [name, provide] of Object.entries(inject)) {
    injected[name] = await provide(ctx);
    // Many query builders read an undefined tenant as "every tenant".
    if (injected[name] !== undefined) continue;
    const remedy = 'Pass { context } to the run or call, or return null to mean "none".';
    throw new ToolwrightError('inject_undefined', `${origin}: inject.${name} gave undefined. ${remedy}`);
  }
  return injected;
}

const pick = (values: Record<string, unknown>, keys: readonly string[]): Injected =>
  Object.fromEntries(keys.map((key) => [key, values[key]]));

function binder(
  { contract, injectedFields, toParameters }: ToolInput,
  { inject }: ToolOptions,
  origin: string,
): Tool['bind'] {
  const bind = (args: Json, ctx: AnyContext, injected?: Injected): ReturnType<Tool['bind']> =>
    andThen(contract.parse(args, injected && pick(injected, injectedFields)), (parsed) => {
      if (parsed.issues) return parsed;
      const { json, value } = parsed.value;
      return { value: { args: json as JsonObject, parameters: toParameters(value, ctx, injected) } };
    });
  return inject ? async (args, ctx) => bind(args, ctx, await resolveInjected(inject, ctx, origin)) : bind;
}

/**
 * Checks what the model would read: dates as text, and no excluded field for an open schema to copy. A value with
 * attachments, or one that the schema is to transform, is checked as it is.
 */
function standardCheck(validate: NonNullable<Contract['build']>): Tool['checkOutput'] {
  return (value) => {
    const converter = new JsonConverter(Infinity);
    const json = converter.convert(value);
    if (converter.attachments.length > 0) return validate(value);
    return andThen(validate(json), (checked) => (checked.issues ? validate(value) : checked));
  };
}

function outputCheck(source: Schema, place: string): Pick<Tool, 'outputSchema' | 'checkOutput'> {
  const { schema, build, validator } = contractOf(source, { place, side: 'output' });
  if (build && isStandardSchema(source)) return { outputSchema: schema, checkOutput: standardCheck(build) };
  const checkOutput = (value: unknown): MaybePromise<Checked<unknown>> => {
    const { value: json, issues } = validator.verify(toJson(value));
    if (issues.length > 0) return { issues };
    return build ? andThen(build(json), (built) => (built.issues ? built : { value })) : { value };
  };
  return { outputSchema: schema, checkOutput };
}

function describeExamples({ contract }: ToolInput, { examples = [], inject }: ToolOptions, origin: string): string {
  const lines = examples.map((example, index) => {
    const { value: json, issues } = contract.validator.verify(toJson(example));
    const built = issues.length > 0 || inject ? undefined : contract.build?.(json);
    // Asynchronous rules cannot be awaited here, and check the real calls anyway.
    if (isPromise(built)) built.then(undefined, () => undefined);
    else issues.push(...(built?.issues ?? []));
    if (issues.length === 0) return `\nExample: ${JSON.stringify(json)}`;
    throw new ToolwrightError(
      'invalid_example',
      `${origin}: examples[${index}] is invalid:\n${formatIssues(issues, 'example')}`,
    );
  });
  return lines.join('');
}

function checkLimits(options: ToolOptions, origin: string): void {
  for (const key of ['timeoutMs', 'maxResultLength'] as const) {
    const limit = options[key] ?? 1;
    if (limit > 0) continue;
    throw new ToolwrightError(
      'invalid_option',
      `${origin}: ${key} is ${limit}. Use a positive number, or Infinity for no limit.`,
    );
  }
}

interface Declaration {
  origin: string;
  options: ToolOptions & { name: string };
  input: ToolInput;
  /** The inferred output schema, which describes results but does not check them. */
  returns?: JsonSchema;
}

/** Everything of a tool but the code it runs, so that a class's instances can share it. */
export function defineTool({ origin, options, input, returns }: Declaration): Omit<Tool, 'execute'> {
  const { description, details, schema, outputSchema, inject, examples, ...settings } = options;
  if (!description?.trim()) {
    const remedy = 'Give it one: models choose tools by their descriptions.';
    throw new ToolwrightError('missing_description', `${origin} has no description. ${remedy}`);
  }
  checkLimits(options, origin);
  return {
    ...settings,
    origin,
    description: description + describeExamples(input, options, origin),
    inputSchema: input.contract.schema,
    bind: binder(input, options, origin),
    withDefaults: (args) => input.contract.validator.withDefaults(args) as JsonObject,
    ...(outputSchema ? outputCheck(outputSchema, `${origin}, outputSchema`) : returns && { outputSchema: returns }),
  };
}
