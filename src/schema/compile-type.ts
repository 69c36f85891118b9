import { type JsonSchema, type MaybePromise, andThen, isRecord } from '../core/json.js';
import { mapSubschemas, mapValues } from '../core/map-subschemas.js';
import type { Checked, Issue } from '../core/tool.js';
import type { ResolvedClass } from './dto/class-schema.js';
import { compileMaker } from './dto/construct.js';
import type { Progress } from './dto/make.js';
import { resolveClasses } from './dto/resolve.js';
import { validateInstances } from './dto/validate.js';
import { refuseNestedInjection } from './nested-injection.js';
import type { TypeSchema } from './signature.js';
import { createMatcher } from './validation/validator.js';

export { isDto } from './dto/fields.js';

export interface CompiledType {
  /** What is advertised and enforced. */
  schema: JsonSchema;
  /** Turns valid JSON into instances and dates, and runs their validators. Absent when the JSON is the value. */
  build?: (json: unknown) => MaybePromise<Checked<unknown>>;
}

export interface CompileOptions {
  /** For errors, such as `Orders.refund(dto)`. */
  place: string;
  /** Root fields that the application fills: they leave the schema, and `build` takes them as they are. */
  omit?: readonly string[];
}

function toJsonSchema(node: ResolvedClass, onEach?: (node: ResolvedClass) => void): JsonSchema {
  onEach?.(node);
  const { instanceOf: _instanceOf, fields: _fields, exact: _exact, tightened: _tightened, ...schema } = node;
  return mapSubschemas(schema, (child) => toJsonSchema(child, onEach));
}

function copy(json: unknown, kept: readonly string[] = []): unknown {
  if (Array.isArray(json)) return json.map((item) => copy(item));
  return isRecord(json) ? mapValues(json, (value, key) => (kept.includes(key) ? value : copy(value))) : json;
}

/** What validators say of a value that could not be made is only noise. */
function merge(unmade: Issue[], broken: Issue[]): Issue[] {
  const places = new Set(unmade.map(({ path }) => JSON.stringify(path)));
  return [...unmade, ...broken.filter(({ path }) => !places.has(JSON.stringify(path)))];
}

/** What a type may hold that a JSON Schema does not, or that has to be looked up. */
const UNSETTLED = new Set(['instanceOf', 'groups', 'problem', '$ref', '$defs']);

function isSettled(node: unknown): boolean {
  if (typeof node !== 'object' || node === null) return true;
  for (const key in node) if (UNSETTLED.has(key) || !isSettled(node[key as keyof object])) return false;
  return true;
}

/** Settles a type's schema, and how its values are built. Throws when a class leaves a field's type unknown. */
export function compileType(type: TypeSchema, { place, omit = [] }: CompileOptions): CompiledType {
  if (omit.length === 0 && isSettled(type)) return { schema: type };
  const resolved: ResolvedClass = resolveClasses(type, place, omit);
  const built: ResolvedClass[] = [];
  const schema = toJsonSchema(resolved, (node) => node.instanceOf && built.push(node));
  const injectedKeys = omit.map((name) => resolved.fields?.get(name)?.name ?? name);
  refuseNestedInjection(schema, injectedKeys, place);
  if (built.length === 0) return { schema };

  const matcher = createMatcher(schema);
  const make = compileMaker(resolved, omit, (branch) => matcher(toJsonSchema(branch)));
  const inexact = new Set(built.flatMap(({ fields, exact, instanceOf }) => (fields && !exact ? [instanceOf] : [])));
  const exact = new Set(built.map(({ instanceOf }) => instanceOf).filter((Class) => !inexact.has(Class)));
  const hasTransforms = built.some(({ fields = [] }) => [...fields].some(([, field]) => field.transformed));

  function build(json: unknown): MaybePromise<Checked<unknown>> {
    const progress: Progress = { path: [], issues: [] };
    // A transform may change what it is given.
    const value = make?.(hasTransforms ? copy(json, omit) : json, progress);
    const conclude = (broken: Issue[]): Checked<unknown> =>
      progress.issues.length + broken.length > 0 ? { issues: merge(progress.issues, broken) } : { value };
    if (inexact.size === 0) return conclude([]);
    const injected = isRecord(json) ? omit.map((name) => json[name]) : [];
    return andThen(validateInstances(value, exact, injected), conclude);
  }
  return { schema, build };
}
