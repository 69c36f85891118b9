import { type Constructor, type MaybePromise, isPromise } from '../../core/json.js';
import type { Issue } from '../../core/tool.js';
import { MAX_ISSUES } from '../issues.js';
import { memoise } from '../memoise.js';
import { type Field, fieldsOf } from './fields.js';
import { meaningOf } from './keywords.js';
import { failureOf } from './messages.js';
import type { Rule, RuleArguments } from './rules.js';

export type Path = (string | number)[];

/** The state of one walk. `path` grows and shrinks as it goes. */
interface Walk {
  path: Path;
  issues: Issue[];
  waiting: Promise<Issue | undefined>[];
  /** Transforms and initialisers can make cycles, and injected values are not ours to enter. */
  seen: Set<unknown>;
}

const checksText = memoise((rule: Rule) => {
  const shape = meaningOf(rule)?.shape;
  return shape?.type === 'string' && !shape.instanceOf;
});

function entriesOf(value: unknown): Iterable<[string | number, unknown]> | undefined {
  if (Array.isArray(value)) return value.entries();
  if (value instanceof Set) return [...value].entries();
  return value instanceof Map ? (value as Map<string, unknown>) : undefined;
}

function apply(rule: Rule, value: unknown, args: RuleArguments, walk: Walk): void {
  // `@IsDateString() at: Date` is common, and means the text that the date was made from.
  const passed = rule.validator().validate(value instanceof Date && checksText(rule) ? value.toJSON() : value, args);
  if (passed === true || (!passed && walk.issues.length >= MAX_ISSUES)) return;
  const path = [...walk.path];
  const issue = () => ({ path, message: value === undefined ? 'is required' : failureOf(rule, args) });
  if (isPromise(passed)) walk.waiting.push(Promise.resolve(passed).then((valid) => (valid ? undefined : issue())));
  else if (!passed) walk.issues.push(issue());
}

function checkField(field: Field, object: Record<string, unknown>, targetName: string, walk: Walk): void {
  const { property } = field;
  const value = object[property];
  for (const condition of field.conditions) if (!condition(object, value)) return;
  walk.path.push(field.name);
  for (const rule of field.rules) {
    if (rule.validateIf && !rule.validateIf(object, value)) continue;
    const args = { targetName, property, object, value, constraints: rule.constraints };
    const elements = rule.each ? entriesOf(value) : undefined;
    if (!elements) apply(rule, value, args, walk);
    else {
      for (const [key, element] of elements) {
        walk.path.push(key);
        apply(rule, element, args, walk);
        walk.path.pop();
      }
    }
  }
  if (field.nested && value !== undefined) requireObjects(value, walk);
  visit(value, walk);
  walk.path.pop();
}

function requireObjects(value: unknown, walk: Walk): void {
  if (typeof value !== 'object' || value === null)
    walk.issues.push({ path: [...walk.path], message: 'must be an object' });
  for (const [key, element] of entriesOf(value) ?? []) {
    walk.path.push(key);
    requireObjects(element, walk);
    walk.path.pop();
  }
}

function visit(value: unknown, walk: Walk): void {
  if (typeof value !== 'object' || value === null || walk.seen.has(value) || ArrayBuffer.isView(value)) return;
  walk.seen.add(value);
  const Class = (Object.getPrototypeOf(value) as object | null)?.constructor as Constructor | undefined;
  const fields =
    typeof Class === 'function' && Class !== Object && Class !== Array && Class !== Date ? fieldsOf(Class) : undefined;
  if (Class && fields?.validated) {
    for (const field of fields.decorated) checkField(field, value as Record<string, unknown>, Class.name, walk);
    return;
  }
  for (const [key, element] of entriesOf(value) ?? Object.entries(value)) {
    if (typeof element !== 'object') continue;
    walk.path.push(fields && typeof key === 'string' ? fields.field(key).name : key);
    visit(element, walk);
    walk.path.pop();
  }
}

const once = (issues: Issue[]) => [...new Map(issues.map((issue) => [JSON.stringify(issue), issue])).values()];

/** Runs the class-validator rules of every instance in a value. It is synchronous unless a validator is not. */
export function checkRules(value: unknown, injected: readonly unknown[]): MaybePromise<Issue[]> {
  const walk: Walk = { path: [], issues: [], waiting: [], seen: new Set(injected) };
  const { issues, waiting } = walk;
  try {
    visit(value, walk);
  } catch (error) {
    // The validators already running must not fail unobserved.
    void Promise.allSettled(waiting);
    throw error;
  }
  if (waiting.length === 0) return issues.length > 1 ? once(issues) : issues;
  return Promise.all(waiting).then((late) => once([...issues, ...late.filter((issue) => issue !== undefined)]));
}
