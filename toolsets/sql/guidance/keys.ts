import type { TableDescription } from '../connection.js';
import { spelt } from './definition.js';

/** A foreign key of one column. */
export interface Link {
  table: string;
  column: string;
  parent: string;
  key: string;
}

export const linksOf = (tables: TableDescription[]): Link[] =>
  tables.flatMap(({ name, foreignKeys }) =>
    foreignKeys.flatMap(({ columns: [column, second], table: parent, references: [key] }) =>
      column && key && !second ? { table: name, column, parent, key } : [],
    ),
  );

export const conditionOf = ({ table, column, parent, key }: Link, dialect: string): string =>
  `${table}.${spelt(column, dialect)} = ${parent}.${spelt(key, dialect)}`;

/** The fewest links that lead from any table of `from` to `to`, in order. */
export function pathTo(to: string, from: string[], links: Link[]): Link[] {
  const paths = new Map(from.map((table): [string, Link[]] => [table, []]));
  for (const [table, path] of paths) {
    for (const link of links) {
      const other = link.table === table ? link.parent : link.parent === table ? link.table : undefined;
      if (other !== undefined && !paths.has(other)) paths.set(other, [...path, link]);
    }
  }
  return paths.get(to) ?? [];
}

/** Writes out links, of which each touches an earlier one, as a clause to copy. */
export function joinsOf(links: Link[], dialect: string): string {
  const [first] = links;
  if (!first) return '';
  const joined = new Set([first.table]);
  const joins = [...new Set(links)].map((link) => {
    const added = joined.has(link.table) ? link.parent : link.table;
    joined.add(added);
    return `JOIN ${added} ON ${conditionOf(link, dialect)}`;
  });
  return `Join the tables so: FROM ${first.table} ${joins.join(' ')}.`;
}
