import type { Column, TableDescription } from '../connection.js';
import { quoteName } from '../names.js';

const LONGEST_COMMENT = 120;

/** Among the labels of columns, the key of the table's own. */
export const TITLE = '';

/** The words that SQLite or PostgreSQL does not take for a column's name. */
const KEYWORDS = new Set(
  `add all alter analyse analyze and any array as asc asymmetric authorization autoincrement between binary both case
  cast check collate collation column commit concurrently constraint create cross current_catalog current_date
  current_role current_schema current_time current_timestamp current_user default deferrable delete desc distinct do
  drop else end escape except exists false fetch for foreign freeze from full grant group having ilike in index
  initially inner insert intersect into is isnull join lateral leading left like limit localtime localtimestamp natural
  not nothing notnull null offset on only or order outer overlaps placing primary raise references returning right
  select session_user set similar some symmetric system_user table tablesample then to trailing transaction true union
  unique update user using values variadic verbose when where window with`.split(/\s+/),
);

/** PostgreSQL folds a bare name to lower case. */
export const spelt = (name: string, dialect: string): string =>
  (dialect === 'SQLite' ? /^[a-z_]\w*$/i : /^[a-z_][a-z\d_]*$/).test(name) && !KEYWORDS.has(name.toLowerCase())
    ? name
    : quoteName(name);

const remark = (...parts: (string | undefined)[]) => {
  const text = parts.filter(Boolean).join('; ');
  return text && ` -- ${text}`;
};

const brief = (comment?: string) => comment?.replace(/\s+/g, ' ').slice(0, LONGEST_COMMENT);

/** A table as the statement that would make it, which is the form that models know best. */
export function definitionOf(table: TableDescription, dialect: string, labels?: Map<string, string>): string {
  const { primaryKey, foreignKeys } = table;
  const list = (names: string[]) => names.map((name) => spelt(name, dialect)).join(', ');
  const target = (key: (typeof foreignKeys)[number]) => `REFERENCES ${key.table}(${list(key.references)})`;

  const columnLine = ({ name, type, comment }: Column): [string, string] => {
    const isOnly = (columns: string[]) => columns.length === 1 && columns[0] === name;
    const words = [
      spelt(name, dialect),
      // Sizes cost tokens and change no query.
      type.replace(/\([\d, ]*\)/, ''),
      isOnly(primaryKey) && 'PRIMARY KEY',
      ...foreignKeys.filter(({ columns }) => isOnly(columns)).map(target),
    ];
    return [words.filter(Boolean).join(' '), remark(brief(comment), labels?.get(name))];
  };
  const wideKeys = [
    ...(primaryKey.length > 1 ? [`PRIMARY KEY (${list(primaryKey)})`] : []),
    ...foreignKeys.flatMap((key) =>
      key.columns.length > 1 ? `FOREIGN KEY (${list(key.columns)}) ${target(key)}` : [],
    ),
  ];
  const lines = [...table.columns.map(columnLine), ...wideKeys.map((key) => [key, ''] as const)];
  const body = lines.map(([code, note], index) => `${code}${index < lines.length - 1 ? ',' : ''}${note}`);
  // A name may hold a line break, and must not start a line of its own.
  return [`CREATE TABLE ${table.name} (${remark(brief(table.comment), labels?.get(TITLE))}`, ...body, ');']
    .map(oneLine)
    .join('\n');
}

export const oneLine = (text: string): string => text.replace(/[\p{C}\p{Zl}\p{Zp}]+/gu, ' ');
