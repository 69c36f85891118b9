import type { JsonSchema } from '../../core/json.js';
import { mapSubschemas } from '../../core/map-subschemas.js';
import type { ToolSpec } from '../../core/tool.js';

const GRAM = 4;
/** Scripts written without spaces, in which two characters are about a word. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** Splits `getHTTPStatus`, `get_status` and prose alike, without accents or case. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/gu, ' ');
  return (
    spaced
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/\p{L}+|\d+/gu) ?? []
  );
}

/** A word and its pieces, so that plurals, compounds and slips match in any language, with no stemmer or word list. */
export function termsOfWord(word: string): string[] {
  const [text, size] = UNSPACED.test(word) ? [word, 2] : [`^${word}$`, GRAM];
  const count = Math.max(text.length - size + 1, 1);
  return [word, ...Array.from({ length: count }, (_, start) => text.slice(start, start + size))];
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
