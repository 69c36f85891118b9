import { ToolwrightError } from '../../core/errors.js';
import { andThen, isRecord, type Json, type JsonObject, type JsonSchema, type MaybePromise } from '../../core/json.js';
import { mapSubschemas, mapValues } from '../../core/map-subschemas.js';
import type { Checked } from '../../core/tool.js';
import type { ToolInput } from '../../registry/define-tool.js';
import { namesIn } from '../../schema/branches.js';
import { Contract, contractOfType } from '../../schema/contract.js';
import type { SdkMethod, SdkParameter, SdkSchema } from '../../schema/sdk-method.js';
import { distinct, unionOf } from '../../schema/subschemas.js';
import { Narrowing, type Paths } from './narrow.js';
import { filterIssues, pathIssues } from './overreach.js';

type Arguments = Record<string, unknown>;

/** One way to call a method: an overload, or one part of the union that it takes. */
interface Form {
  type: SdkSchema;
  toParameters: (args: Arguments) => unknown[];
}

/** A parameter that may be null is no more than optional. */
const branchesIn = (schema: SdkSchema): SdkSchema[] =>
  schema.anyOf?.filter(({ type }) => type !== 'null').flatMap(branchesIn) ?? [schema];
const dataIn = (overload: SdkParameter[]) => overload.filter(({ schema }) => !schema.withheld || schema.doubtful);
const withDates = (schema: SdkSchema): SdkSchema =>
  schema.instanceOf ? { ...schema, instanceOf: Date } : mapSubschemas(schema, withDates);

/** @param spread The parameter whose fields are the arguments, and its type. */
function formOf(overload: SdkParameter[], spread?: SdkParameter, object: SdkSchema = {}): Form {
  const named = overload.filter((it) => it !== spread && !namesIn(object).includes(it.name));
  const type: SdkSchema = {
    type: 'object',
    properties: { ...object.properties, ...Object.fromEntries(named.map(({ name, schema }) => [name, schema])) },
    required: [...(object.required ?? []), ...named.flatMap((it) => (it.optional || it.rest ? [] : it.name))],
  };
  const toParameters = (args: Arguments) => {
    const given = new Map(Object.entries(args));
    const fields = [...given].filter(([key]) => !named.some(({ name }) => name === key));
    const values = overload.flatMap((parameter): unknown[] => {
      if (parameter === spread) return [Object.fromEntries(fields)];
      const value = named.includes(parameter) ? given.get(parameter.name) : undefined;
      return parameter.rest ? ((value ?? []) as unknown[]) : [value];
    });
    // A client may tell its overloads apart by counting.
    return values.slice(0, values.findLastIndex((value) => value !== undefined) + 1);
  };
  return { type, toParameters };
}

/** As for `@tool`, the fields of a sole object are the arguments. */
function formsOf(overloads: SdkParameter[][]): Form[] {
  const isObject = ({ schema }: SdkParameter) => !schema.withheld && branchesIn(schema).every((it) => it.properties);
  const spreads = overloads.map(dataIn).every((data) => data.length <= 1 && data.every(isObject));
  return overloads.flatMap((overload) => {
    const [sole] = spreads ? dataIn(overload) : [];
    return sole ? branchesIn(sole.schema).map((object) => formOf(overload, sole, object)) : formOf(overload);
  });
}

/** Providers need one object, so it has the fields of every form. */
function merged(schemas: JsonSchema[]): JsonSchema {
  const names = distinct(schemas.flatMap(namesIn));
  const typeOf = (name: string) =>
    unionOf(distinct(schemas.flatMap<JsonSchema>(({ properties }) => properties?.[name] ?? [])));
  const required = names.filter((name) => schemas.every((schema) => schema.required?.includes(name)));
  const definitions = schemas.flatMap(({ $defs = {} }) => Object.entries($defs));
  return {
    type: 'object',
    properties: Object.fromEntries(names.map((name) => [name, typeOf(name)])),
    ...(required.length > 0 && { required }),
    additionalProperties: false,
    ...(definitions.length > 0 && { $defs: Object.fromEntries(definitions) }),
  };
}

function copy(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(copy);
  return isRecord(value) && !(value instanceof Date) ? mapValues(value, copy) : value;
}

/** How a model's arguments become those of the first overload that they fit. */
export function sdkInput(
  method: SdkMethod,
  paths: Paths,
  { name, origin, readOnly }: { name: string; origin: string; readOnly: boolean | undefined },
): ToolInput {
  const narrowing = new Narrowing(method.$defs, paths, origin);
  const all = formsOf(method.overloads);
  const types = narrowing.apply(all.map(({ type }) => type));
  const forms = all.flatMap((form, index) => {
    const type = types[index];
    return type ? [{ ...form, contract: contractOfType(withDates(type), { place: origin }) }] : [];
  });
  const chosen = new WeakMap<object, Form>();
  const urlIssues = (args: object, type: JsonSchema) => (method.sendsRequests ? pathIssues(args, type, readOnly) : []);

  function build(json: unknown): MaybePromise<Checked<unknown>> {
    const tried = forms.map((form) => ({ form, issues: form.contract.validator.verify(json as Json).issues }));
    const { form, issues } = tried.reduce((best, next) => (next.issues.length < best.issues.length ? next : best));
    const [args, { schema }] = [json as JsonObject, form.contract];
    const faults = issues.length > 0 ? issues : [...urlIssues(args, schema), ...filterIssues(name, args, schema)];
    if (faults.length > 0) return { issues: faults };
    return andThen(form.contract.build?.(json) ?? { value: json }, (built) => {
      if (!built.issues) chosen.set(built.value as object, form);
      return built;
    });
  }

  return {
    contract: new Contract(merged(forms.map(({ contract }) => contract.schema)), build),
    injectedFields: [],
    defaulted: [],
    toParameters(value, _ctx, injected = {}) {
      const form = chosen.get(value as object) as Form;
      const [issue] = urlIssues(injected, form.type);
      if (issue)
        throw new ToolwrightError('invalid_inject', `${origin}: inject.${issue.path.join()} ${issue.message}.`);
      // A client may change what it is given, and the arguments are on record.
      const args = narrowing.fill(copy(value), injected);
      return form.toParameters(args as Arguments);
    },
  };
}
