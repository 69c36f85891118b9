import { isRecord, type Json, type JsonSchema } from '../../core/json.js';
import { valuesOf } from '../subschemas.js';
import { describeExpected, mismatch } from './describe.js';
import { fingerprint } from '../fingerprint.js';
import { choiceInAnyCase, kindTest } from './kind.js';
import type { Attempt, Check, Compiler, Walk } from './walk.js';

interface Branch {
  schema: JsonSchema;
  check: Check;
  hasKind: (value: Json) => boolean;
  /** Required properties with a fixed set of scalar values, by which branches are told apart. */
  tags: Map<string, Json[]>;
}

function toBranch(declared: JsonSchema, { compile, resolve }: Compiler): Branch {
  const schema = resolve(declared);
  const tags = new Map<string, Json[]>();
  for (const key of schema.required ?? []) {
    const choices = valuesOf(schema.properties?.[key] ?? {});
    if (choices?.every((choice) => typeof choice !== 'object')) tags.set(key, choices);
  }
  return { schema, check: compile(declared), hasKind: kindTest(schema), tags };
}

function looksLike({ hasKind, tags }: Branch, value: Json): boolean {
  if (!hasKind(value)) return false;
  if (!isRecord(value)) return true;
  for (const [key, choices] of tags) {
    const tag = value[key] as Json;
    if (!choices.includes(tag) && !(typeof tag === 'string' && choiceInAnyCase(tag, choices))) return false;
  }
  return true;
}

/** Reports a value that resembles no branch, at the tag when one tells the branches apart. */
function reportStranger(value: Json, branches: Branch[], attempts: Attempt[], walk: Walk): void {
  const sameKind = branches.filter(({ hasKind }) => hasKind(value));
  if (!isRecord(value) || sameKind.length === 0) {
    walk.fail(mismatch({ anyOf: branches.map(({ schema }) => schema) }, value));
    return;
  }
  for (const key of sameKind[0]?.tags.keys() ?? []) {
    const tags = { enum: [...new Set(sameKind.flatMap((branch) => branch.tags.get(key) ?? []))] };
    const tag = value[key];
    if (!sameKind.every((branch) => branch.tags.has(key)) || tags.enum.includes(tag as Json)) continue;
    if (sameKind.length === 1) break;
    walk.fail(tag === undefined ? `is required, and must be ${describeExpected(tags)}` : mismatch(tags, tag), key);
    return;
  }
  walk.commit(closest(attempts.filter((_, index) => sameKind.includes(branches[index] as Branch))));
}

/** The attempt that got furthest into the value, and among those the one with the fewest faults. */
function closest(attempts: Attempt[]): Attempt {
  const reach = ({ issues }: Attempt): number => Math.min(...issues.map(({ path }) => path.length));
  return attempts.reduce((best, next) =>
    (reach(next) - reach(best) || best.issues.length - next.issues.length) > 0 ? next : best,
  );
}

/** @param exclusive Whether exactly one branch must match (`oneOf`), rather than any. */
export function unionCheck(schemas: JsonSchema[], exclusive: boolean, compiler: Compiler): Check {
  const branches = schemas.map((schema) => toBranch(schema, compiler));
  return (value, walk) => {
    const likely = branches.filter((branch) => looksLike(branch, value));
    if (likely.length === 1) return (likely[0] as Branch).check(value, walk);

    const attempts = (likely.length > 0 ? likely : branches).map(({ check }) => walk.attempt(check, value));
    const valid = attempts.filter(({ issues }) => issues.length === 0);
    const unchanged = valid.filter((attempt) => attempt.value === value).length;
    if (unchanged === 1 || (unchanged > 1 && !exclusive)) return value;

    const [first] = valid;
    if (first && unchanged === 0 && new Set(valid.map(({ value }) => fingerprint(value))).size === 1)
      return first.value;
    if (first) walk.fail('fits more than one of the allowed forms; write it so that it fits exactly one');
    else if (likely.length > 0) walk.commit(closest(attempts));
    else reportStranger(value, branches, attempts, walk);
    return value;
  };
}
