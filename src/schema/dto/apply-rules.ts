import { acceptsNull, orNull, withoutNull } from '../nullable.js';
import { inProse, withSentences } from '../prose.js';
import type { TypeSchema } from '../signature.js';
import type { Field } from './fields.js';
import { meaningOf } from './keywords.js';
import { describeBuiltIn, describeCustom } from './messages.js';
import { addLimits, isCollection, mapElements, narrow } from './narrow.js';
import type { Condition, Rule } from './rules.js';

/** `(_, value) => value !== undefined`, which Nest's `PartialType` uses, and its like for `null`. */
const PRESENCE_TEST = /^\([\w$]+, ?([\w$]+)\) ?=> ?\1 ?(!==?) ?(undefined|void 0|null)$/;

/** When a `@ValidateIf` turns the rules off. Any condition but the plainest may do so for any value. */
function skips(condition: Condition): 'absent' | 'null' | 'either' | 'anything' {
  const [, , operator, operand] = PRESENCE_TEST.exec(String(condition)) ?? [];
  if (operator === undefined) return 'anything';
  if (operator === '!=') return 'either';
  return operand === 'null' ? 'null' : 'absent';
}

export const isConditional = ({ validateIf }: Field) => validateIf.some((condition) => skips(condition) === 'anything');

function needsValue(rule: Rule): boolean {
  const meaning = meaningOf(rule);
  return meaning !== undefined && !meaning.lenient && !rule.validateIf;
}

/** Whether the validators let a field be left out, forbid it, or leave that to its type. */
export function presenceOf(field: Field): 'optional' | 'required' | undefined {
  if (field.optional || field.validateIf.some((condition) => skips(condition) !== 'null')) return 'optional';
  if (field.rules.some(needsValue)) return 'required';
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
    node = (rule.each ? mapElements(node, change) : change(node)) ?? (field.transformed ? node : refuse(rule));
  }
  return node;
}

/** `null` stays where the type has it and the validators pass it. */
export function applyNullability(node: TypeSchema, field: Field): TypeSchema {
  const skipped = field.validateIf.map(skips);
  const demanding = field.transformed ? [] : field.rules.filter(needsValue);
  const forElements = field.nested || demanding.some((rule) => rule.each);
  const withElements = (forElements && isCollection(node) ? mapElements(node, withoutNull) : undefined) ?? node;
  if (skipped.includes('null')) return acceptsNull(withElements, {}) ? withElements : orNull(withElements);
  const passesNull = field.optional !== undefined || skipped.some((what) => what !== 'absent');
  return !passesNull && (field.nested || demanding.length > 0) ? withoutNull(withElements) : withElements;
}

/**
 * Says each rule as keywords, or else in the description. Keywords are enforced on the JSON as it was sent, so they
 * cannot stand for a rule that depends on other fields or that sees a transformed value.
 */
export function applyLimits(type: TypeSchema, field: Field): TypeSchema {
  const conditional = isConditional(field);
  const sentences = conditional ? ['Whether it is needed and checked depends on the other fields.'] : [];
  let node = type;
  for (const rule of field.rules) {
    const meaning = meaningOf(rule);
    const limits = meaning?.limits;
    const asKeywords = limits && !conditional && !field.transformed && !rule.validateIf;
    if (asKeywords) {
      const change = (part: TypeSchema) => addLimits(part, limits);
      node = (rule.each ? mapElements(node, change) : undefined) ?? change(node);
    }
    const describe = meaning ? describeBuiltIn : describeCustom;
    const words = [
      limits && !asKeywords ? inProse(limits).description : undefined,
      meaning?.sentence ?? (limits ? undefined : describe(rule, field.name)),
    ].filter(Boolean);
    if (words.length === 0) continue;
    sentences.push(
      [rule.validateIf && 'In some cases:', rule.each && 'Each item:', ...words].filter(Boolean).join(' '),
    );
  }
  return withSentences(node, sentences);
}
