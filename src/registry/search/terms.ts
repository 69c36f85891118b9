import { stem } from 'porter2';
import type { JsonSchema } from '../../core/json.js';
import { mapSubschemas } from '../../core/map-subschemas.js';
import type { ToolSpec } from '../../core/tool.js';

const GRAM = 4;
const MAX_STEMMED_LENGTH = 64;
/** Scripts written without spaces, in which two characters are about a word. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
/** Latin letters stand apart from others, since no space need come between them: `查询weather`, `API를`. */
const WORD = /\p{sc=Latin}+|[^\P{L}\p{sc=Latin}]+|\d+/gu;

/** Splits `getHTTPStatus`, `get_status` and prose alike, without accents or case. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(/\p{Ll}(?=\p{Lu})|\p{Lu}(?=\p{Lu}\p{Ll})/gu, '$& ');
  return spaced.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().match(WORD) ?? [];
}

/** The term that all forms of a word share. Its mark keeps it apart from a piece with the same letters. */
export const rootOf = (word: string): string => `=${stem(word.slice(0, MAX_STEMMED_LENGTH))}`;

/** Overlapping pieces of a word, by which compounds, slips and the plurals of any language match. */
export function piecesOf(word: string): string[] {
  const [text, size] = UNSPACED.test(word) ? [word, 2] : [`^${word}$`, GRAM];
  const pieces = [text.slice(0, size)];
  for (let end = size + 1; end <= text.length; end++) pieces.push(text.slice(end - size, end));
  return pieces;
}

/** What a tool's parameters say: their names and allowed values, and their descriptions. */
export function parameterText({ inputSchema }: ToolSpec): { labels: string; prose: string } {
  const labels: unknown[] = [];
  const prose: string[] = [];
  const visit = (schema: JsonSchema): JsonSchema => {
    labels.push(Object.keys(schema.properties ?? {}), schema.enum ?? []);
    if (schema.description) prose.push(schema.description);
    return mapSubschemas(schema, visit);
  };
  visit(inputSchema);
  return {
    labels: labels
      .flat()
      .filter((label) => typeof label === 'string')
      .join(' '),
    prose: prose.join(' '),
  };
}
