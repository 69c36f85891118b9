import type { JsonSchema } from '../../../core/json.js';
import { isJson, jsonTokens } from '../parts/json-tokens.js';
import { type Draft, shapeOf } from './draft.js';

/** The JSON text of each item of a list, or of each key and value of an object. Parsing would round a long number. */
function partsOf(json: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const token of jsonTokens(json)?.slice(1, -1) ?? []) {
    const text = token.text.trim();
    if (text === '{' || text === '[') depth++;
    if (text === '}' || text === ']') depth--;
    if (depth === 0 && (text === ',' || text === ':')) parts.push('');
    else parts.push(`${parts.pop() ?? ''}${text}`);
  }
  return parts.filter(Boolean);
}

function read(schema: JsonSchema, json: string, name: string, isRequired: boolean): Draft {
  const shape = shapeOf(schema);
  const value: unknown = JSON.parse(json);
  if (shape.control === 'json') return json;
  if (shape.control === 'number' && typeof value === 'number') return json;
  if (shape.control === 'text' && typeof value === 'string' && value !== '') return value;
  if (shape.control === 'choice' && shape.choices.some((it) => JSON.stringify(it) === JSON.stringify(value)))
    return JSON.stringify(value);
  const parts = partsOf(json);
  // An empty control is left out, unless it is required.
  const canBeSent = isRequired || parts.length > 0;
  if (shape.control === 'list' && json.startsWith('[') && canBeSent)
    return parts.map((item, index) => read(shape.items, item, `${name} ${index + 1}`, true));
  if (shape.control !== 'fields' || !json.startsWith('{') || !canBeSent)
    throw new Error(`The form cannot hold ${json.slice(0, 40)} as ${name}.`);

  const drafts = new Map<string, Draft>();
  for (let at = 0; at < parts.length; at += 2) {
    const [key, member = ''] = [JSON.parse(parts[at] ?? '') as string, parts[at + 1]];
    const [, field] = shape.fields.find(([known]) => known === key) ?? [];
    if (!field) throw new Error(`The form has no field "${key}".`);
    const isNull = member === 'null' && shapeOf(field).nullable;
    drafts.set(key, isNull ? null : read(field, member, key, !!shape.schema.required?.includes(key)));
  }
  return drafts;
}

/** The draft that sends this JSON, or why the form could only send something else. */
export function draftOf(schema: JsonSchema, json: string): { draft?: Draft; problem?: string } {
  if (json.trim() === '') return {};
  if (!isJson(json)) return { problem: 'This is not JSON, so the form cannot show it.' };
  try {
    return { draft: read(schema, json.trim(), 'the arguments', true) };
  } catch (error) {
    return { problem: (error as Error).message };
  }
}
