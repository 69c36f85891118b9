import { type Constructor, type MaybePromise, isPromise } from '../../core/json.js';
import type { Issue } from '../../core/tool.js';
import { MAX_ISSUES } from '../issues.js';
import { type FieldPlan, type RulePlan, planOf } from './check-plan.js';
import { fieldsOf } from './fields.js';
import { meaningOf } from './keywords.js';
import { failureOf } from './messages.js';
import type { RuleArguments } from './rules.js';

export type Path = (string | number)[];

/** The state of one walk. `path` grows and shrinks as it goes. */
interface Walk {
  path: Path;
  issues: Issue[];
  waiting: Promise<Issue | undefined>[];
  /** Injected values, which are not ours to enter. */
  skipped: readonly unknown[];
  /** The objects met far from the root, where a cycle from a transform or an initialiser would lead. */
  seen: Set<object> | undefined;
}

const SHALLOW = 4;

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** The elements of an array, set or map, with their keys. */
function entriesOf(value: unknown): Iterable<[string | number, unknown]> | undefined {
  if (Array.isArray(value)) return value.entries();
  if (value instanceof Set) return [...value].entries();
  return value instanceof Map ? (value as Map<string, unknown>) : undefined;
}

/** `@IsDateString() at: Date` is common, and means the text that the date was made from. */
function passesAsText(value: unknown, { rule, test }: RulePlan, args: RuleArguments): boolean {
  const shape = value instanceof Date ? meaningOf(rule)?.shape : undefined;
  return shape?.type === 'string' && !shape.instanceOf && test((value as Date).toJSON(), args) === true;
}

function apply(
  plan: RulePlan,
  value: unknown,
  args: RuleArguments,
  name: string,
  key: Path[0] | undefined,
  walk: Walk,
): void {
  const verdict = plan.test(value, args);
  if (verdict === true || passesAsText(value, plan, args)) return;
  const path = [...walk.path, name, ...(key === undefined ? [] : [key])];
  const issue = () => ({ path, message: value === undefined ? 'is required' : failureOf(plan.rule, args) });
  if (isPromise(verdict)) walk.waiting.push(Promise.resolve(verdict).then((valid) => (valid ? undefined : issue())));
  else if (!verdict && walk.issues.length < MAX_ISSUES) walk.issues.push(issue());
}

function checkField(field: FieldPlan, object: Record<string, unknown>, targetName: string, walk: Walk): void {
  const { property, name } = field;
  const value = object[property];
  for (const condition of field.conditions) if (!condition(object, value)) return;
  for (const plan of field.rules) {
    if (plan.validateIf && !plan.validateIf(object, value)) continue;
    const args = { targetName, property, object, value, constraints: plan.constraints };
    const elements = plan.each ? entriesOf(value) : undefined;
    if (elements) for (const [key, element] of elements) apply(plan, element, args, name, key, walk);
    else apply(plan, value, args, name, undefined, walk);
  }
  enter(name, value, field.nested && value !== undefined, walk);
}

/** @param nested `@ValidateNested` wants an object here, or a collection of them. */
function enter(key: string | number, value: unknown, nested: boolean, walk: Walk): void {
  if (isObject(value)) {
    walk.path.push(key);
    visit(value, nested, walk);
    walk.path.pop();
  } else if (nested && walk.issues.length < MAX_ISSUES) {
    walk.issues.push({ path: [...walk.path, key], message: 'must be an object' });
  }
}

function visit(value: object, nested: boolean, walk: Walk): void {
  if (walk.skipped.includes(value)) return;
  if (walk.path.length > SHALLOW) {
    if (walk.seen?.has(value)) return;
    (walk.seen ??= new Set()).add(value);
  }
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) enter(index, value[index], nested, walk);
    return;
  }
  const prototype = Object.getPrototypeOf(value) as object | null;
  const isBuiltIn = prototype === Object.prototype || prototype === Date.prototype;
  const Class = isBuiltIn ? undefined : (prototype?.constructor as Constructor | undefined);
  const plan = typeof Class === 'function' ? planOf(Class) : undefined;
  if (plan?.fields) {
    for (const field of plan.fields) checkField(field, value as Record<string, unknown>, plan.targetName, walk);
    return;
  }
  const elements = entriesOf(value);
  if (elements) for (const [key, element] of elements) enter(key, element, nested, walk);
  else if (!ArrayBuffer.isView(value)) {
    for (const [key, field] of Object.entries(value)) {
      if (isObject(field)) enter(Class && plan ? fieldsOf(Class).field(key).name : key, field, false, walk);
    }
  }
}

const once = (issues: Issue[]) => [...new Map(issues.map((issue) => [JSON.stringify(issue), issue])).values()];

/** Runs the class-validator rules of every instance in a value. It is synchronous unless a validator is not. */
export function checkRules(value: unknown, injected: readonly unknown[]): MaybePromise<Issue[]> {
  const walk: Walk = { path: [], issues: [], waiting: [], skipped: injected, seen: undefined };
  const { issues, waiting } = walk;
  try {
    if (isObject(value)) visit(value, false, walk);
  } catch (error) {
    // The validators already running must not fail unobserved.
    void Promise.allSettled(waiting);
    throw error;
  }
  if (waiting.length === 0) return issues.length > 1 ? once(issues) : issues;
  return Promise.all(waiting).then((late) => once([...issues, ...late.filter((issue) => issue !== undefined)]));
}
