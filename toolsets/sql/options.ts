import { ToolwrightError } from '../../src/index.js';
import { checkedLimits as checkedToolsetLimits } from '../limits.js';
import type { SqlAccess, SqlLimits } from './connection.js';

export type SqlToolsOptions = SqlAccess &
  Partial<SqlLimits> &
  (
    | { /** The path of a SQLite file. */ sqlite: string; postgres?: undefined }
    | { /** A `postgres://` URL. */ postgres: string; sqlite?: undefined }
  );

const DEFAULT_LIMITS: SqlLimits = {
  maxRows: 200,
  maxBytes: 40_000,
  maxValueLength: 2_000,
  timeoutMs: 10_000,
  maxMemoryBytes: 256 * 2 ** 20,
  maxConnections: 4,
};

/** What timers and both databases can take; a larger limit, such as `Infinity`, means this. */
const CEILINGS: Partial<SqlLimits> = { timeoutMs: 2 ** 31 - 2_000, maxValueLength: 2 ** 28 };

const invalid = (problem: string) => new ToolwrightError('invalid_sql_options', `SqlTools: ${problem}.`);

/** Checks the options, and gives their limits with the defaults filled in. */
export function checkedLimits(options: SqlToolsOptions): SqlLimits {
  if (!options.sqlite === !options.postgres) {
    throw invalid('give either { sqlite: path } or { postgres: url }. If it comes from the environment, is it set?');
  }
  const limits = checkedToolsetLimits(
    'SqlTools',
    options,
    DEFAULT_LIMITS,
    ['sqlite', 'postgres', 'tables', 'functions'],
    {
      invalid,
      ceilingOf: (key) => CEILINGS[key] ?? 2 ** 40,
    },
  );
  for (const key of ['tables', 'functions'] as const) {
    if (options[key] !== undefined && !Array.isArray(options[key])) throw invalid(`${key} must be an array of names`);
  }
  return limits;
}
