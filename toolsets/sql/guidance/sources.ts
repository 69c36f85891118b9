import { bareName, isSameName } from '../names.js';

export const NAME = String.raw`(?:"[^"]{1,128}"|\w{1,128})`;

const CLAUSE =
  'on|using|where|join|inner|left|right|full|cross|natural|group|order|having|limit|union|except|intersect';
const SOURCE = new RegExp(
  String.raw`\b(?:from|join) (?:${NAME}\.)?(${NAME})(?= (?:as )?(?!(?:${CLAUSE})\b)(${NAME})|)`,
  'gi',
);
const MOST_SOURCES = 50;

/** A query on one line, and the same with its texts blanked out, in which only code can match. */
export function tidied(query: string): { text: string; code: string } {
  const text = query.replace(/('[^']*')|(?:\s|--.*)+/g, (_, quoted?: string) => quoted ?? ' ');
  return { text, code: text.replace(/'[^']*'/g, (quoted) => "'".repeat(quoted.length)) };
}

/** The tables that a query reads, each with what its columns are qualified by. It is good enough for advice only. */
export function sourcesOf<T extends { name: string }>(code: string, tables: T[]): { table: T; alias: string }[] {
  return [...code.matchAll(SOURCE)]
    .slice(0, MOST_SOURCES)
    .flatMap(([, name = '', alias = name]) =>
      tables.filter((table) => isSameName(bareName(table.name), name)).map((table) => ({ table, alias })),
    );
}
