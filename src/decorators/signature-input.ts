import { ToolwrightError } from '../core/errors.js';
import { nearest } from '../core/nearest.js';
import type { Issue } from '../core/tool.js';
import type { ToolInput } from '../registry/define-tool.js';
import type { ToolOptions } from '../registry/tool-options.js';
import { distinct, inlineRef } from '../schema/subschemas.js';
import { contractOfType } from '../schema/contract.js';
import { defaultsIn, parameterListOf } from '../schema/parameter-list.js';
import type { MethodSignature, ParameterSignature, TypeSchema } from '../schema/signature.js';

function hasFixedProperties({ type, properties, additionalProperties, instanceOf }: TypeSchema): boolean {
  if (type === undefined) return instanceOf !== undefined;
  return type === 'object' && properties !== undefined && !additionalProperties;
}

function typeOf({ name, schema, problem }: ParameterSignature, origin: string): TypeSchema {
  if (schema) return schema;
  throw new ToolwrightError('unknown_parameter_type', `${origin}(${name}): ${problem ?? 'its type is not known.'}`);
}

/** The type of a sole parameter that is the argument object itself. */
function argumentObject(
  shown: ParameterSignature[],
  { $defs }: MethodSignature,
  origin: string,
): TypeSchema | undefined {
  const [sole] = shown;
  if (!sole || shown.length > 1 || sole.rest) return undefined;
  const { default: _, ...type } = inlineRef({ ...typeOf(sole, origin), ...($defs && { $defs }) });
  return hasFixedProperties(type) ? type : undefined;
}

function namedArguments(shown: ParameterSignature[], { $defs }: MethodSignature, origin: string): TypeSchema {
  const required = shown.filter(({ optional, rest }) => !optional && !rest).map(({ name }) => name);
  return {
    type: 'object',
    properties: Object.fromEntries(shown.map((parameter) => [parameter.name, typeOf(parameter, origin)])),
    ...(required.length > 0 && { required }),
    additionalProperties: false,
    ...($defs && { $defs }),
  };
}

function unknownInjection(name: string, known: string[], origin: string): ToolwrightError {
  const guess = nearest(name, known);
  const remedy = guess ? `Did you mean "${guess}"?` : 'Name a parameter, or a field of the sole object parameter.';
  return new ToolwrightError(
    'invalid_inject',
    `${origin}: inject names "${name}", which the method does not take. ${remedy}`,
  );
}

/** Goes by the running code too, since the signature may have been generated before a default was added. */
function withDefaultsOf(code: string, parameters: ParameterSignature[]): ParameterSignature[] {
  const running = parameterListOf(code)?.parameters ?? [];
  return parameters.map((parameter, index) => {
    const found = defaultsIn(running[index]).map((path) => [...path]);
    return found.length > 0
      ? { ...parameter, defaulted: distinct([...(parameter.defaulted ?? []), ...found]) }
      : parameter;
  });
}

/** An approver must see every value, so the model is told at once to give those that only the method could work out. */
function requiring(paths: Issue['path'][], type: TypeSchema): TypeSchema {
  const isUnknown = (key: string) => type.properties?.[key] && type.properties[key].default === undefined;
  const names = paths.flatMap(([key, ...rest]) => (rest.length === 0 && isUnknown(String(key)) ? [String(key)] : []));
  return names.length > 0 ? { ...type, required: distinct([...(type.required ?? []), ...names]) } : type;
}

/** @param code The text of the method. */
export function inputOfSignature(
  signature: MethodSignature,
  options: ToolOptions,
  origin: string,
  code = '',
): ToolInput {
  const { inject = {}, needsApproval, external } = options;
  const parameters = withDefaultsOf(code, signature.parameters);
  const names = parameters.map(({ name }) => name);
  const shown = parameters.filter(({ name, context }) => !context && !Object.hasOwn(inject, name));
  const object = argumentObject(shown, signature, origin);

  const fields = object ? object.properties && Object.keys(object.properties) : [];
  // A field that shares an injected parameter's name is injected too, or the model would be asked for it after all.
  const injectedFields = Object.keys(inject).filter((name) => !names.includes(name) || fields?.includes(name));
  const stray = fields && injectedFields.find((name) => !fields.includes(name));
  if (stray) throw unknownInjection(stray, [...names, ...fields], origin);

  const place = object ? `${origin}(${shown[0]?.name ?? ''})` : origin;
  const defaulted = shown
    .flatMap(({ name, defaulted = [] }) => defaulted.map((path) => (object ? path : [name, ...path])))
    .filter((path) => path.length > 0);
  const type = object ?? namedArguments(shown, signature, origin);
  const mayWait = !!needsApproval || !!external;
  const contract = contractOfType(mayWait ? requiring(defaulted, type) : type, { place, omit: injectedFields });

  return {
    contract,
    injectedFields,
    defaulted,
    toParameters(args, ctx, injected) {
      const values: unknown[] = [];
      for (const { name, context, rest } of parameters) {
        const source = injected && Object.hasOwn(injected, name) ? injected : (args as Record<string, unknown>);
        const value = Object.hasOwn(source, name) ? source[name] : undefined;
        if (context) values.push(ctx);
        else if (rest) for (const item of (value ?? []) as unknown[]) values.push(item);
        else values.push(object && source === args ? args : value);
      }
      return values;
    },
  };
}
