import { isRecord, type Json, type JsonSchema } from '../../core/json.js';
import { refuseSeparateBundle } from '../dto/reach.js';
import { itemsCheck, propertiesCheck } from './containers.js';
import { mismatch } from './describe.js';
import { kindTest, meaningOf } from './kind.js';
import { arrayLimits, numberLimits, objectLimits, stringLimits } from './limits.js';
import { resetMatchTime } from './patterns.js';
import { rareKeywordsCheck } from './rare-keywords.js';
import { unionCheck } from './unions.js';
import { Walk, type Attempt, type Check, type Compiler } from './walk.js';

export interface Validator {
  /** Converts what has only one meaning, and reports every remaining fault. */
  normalise(value: Json): Attempt;
  /** Reports every fault of the value as it is. */
  verify(value: Json): Attempt;
  /** A valid value, with the default of each property that it leaves out. */
  withDefaults(value: Json): Json;
}

const anything: Check = (value) => value;

const nothing: Check = (value, walk) => {
  walk.fail('is not allowed here');
  return value;
};

function inOrder<T extends Json>(...optional: (Check<T> | undefined)[]): Check<T> | undefined {
  const checks = optional.filter((check) => check !== undefined);
  if (checks.length < 2) return checks[0];
  return (value, walk) => checks.reduce((checked, check) => check(checked, walk) as T, value);
}

function createCompiler({ $defs }: JsonSchema): Compiler {
  const definitions = new Map<JsonSchema, Check>();
  const compiler = { compile, resolve };

  function resolve(schema: JsonSchema): JsonSchema {
    if (schema.$ref === undefined) return schema;
    const target = $defs?.[decodeURIComponent(schema.$ref.replace('#/$defs/', ''))];
    if (!target) throw new Error(`$ref ${schema.$ref} points at nothing`);
    return target;
  }

  function referenceCheck(target: JsonSchema): Check {
    if (!definitions.has(target)) definitions.set(target, anything).set(target, compile(target));
    return (value, walk) => walk.once(definitions.get(target) as Check, value);
  }

  function compile(schema: JsonSchema | boolean): Check {
    if (typeof schema === 'boolean') return schema ? anything : nothing;
    const hasKind = kindTest(schema);
    const forString = stringLimits(schema);
    const forNumber = numberLimits(schema);
    const forArray = inOrder(itemsCheck(schema, compiler), arrayLimits(schema));
    const forObject = inOrder(propertiesCheck(schema, compiler), objectLimits(schema));
    const forAll = inOrder(
      schema.$ref === undefined ? undefined : referenceCheck(resolve(schema)),
      schema.anyOf && unionCheck(schema.anyOf, false, compiler),
      schema.oneOf && unionCheck(schema.oneOf, true, compiler),
      ...(schema.allOf?.map(compile) ?? []),
      rareKeywordsCheck(schema, $defs),
    );

    return (value, walk) => {
      if (!hasKind(value)) {
        const meant = walk.lenient && typeof value === 'string' ? meaningOf(value, schema, walk) : undefined;
        if (meant === undefined || !hasKind(meant)) {
          walk.fail(mismatch(schema, value));
          return value;
        }
        value = meant;
      }
      if (typeof value === 'string') forString?.(value, walk);
      else if (typeof value === 'number') forNumber?.(value, walk);
      else if (forArray && Array.isArray(value)) value = forArray(value, walk);
      else if (forObject && isRecord(value)) value = forObject(value, walk);
      return forAll ? forAll(value, walk) : value;
    };
  }

  return compiler;
}

/** Makes tests of whether JSON fits parts of a schema. They share its definitions, which are compiled once. */
export function createMatcher(root: JsonSchema): (part: JsonSchema) => (json: unknown) => boolean {
  const compiler = createCompiler(root);
  return (part) => {
    let check: Check | undefined;
    return (json) => new Walk(false).run((check ??= compiler.compile(part)), json as Json).issues.length === 0;
  };
}

/**
 * Normalises, validates and explains in one walk, since each needs the same choice of union branch. A general
 * validator does only the second, takes milliseconds to compile each tool, and is exponential on recursive unions
 * when asked for every fault. Throws when the schema itself is malformed.
 *
 * @param isSound The schema was made from a type and cannot be malformed, so it is compiled only once it is used.
 */
export function createValidator(schema: JsonSchema, isSound = false): Validator {
  // Every tool is given a validator, so this refuses them all at start-up, before one can return an excluded field.
  refuseSeparateBundle();
  const compile = () => createCompiler(schema).compile(schema);
  let compiled = isSound ? undefined : compile();
  const check = () => (compiled ??= compile());
  const verify = (value: Json): Attempt => new Walk(false).run(check(), value);
  let hasDefaults: boolean | undefined;
  return {
    verify,
    withDefaults(value) {
      hasDefaults ??= JSON.stringify(schema).includes('"default":');
      resetMatchTime();
      return hasDefaults ? new Walk(false, true).attempt(check(), value).value : value;
    },
    normalise(value) {
      const attempt = new Walk(true).run(check(), value);
      // One keyword's conversion could undo what another has already accepted.
      return attempt.value === value || attempt.issues.length > 0 ? attempt : verify(attempt.value);
    },
  };
}
