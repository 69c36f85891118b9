import type { JsonSchema } from '../../core/json.js';

const LIMITS = {
  properties: 5000,
  'levels of nesting': 10,
  'enum values': 1000,
  'characters in names and allowed values': 120_000,
  'characters in one enum of over 250 values': 15_000,
};
type Measure = keyof typeof LIMITS;

const lengthOf = (values: readonly unknown[]) => values.reduce<number>((sum, value) => sum + String(value).length, 0);

/** Names the first of OpenAI's size limits that a strict schema is past. */
export function exceededLimit(schema: JsonSchema): string | undefined {
  const sizes = new Map<Measure, number>();
  const add = (measure: Measure, size: number) => sizes.set(measure, (sizes.get(measure) ?? 0) + size);
  const reach = (measure: Measure, size: number) => sizes.set(measure, Math.max(sizes.get(measure) ?? 0, size));

  const visit = (node: JsonSchema, depth: number): void => {
    const { properties = {}, $defs = {}, enum: values = [], anyOf = [], items } = node;
    const names = [...Object.keys(properties), ...Object.keys($defs), ...values, node.const ?? ''];
    add('properties', Object.keys(properties).length);
    add('enum values', values.length);
    add('characters in names and allowed values', lengthOf(names));
    if (values.length > 250) reach('characters in one enum of over 250 values', lengthOf(values));
    if (node.properties ?? items) reach('levels of nesting', depth + 1);
    for (const child of [...Object.values(properties), ...(items ? [items] : [])]) visit(child, depth + 1);
    for (const sibling of [...anyOf, ...Object.values($defs)]) visit(sibling, depth);
  };
  visit(schema, 0);

  const exceeded = [...sizes].find(([measure, size]) => size > LIMITS[measure]);
  return exceeded && `it has ${exceeded[1]} ${exceeded[0]}, and the limit is ${LIMITS[exceeded[0]]}`;
}
