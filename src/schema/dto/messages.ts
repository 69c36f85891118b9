import type { Rule } from './rules.js';

const capitalise = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** The message without its subject, when it starts with the property. */
function predicateOf(message: string, property: string): string | undefined {
  const text = message.replace(/^each value in /, '');
  if (text.startsWith(`${property}'s `))
    return `must be such that its ${text.slice(property.length + 3).replace(/ must fall /, ' falls ')}`;
  if (text.startsWith(`${property} `)) return text.slice(property.length + 1);
  return /^(must|should) /i.test(text) ? text.charAt(0).toLowerCase() + text.slice(1) : undefined;
}

/** Rewords class-validator's message for a failed rule, so that it reads on from a path. */
export function failureOf(rule: string, message: string, property: string): string {
  if (rule === 'nestedValidation') return 'must be an object';
  const predicate = message ? predicateOf(message, property) : `must pass the ${rule} check`;
  if (!predicate) return `is invalid: ${message}`;
  return message.startsWith('each value in ') ? `each item ${predicate}` : predicate;
}

/** A message before there is a value, which a function written for real values may be unable to give. */
function messageInAdvance(rule: Rule, message: Rule['message'], property: string): string {
  try {
    const { constraints = [], prototype } = rule;
    const args = { property, targetName: 'the object', object: {}, value: undefined, constraints };
    const template =
      (typeof message === 'function' ? message(args) : message) ?? prototype.defaultMessage?.(args) ?? '';
    const text = template
      .replace(/\$constraint(\d+)/g, (_, index) => [constraints[index - 1] ?? 'any'].flat().map(String).join(', '))
      .replace(/\$(property|target|value)/g, (_, name) =>
        name === 'property' ? property : `the ${name === 'value' ? name : 'object'}`,
      );
    return text.includes('undefined') ? '' : text.replace(/\.$/, '');
  } catch {
    return '';
  }
}

/** Words a custom rule for a description. */
export function describeCustom(rule: Rule, property: string): string {
  const message = messageInAdvance(rule, rule.message, property);
  if (!message) return `Must pass the ${rule.name} check.`;
  const predicate = predicateOf(message, property);
  return predicate && /^(must|should) /.test(predicate) ? `${capitalise(predicate)}.` : `May be refused: "${message}".`;
}

/** Words a built-in rule for a description, with the locale or options that its message leaves out. */
export function describeBuiltIn(rule: Rule, property: string): string {
  const message = messageInAdvance(rule, undefined, property);
  const unsaid = (rule.constraints ?? [])
    .filter((constraint) => constraint !== undefined && !message.includes([constraint].flat().map(String).join(', ')))
    .map((constraint) => JSON.stringify(constraint));
  return `${capitalise(predicateOf(message, property) ?? message)}${unsaid.length > 0 ? ` (${unsaid.join(', ')})` : ''}.`;
}
