import type { ValidationError } from 'class-validator';
import type { MaybePromise } from '../../core/json.js';
import type { Issue } from '../../core/tool.js';
import { MAX_ISSUES } from '../issues.js';
import { memoise } from '../memoise.js';
import { SlowMatch, patternTest, resetMatchTime } from '../validation/patterns.js';
import { classOf, fieldsOf } from './fields.js';
import { loadedValidator } from './libraries.cjs';
import { failureOf } from './messages.js';
import type { Rule } from './rules.js';
import { hasChosenGroups } from './variant.js';

type Path = Issue['path'];

/** What has checked a value so far: the schema, class-validator by way of a parent's `@ValidateNested`, or nothing. */
type CheckedBy = 'schema' | 'parent' | undefined;

/** `@IsDateString() at: Date` is common, and means the text that the date was made from, which the schema has checked. */
const DATE_TEXT = /^is(DateString|Iso8601|Rfc3339|String)$/i;

function elementsOf(value: unknown): [string | number, unknown][] | undefined {
  if (value instanceof Map) return [...(value as Map<string, unknown>)];
  return Array.isArray(value) || value instanceof Set ? [...[...(value as Set<unknown>)].entries()] : undefined;
}

function issuesOf(
  { target = {}, property, value, constraints = {}, children = [] }: ValidationError,
  parent: Path,
): Issue[] {
  const isList = Array.isArray(target) || target instanceof Set;
  const path = [...parent, isList ? Number(property) : fieldsOf(classOf(target)).field(property).name];
  const isDate = [value].flat().every((item) => item instanceof Date);
  const broken = Object.entries(constraints).filter(([rule]) => !(isDate && DATE_TEXT.test(rule)));
  const messages = broken
    .reverse()
    .map(([rule, text]) => (value === undefined ? 'is required' : failureOf(rule, text, property)));
  return [
    ...Array.from(new Set(messages), (message) => ({ path, message })),
    ...children.flatMap((child) => issuesOf(child, path)),
  ];
}

const matcherOf = memoise(({ constraints: [pattern, flags] = [] }: Rule) =>
  patternTest(new RegExp(pattern as string, typeof pattern === 'string' ? (flags as string) : undefined)),
);

/** class-validator cannot be stopped in a `@Matches`, so each is first tried under the time limit. */
function slowMatches(rules: Rule[], read: () => unknown, path: Path): Issue[] {
  try {
    for (const rule of rules.filter(({ name, builtIn }) => builtIn && name === 'matches')) {
      const texts = elementsOf(read())?.map(([, text]) => text) ?? [read()];
      for (const text of texts) if (typeof text === 'string') matcherOf(rule)(text);
    }
    return [];
  } catch (error) {
    if (error instanceof SlowMatch) return [{ path, message: error.message }];
    throw error;
  }
}

/**
 * Has class-validator check every instance in a value that the schema does not vouch for, also where no
 * `@ValidateNested` leads to it.
 *
 * @param exact The classes whose rules the schema says in full.
 * @param injected The application's own values, which are not ours to enter.
 */
export function validateInstances(root: unknown, exact: Set<unknown>, injected: unknown[]): MaybePromise<Issue[]> {
  const seen = new Set(injected);
  const unchecked: [object, Path][] = [];
  const slow: Issue[] = [];

  function visit(value: unknown, path: Path, by: CheckedBy): void {
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value) || seen.has(value) || slow.length > 0)
      return;
    seen.add(value);
    const elements = elementsOf(value);
    for (const [key, element] of elements ?? []) visit(element, [...path, key], by);
    if (elements) return;
    const Class = classOf(value);
    const { validated, decorated, field } = fieldsOf(Class);
    const isVouchedFor = by === 'schema' && (decorated.length === 0 || exact.has(Class));
    if (validated && !isVouchedFor && by !== 'parent') unchecked.push([value, path]);
    for (const { property, name, rules, nested } of validated ? decorated : Object.keys(value).map(field)) {
      const read = () => (value as Record<string, unknown>)[property];
      if (!isVouchedFor) slow.push(...slowMatches(rules, read, [...path, name]));
      visit(read(), [...path, name], isVouchedFor ? 'schema' : nested ? 'parent' : undefined);
    }
  }

  resetMatchTime();
  visit(root, [], 'schema');
  const library = loadedValidator();
  if (!library || slow.length > 0 || unchecked.length === 0) return slow;
  const verdicts = unchecked.map(async ([instance, path]) =>
    (
      await library.validate(instance, { forbidUnknownValues: false, strictGroups: hasChosenGroups(classOf(instance)) })
    ).flatMap((error) => issuesOf(error, path)),
  );
  return Promise.all(verdicts).then((issues) => issues.flat().slice(0, MAX_ISSUES));
}
