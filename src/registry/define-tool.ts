import { ToolwrightError } from '../core/errors.js';
import { isPromise } from '../core/json.js';
import type { Tool } from '../core/tool.js';
import { contractOf, type Schema } from '../schema/contract.js';
import { formatIssues } from '../schema/issues.js';
import { defaultsIn, parameterListOf } from '../schema/parameter-list.js';
import { shapeOf } from '../schema/shape.js';
import type { MethodSignature } from '../schema/signature.js';
import { faultInPredicate } from '../schema/unknown-read.js';
import { binder, type ToolInput } from './binder.js';
import { defineOutput } from './define-output.js';
import { toJson } from './to-json.js';
import type { ToolOptions } from './tool-options.js';

export type { ToolInput } from './binder.js';

/** @param code The text of the function, which may have defaults of its own where it destructures the arguments. */
export function explicitInput(schema: Schema, { inject = {} }: ToolOptions, origin: string, code = ''): ToolInput {
  const injectedFields = Object.keys(inject);
  const contract = contractOf(schema, { place: origin, omit: injectedFields });
  if (contract.schema.type !== 'object') {
    const remedy = 'Providers need named arguments, so make it a property of an object schema.';
    throw new ToolwrightError('invalid_schema', `${origin}: the schema's type is not "object". ${remedy}`);
  }
  const defaulted = defaultsIn(parameterListOf(code)?.parameters[0]).filter((path) => path.length > 0);
  return { contract, injectedFields, defaulted, toParameters: (value, ctx) => [value, ctx] };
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

function checkApproval(
  { needsApproval, external, inject = {} }: ToolOptions,
  { contract }: ToolInput,
  origin: string,
): void {
  if (external && needsApproval) {
    const remedy = 'It never runs here, and whoever gives its result can refuse. Remove needsApproval.';
    throw new ToolwrightError('invalid_option', `${origin}: an external tool cannot need approval. ${remedy}`);
  }
  const built = typeof needsApproval === 'function' ? contract.describeBuilt() : undefined;
  const fault = built && faultInPredicate(String(needsApproval), shapeOf(built), Object.keys(inject));
  if (fault) throw new ToolwrightError('unknown_argument', `${origin}: ${fault}`);
}

interface Declaration {
  origin: string;
  options: ToolOptions & { name: string };
  input: ToolInput;
  /** What the source says of the result. */
  signature?: Pick<MethodSignature, 'returns' | 'returnType' | 'resultProblem'>;
}

/** Everything of a tool but the code it runs, so that a class's instances can share it. */
export function defineTool({ origin, options, input, signature = {} }: Declaration): Omit<Tool, 'execute'> {
  const { description, details, schema, outputSchema, inject, examples, ...settings } = options;
  if (!description?.trim()) {
    const remedy = 'Give it one: models choose tools by their descriptions.';
    throw new ToolwrightError('missing_description', `${origin} has no description. ${remedy}`);
  }
  checkLimits(options, origin);
  checkApproval(options, input, origin);
  return {
    ...settings,
    origin,
    description: description + describeExamples(input, options, origin),
    inputSchema: input.contract.schema,
    bind: binder(input, options, origin),
    ...defineOutput(options, signature, origin),
  };
}
