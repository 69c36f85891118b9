import type { Table } from './connection.js';

export const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export const quoteText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

const unquoted = (name: string): string => name.replaceAll(/["`[\]]/g, '');

/** `sales."Orders"` gives `Orders`. */
export const bareName = (name: string): string => unquoted(name.slice(name.lastIndexOf('.') + 1));

export const isSameName = (a: string, b: string): boolean => unquoted(a).toLowerCase() === unquoted(b).toLowerCase();

/** Finds a table by the name a model gave, which may differ in quotes or case, or have the default schema. */
export function findTable(name: string, tables: Table[]): Table | undefined {
  return (
    tables.find((table) => table.name === name) ??
    tables.find((table) => unquoted(table.name) === unquoted(name)) ??
    tables.find((table) => isSameName(table.name, name.replace(/^(public|main)\./i, '')))
  );
}

/** The tables whose names are among a query's words. */
export function tablesIn<T extends { name: string }>(sql: string, tables: T[]): T[] {
  const words = new Set(sql.toLowerCase().match(/"[^"]*"|[\p{L}\p{M}\p{N}_]+/gu));
  return tables.filter((table) => {
    const word = table.name.toLowerCase().replace(/^.*\./, '');
    return words.has(word) || words.has(`"${word}"`);
  });
}

/** The tables with any of the words in their name, and then those with one in a column's. No words give them all. */
export function tablesMatching(search: string, tables: Table[]): Table[] {
  const words = search
    .toLowerCase()
    .match(/[\p{L}\w]+/gu)
    ?.slice(0, 10) ?? [''];
  const stems = words.map((word) => word.replace(/(?<=...)(ies|es|s|y)$/, ''));
  const count = (name: string) => stems.filter((stem) => name.toLowerCase().includes(stem)).length;
  return tables
    .map((table) => ({ table, rank: count(table.name) || (count(table.columns.join(' ')) && 0.5) }))
    .filter(({ rank }) => rank > 0)
    .sort((a, b) => b.rank - a.rank)
    .map(({ table }) => table);
}
