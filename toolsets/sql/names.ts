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
