import type { Rule, RuleArguments } from './rules.js';

const capitalise = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

function fill(template: string, { constraints = [], property, targetName, value }: RuleArguments): string {
  const shown = ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : 'the value';
  return template.replace(/\$(property|target|value|constraint(\d+))/g, (_token, name: string, index?: string) => {
    if (index !== undefined) return [constraints[Number(index) - 1] ?? 'any'].flat().map(String).join(', ');
    return name === 'value' ? shown : name === 'target' ? targetName : property;
  });
}

/** The message without its subject, when it starts with the property. */
function predicateOf(message: string, property: string): string | undefined {
  const text = message.replace(/^each value in /, '');
  if (text.startsWith(`${property}'s `))
    return `must be such that its ${text.slice(property.length + 3).replace(/ must fall /, ' falls ')}`;
  if (text.startsWith(`${property} `)) return text.slice(property.length + 1);
  return /^(must|should) /i.test(text) ? text.charAt(0).toLowerCase() + text.slice(1) : undefined;
}

function messageOf(message: Rule['message'], validator: Rule['prototype'], args: RuleArguments): string {
  const template = typeof message === 'function' ? message(args) : message;
  return fill(template ?? validator.defaultMessage?.(args) ?? '', args);
}

/** Words a failed rule so that it reads on from a path. */
export function failureOf(rule: Rule, args: RuleArguments): string {
  const message = messageOf(rule.message, rule.validator(), args);
  if (!message) return `must pass the ${rule.name} check`;
  return predicateOf(message, args.property) ?? `is invalid: ${message}`;
}

/** A message before there is a value, which a function written for real values may be unable to give. */
function messageInAdvance(rule: Rule, message: Rule['message'], property: string): string {
  try {
    const args = { property, targetName: 'the object', object: {}, value: undefined, constraints: rule.constraints };
    const text = messageOf(message, rule.prototype, args);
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
