import { isRecord, type Json } from '../../../src/core/json.js';
import { failure } from '../errors.js';
import { jsonOf } from '../request-body.js';
import type { Style } from './description.js';

export const STYLES: Record<string, string[] | undefined> = {
  path: ['simple', 'label', 'matrix'],
  query: ['form', 'spaceDelimited', 'pipeDelimited', 'deepObject'],
  header: ['simple'],
  cookie: ['form'],
};
const DELIMITERS: Record<string, string> = { spaceDelimited: ' ', pipeDelimited: '|' };

type Encode = (text: string) => string;
export type Pair = [name: string, encodedValue: string];

export const asText = (value: Json): string => (typeof value === 'string' ? value : jsonOf(value));

/** A value's items, keys and values in turn, or with `explode` each `key=value`. */
function joined(name: string, value: Json, delimiter: string, explode: boolean, encode: Encode): string {
  const text = (item: Json) => encode(asText(item));
  if (typeof value !== 'object') return text(value);
  const pairs = isRecord(value) ? Object.entries(value).map((pair) => pair.map(text)) : undefined;
  const items = pairs ? (explode ? pairs.map((pair) => pair.join('=')) : pairs.flat()) : (value as Json[]).map(text);
  if (!items.some((item) => item.includes(delimiter))) return items.join(delimiter);
  throw failure(
    'invalid_arguments',
    `No item of ${name} can hold "${decodeURIComponent(delimiter)}", which parts them.`,
  );
}

function bracketed(name: string, value: Json, encode: Encode): Pair[] {
  if (value === null) return [];
  if (typeof value !== 'object') return [[name, encode(String(value))]];
  return Object.entries(value).flatMap(([key, item]) => bracketed(`${name}[${key}]`, item, encode));
}

/** A value in a query, a cookie or a form. */
export function pairsOf(
  name: string,
  value: Json,
  { style = 'form', explode = style === 'form' }: Style,
  encode: Encode = encodeURIComponent,
): Pair[] {
  if (style === 'deepObject') return bracketed(name, value, encode);
  if (typeof value !== 'object' || !explode)
    return [[name, joined(name, value, encode(DELIMITERS[style] ?? '') || ',', false, encode)]];
  const entries = Object.entries(value ?? {}).filter(([, item]) => item !== null);
  return entries.flatMap(([key, items]) =>
    [items].flat().map((item): Pair => [Array.isArray(value) ? name : key, encode(asText(item))]),
  );
}

/** Servers read `Org`, `org[]`, `[org]` and `org.id` all as `org`, and PHP reads `org.id` as `org_id`. */
function mayBeSame(...names: [string, string]): boolean {
  const [a = '', b = ''] = names.map(
    (name) =>
      `${
        name
          .toLowerCase()
          .match(/[^[\].\s\0]+/g)
          ?.join('.') ?? ''
      }.`,
  );
  return a.startsWith(b) || b.startsWith(a) || a.replaceAll('.', '_') === b.replaceAll('.', '_');
}

/** An exploded object's keys are the model's, and must not stand in for another name in the same place. */
export function beside(others: string[], name: string, pairs: Pair[]): Pair[] {
  const stray = pairs.find(([key]) => key !== name && others.some((other) => other !== name && mayBeSame(key, other)));
  if (stray) throw failure('invalid_arguments', `${name} cannot have the key "${stray[0]}".`);
  return pairs;
}

export const written = (pairs: Pair[]): string[] =>
  pairs.map(([name, value]) => `${encodeURIComponent(name)}=${value}`);

export function inPath(name: string, value: Json, { style, explode = false }: Style): string {
  if (style === 'matrix') return `;${written(pairsOf(name, value, { explode })).join(';')}`;
  const isLabel = style === 'label';
  return (isLabel ? '.' : '') + joined(name, value, isLabel && explode ? '.' : ',', explode, encodeURIComponent);
}

export function inHeader(name: string, value: Json, { explode = false }: Style): string {
  const text = joined(name, value, ',', explode, String);
  if (/^[ -~]*$/.test(text)) return text;
  throw failure('invalid_arguments', `${name} is a header, so it takes only one line of ASCII.`);
}
