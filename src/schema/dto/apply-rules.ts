import { acceptsNull, orNull, withoutNull } from '../nullable.js';
import { inProse, withSentences } from '../prose.js';
import type { TypeSchema } from '../signature.js';
import type { Field } from './fields.js';
import { meaningOf } from './keywords.js';
import { describeBuiltIn, describeCustom } from './messages.js';
import { addLimits, mapElements, narrow } from './narrow.js';
import type { Condition, Rule } from './rules.js';

/** `(_, value) => value !== undefined`, which Nest's `PartialType` uses, and its like for `null`. */
const PRESENCE_TEST = /^\([\w$]+, ?([\w$]+)\) ?=> ?\1 ?(!==?) ?(undefined|void 0|null)$/;

const testsPresence = (condition: Condition) => PRESENCE_TEST.test(String(condition));
const testsNullOnly = (condition: Condition) => testsPresence(condition) && /!== ?null$/.test(String(condition));
const refusesNothingness = (rule: Rule) =>
  !rule.validateIf && meaningOf(rule) !== undefined && !meaningOf(rule)?.lenient;

/** Whether the validators let a field be left out, forbid it, or leave that to its type. */
export function presenceOf(field: Field): 'optional' | 'required' | undefined {
  if (field.optional || !field.validateIf.every(testsNullOnly)) return 'optional';
  if (field.rules.some(refusesNothingness)) return 'required';
  return field.rules.length > 0 && field.rules.every((rule) => rule.validateIf) ? 'optional' : undefined;
}

/** Narrows a type to what its validators demand. `refuse` is called for a rule that no value of the type can pass. */
export function applyShapes(type: TypeSchema, field: Field, refuse: (rule: Rule) => never): TypeSchema {
  let node = type;
  for (const rule of field.rules) {
    const shape = meaningOf(rule)?.shape;
    if (!shape) continue;
    const change = (part: TypeSchema) => narrow(part, shape);
    // A transform runs first and may bridge the two types.
    node = (rule.each ? mapElements(node, change) : change(node)) ?? (field.transform ? node : refuse(rule));
  }
  return node;
}

/** `null` stays where the type has it and the validators pass it. */
export function applyNullability(node: TypeSchema, field: Field): TypeSchema {
  if (field.validateIf.some(testsNullOnly)) return acceptsNull(node, {}) ? node : orNull(node);
  const refusing = field.transform ? [] : field.rules.filter(refusesNothingness);
  const elements = refusing.some((rule) => rule.each) ? (mapElements(node, withoutNull) ?? node) : node;
  const skipsNull =
    field.optional || field.validateIf.some((condition) => !/!== ?(undefined|void 0)$/.test(String(condition)));
  return !skipsNull && (field.nested || refusing.length > 0) ? withoutNull(elements) : elements;
}

/**
 * Says each rule as keywords, or else in the description. Keywords are enforced on the JSON as it was sent, so they
 * cannot stand for a rule that depends on other fields or that sees a transformed value.
 */
export function applyLimits(type: TypeSchema, field: Field): TypeSchema {
  const conditional = !field.validateIf.every(testsPresence);
  const sentences = conditional ? ['Whether it is needed and checked depends on the other fields.'] : [];
  let node = type;
  for (const rule of field.rules) {
    const meaning = meaningOf(rule);
    const limits = meaning?.limits;
    if (limits && !conditional && !field.transform && !rule.validateIf) {
      const change = (part: TypeSchema) => addLimits(part, limits);
      node = (rule.each ? mapElements(node, change) : undefined) ?? change(node);
      continue;
    }
    const describe = meaning ? describeBuiltIn : describeCustom;
    const sentence = limits ? inProse(limits).description : (meaning?.sentence ?? describe(rule, field.name));
    if (sentence)
      sentences.push(`${rule.each ? 'Each item: ' : ''}${rule.validateIf ? 'In some cases: ' : ''}${sentence}`);
  }
  return withSentences(node, sentences);
}
