import { ToolwrightError } from '../core/errors.js';
import { andThen, type Json, type JsonSchema } from '../core/json.js';
import type { Issue, Tool } from '../core/tool.js';
import { Contract, contractOf, type Schema } from '../schema/contract.js';
import { faultInOmit, withoutPaths } from '../schema/omit.js';
import { OPEN, SchemaShape, shapeOf, type Shape } from '../schema/shape.js';
import type { MethodSignature } from '../schema/signature.js';
import { isStandardSchema, jsonSchemaOf, type StandardSchema } from '../schema/standard-schema.js';
import { confine } from './confine.js';
import { isReference } from './graph-writer.js';
import { writeJson } from './to-json.js';
import type { ToolOptions } from './tool-options.js';

type Output = { -readonly [Key in 'outputSchema' | 'returnType' | 'checkOutput']?: Tool[Key] };
type OutputCheck = NonNullable<Tool['checkOutput']>;

/** An object that is written elsewhere in the result has been checked there. */
function besideReferences(issues: Issue[], json: Json): Issue[] {
  const step = (value: unknown, key: string | number) =>
    isReference(value) ? value : (value as Record<string, unknown> | null | undefined)?.[key];
  return issues.filter(({ path }) => !isReference(path.reduce(step, json)));
}

function jsonCheck({ schema, validator, build }: Contract): OutputCheck {
  return (value) => {
    const shown = confine(value, shapeOf(schema));
    const json = writeJson(shown, OPEN).json ?? null;
    const conclude = (found: Issue[] = []) => {
      const issues = besideReferences(found, json);
      return issues.length > 0 ? { issues } : { value: shown };
    };
    const { issues } = validator.verify(json);
    return issues.length === 0 && build ? andThen(build(json), (built) => conclude(built.issues)) : conclude(issues);
  };
}

/** The fields that a Standard Schema reads, which a transform can make differ from those that it gives. */
function shapeRead(source: StandardSchema, otherwise: JsonSchema): Shape {
  try {
    return shapeOf(jsonSchemaOf(source, 'input'));
  } catch {
    return shapeOf(otherwise);
  }
}

/**
 * Checks what the model would read: dates as text, and no excluded field for an open schema to copy. A value with
 * attachments, or one that the schema is to transform, is checked as it is.
 */
function standardCheck(source: StandardSchema, schema: JsonSchema, build: NonNullable<Contract['build']>): OutputCheck {
  const read = shapeRead(source, schema);
  const validate: OutputCheck = (value) =>
    andThen(build(value), (checked) => (checked.issues ? checked : { value: confine(checked.value, shapeOf(schema)) }));
  return (value) => {
    const { json = null, writer } = writeJson(value, read);
    if (writer.attachments.length > 0) return validate(confine(value, read));
    return andThen(validate(json), (checked) => {
      if (!checked.issues) return checked;
      return besideReferences(checked.issues, json).length > 0 ? validate(value) : { value: json };
    });
  };
}

function explicitOutput(source: Schema, inferred: JsonSchema | undefined, place: string): Output {
  const contract = contractOf(source, { place, side: 'output' });
  const { schema, build } = contract;
  const checkOutput = build && isStandardSchema(source) ? standardCheck(source, schema, build) : jsonCheck(contract);
  // A schema that names no fields leaves that to the return type.
  const shape = shapeOf(schema);
  const namesFields = [shape, shape.item(0)].some((it) => it instanceof SchemaShape && it.names.size > 0);
  return { outputSchema: schema, checkOutput, ...(inferred && !namesFields && { returnType: inferred }) };
}

/** What a tool says of its results, and holds them to. */
export function defineOutput(
  { outputSchema, omit, external }: ToolOptions,
  { returns, returnType = returns, resultProblem }: Pick<MethodSignature, 'returns' | 'returnType' | 'resultProblem'>,
  origin: string,
): Output {
  if (resultProblem && !outputSchema)
    throw new ToolwrightError(resultProblem.code, `${origin}: ${resultProblem.message}`);
  const output: Output = outputSchema
    ? explicitOutput(outputSchema, returnType, `${origin}, outputSchema`)
    : { ...(returns && { outputSchema: returns }), ...(returnType && { returnType }) };
  const type = output.returnType ?? output.outputSchema;
  // A result from outside is JSON that no compiler has seen.
  if (external && type) output.checkOutput ??= jsonCheck(new Contract(returns ?? type));

  for (const path of omit ?? []) {
    const fault = faultInOmit(path, type ?? {});
    if (fault) throw new ToolwrightError('invalid_omit', `${origin}: ${fault}`);
  }
  if (!omit || !type || !output.outputSchema) return output;
  // The whole type says where an omitted field recurs.
  return { ...output, returnType: type, outputSchema: withoutPaths(output.outputSchema, omit) };
}
