import { ToolError } from '../../src/index.js';
import { notOneStatement } from './errors.js';

const MAX_QUERY_LENGTH = 100_000;

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'), 'gis');

const SPACE = /[ \t\n\f\r\ufeff]+/;
const QUOTED = /'[^']*'?|"[^"]*"?/;
const WORD = /[\w\u0080-\uffff][\w$\u0080-\uffff]*/;
const BLANK = /^([ \t\n\f\r\ufeff]|--|\/\*)/;

export const SQLITE_TOKENS = anyOf(
  SPACE,
  /--[^\n]*|\/\*.*?(?:\*\/|$)/,
  /x'[^']*'|`[^`]*`?|\[[^\]]*\]?/,
  QUOTED,
  WORD,
  /./,
);

export const POSTGRES_TOKENS = anyOf(
  SPACE,
  /--[^\n\r]*|\/\*(?:\/\*.*?(?:\*\/|$)|.)*?(?:\*\/|$)/,
  /e'(?:[^'\\]|\\.|'')*'?|(\$\w*\$).*?(?:\1|$)/,
  QUOTED,
  WORD,
  /./,
);

/**
 * Splits a statement into tokens, without the comments and semicolons around it, so that it can stand in parentheses.
 * Whether it only reads is for the database to say.
 */
export function tokensOfStatement(sql: string, dialect: RegExp): string[] {
  if (sql.length > MAX_QUERY_LENGTH || sql.includes('\0')) {
    const message = `A query has at most ${MAX_QUERY_LENGTH} characters, none of them NUL. Send a simpler one.`;
    throw new ToolError(message, { code: 'sql_error' });
  }
  const tokens: string[] = sql.match(dialect) ?? [];
  const isCode = (token: string) => token !== ';' && !BLANK.test(token);
  const statement = tokens.slice(tokens.findIndex(isCode), tokens.findLastIndex(isCode) + 1);
  if (statement.length === 0 || statement.includes(';')) throw notOneStatement();
  return statement;
}
