import { setTimeout } from 'node:timers/promises';
import { ToolwrightError } from '../core/errors.js';
import { andThen, type Json, type JsonObject, type MaybePromise } from '../core/json.js';
import type { AnyContext, Checked, Gap, Issue, Judged, Tool } from '../core/tool.js';
import type { Contract, Parsed } from '../schema/contract.js';
import { formatPath } from '../schema/issues.js';
import { shapeOf, type Shape } from '../schema/shape.js';
import type { ToolOptions } from './tool-options.js';
import { asArguments, differences, valueAt } from './judged-arguments.js';

type Path = Issue['path'];
type Injected = Record<string, unknown> | undefined;

/** How a model's arguments become a function's parameters. */
export interface ToolInput {
  contract: Contract;
  /** The keys of `inject` that name fields of the argument object, rather than parameters. */
  injectedFields: readonly string[];
  /** The places for which the function has a default in its own code. */
  defaulted: readonly Path[];
  toParameters: (value: unknown, ctx: AnyContext, injected: Injected) => unknown[];
}

export const MUST_BE_GIVEN = 'must be given, because this call is checked before it runs';
/** An ISO date and time, or seconds or milliseconds since 1970. */
const TIME = /\d{4}-\d\d-\d\dT\d\d:|(?<!\d)(\d{10}|\d{13})(?!\d)/;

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

const canBeGiven = (path: Path, shape: Shape): boolean =>
  !!path.reduce<Shape | undefined>((at, key) => (typeof key === 'number' ? at?.item(key) : at?.field(key)), shape);

/** Makes a tool's `bind`: the one step from a model's JSON to both what is judged and what runs. */
export function binder(input: ToolInput, { inject }: ToolOptions, origin: string): Tool['bind'] {
  const { contract, injectedFields, defaulted, toParameters } = input;
  const fieldsOf = (injected: Injected) =>
    injected && Object.fromEntries(injectedFields.map((key) => [key, injected[key]]));

  function judged({ json, value }: Parsed, injected: Injected): Judged {
    const shape = shapeOf(contract.schema);
    const names = Object.keys(injected ?? {});
    const { args, gaps } = contract.build
      ? asArguments(value, json as JsonObject, shape, contract.mayReshape)
      : { args: json as JsonObject, gaps: [] as Gap[] };
    for (const path of defaulted) {
      const isLeftOut = valueAt(value, path) === undefined && !!valueAt(value, path.slice(0, -1));
      if (isLeftOut && canBeGiven(path, shape)) gaps.push({ path, cause: 'default' });
    }
    if (names.length === 0) return { args, gaps };
    // A check may read an injected value. It is not enumerable, since arguments are stored and shown in browsers.
    const shown = Object.fromEntries(Object.entries(args).filter(([key]) => !names.includes(key)));
    for (const name of names) Object.defineProperty(shown, name, { value: valueAt(value, [name]) ?? injected?.[name] });
    return { args: shown, gaps };
  }

  /** A call is bound again once it is approved, so a value that is made anew each time could never be approved. */
  async function settled(first: Judged, given: Json, json: Json, injected: Injected): Promise<Checked<Judged>> {
    const made = differences(contract.validator.withDefaults(json), first.args);
    if (made.length === 0) return { value: first };
    const times = made.filter((path) => TIME.test(JSON.stringify(valueAt(first.args, path) ?? null)));
    if (times.length > 0) await setTimeout(2);
    const again = await contract.parse(given, fieldsOf(injected), true);
    if (again.issues) return again;

    const isOptional = (path: Path) => valueAt(json, path) === undefined && canBeGiven(path, shapeOf(contract.schema));
    const changing = differences(first.args, judged(again.value, injected).args);
    const stuck = changing.find((path) => !isOptional(path));
    if (stuck) {
      const remedy = 'Nobody could approve the value that would run, so work it out inside the method.';
      const message = `${origin}: "${formatPath(stuck)}" is different each time that the arguments are read. ${remedy}`;
      throw new ToolwrightError('unstable_argument', message);
    }
    const wanted = new Map([...changing, ...times.filter(isOptional)].map((path) => [formatPath(path), path]));
    return wanted.size > 0
      ? { issues: Array.from(wanted.values(), (path) => ({ path, message: MUST_BE_GIVEN })) }
      : { value: first };
  }

  const bind = (given: Json, ctx: AnyContext, injected?: Injected): ReturnType<Tool['bind']> =>
    andThen(contract.parse(given, fieldsOf(injected), true), (parsed) => {
      if (parsed.issues) return parsed;
      const { json, value } = parsed.value;
      const asJudged = (mayWait: boolean): MaybePromise<Checked<Judged>> => {
        const first = judged(parsed.value, injected);
        return mayWait && contract.build ? settled(first, given, json, injected) : { value: first };
      };
      return { value: { args: json as JsonObject, parameters: toParameters(value, ctx, injected), asJudged } };
    });
  return inject ? async (args, ctx) => bind(args, ctx, await resolveInjected(inject, ctx, origin)) : bind;
}
