import type { Constructor } from '../../core/json.js';
import { memoise } from '../memoise.js';
import { fieldsOf } from './fields.js';
import { meaningOf } from './keywords.js';
import type { Condition, Rule, RuleArguments } from './rules.js';

// Every plan has one shape and its functions in hand, which keeps the loop over them fast.

export interface RulePlan {
  rule: Rule;
  test: (value: unknown, args: RuleArguments) => unknown;
  each: boolean;
  validateIf: Condition | undefined;
  constraints: unknown[] | undefined;
}

export interface FieldPlan {
  property: string;
  name: string;
  conditions: Condition[];
  rules: RulePlan[];
  nested: boolean;
}

export interface ClassPlan {
  targetName: string;
  /** Absent for a class without validators. */
  fields: FieldPlan[] | undefined;
}

/** validator.js counts characters with two regular expressions. Far enough from the limits, no count is needed. */
function withLengthShortcut(test: RulePlan['test'], least: number, most: number): RulePlan['test'] {
  // A character that it counts as one is at most three UTF-16 units.
  return (value, args) =>
    (typeof value === 'string' && value.length > 3 * (least - 1) && value.length <= most) || test(value, args);
}

function testOf(rule: Rule): RulePlan['test'] {
  if (!rule.inline) return (value, args) => rule.validator().validate(value, args);
  // eslint-disable-next-line @typescript-eslint/unbound-method -- an inline validator does not use `this`.
  const { validate } = rule.validator();
  const { minLength = 0, maxLength = Infinity } = meaningOf(rule)?.limits ?? {};
  const countsLength = /^(min|max|is)Length$/.test(rule.name);
  return countsLength ? withLengthShortcut(validate, minLength as number, maxLength as number) : validate;
}

export const planOf = memoise((Class: Constructor): ClassPlan => {
  const { validated, decorated } = fieldsOf(Class);
  const fields = decorated.map(({ property, name, conditions, nested, rules }) => ({
    property,
    name,
    conditions,
    nested,
    rules: rules.map((rule) => {
      const { each = false, validateIf, constraints } = rule;
      return { rule, test: testOf(rule), each, validateIf, constraints };
    }),
  }));
  return { targetName: Class.name, fields: validated ? fields : undefined };
});
