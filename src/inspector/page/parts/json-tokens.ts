import { printable } from '../../../core/printable.js';

export interface Token {
  text: string;
  kind?: 'key' | 'string' | 'literal';
}

const TOKEN = /"(?:[^"\\]+|\\.)*"|[[{]\s*[\]}]|[[\]{},:]|[^\s[\]{},:"]+/g;
const DEEPEST_INDENT = 32;

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * JSON text, indented and in pieces to colour; nothing for other text. It keeps each value as written, since parsing
 * would round a long number, and spells out characters that could reorder what an approver reads.
 */
export function jsonTokens(json: string): Token[] | undefined {
  if (!isJson(json)) return undefined;
  let depth = 0;
  const newLine = () => `\n${'  '.repeat(Math.min(depth, DEEPEST_INDENT))}`;
  return (json.match(TOKEN) ?? []).map((text, index, all): Token => {
    if (text === '{' || text === '[') depth++;
    if (text === '}' || text === ']') depth--;
    if (/^[[{,]$/.test(text)) return { text: text + newLine() };
    if (/^[\]}]$/.test(text)) return { text: newLine() + text };
    if (/^[[{:]/.test(text)) return { text: text === ':' ? ': ' : text.replace(/\s+/, '') };
    if (!text.startsWith('"')) return { text, kind: 'literal' };
    return { text: printable(text), kind: all[index + 1] === ':' ? 'key' : 'string' };
  });
}

export const indented = (json: string): string =>
  jsonTokens(json)
    ?.map(({ text }) => text)
    .join('') ?? json;
