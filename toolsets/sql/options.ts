import { ToolwrightError } from '../../src/index.js';
import { checkedLimits as checkedToolsetLimits } from '../limits.js';
import type { SqlAccess, SqlLimits } from './connection.js';
import type { SheetFiles, SheetReading } from './files/options.js';

export interface GuidanceLimits {
  /** The most tokens of tables and values in a model's instructions; 2,000 by default. */
  maxGuidanceTokens: number;
}

/** The database of `SqlTools`, what of it is visible, and the limits of a query. */
export type SqlToolsOptions = SqlAccess &
  Partial<SqlLimits & GuidanceLimits> & {
    /** Whether guidance, samples and notes name stored values. They do unless calls are guarded or `runQuery` is overridden. */
    showValues?: boolean;
  } & (
    | { /** The path of a SQLite file. */ sqlite: string; postgres?: undefined; files?: undefined }
    | { /** A `postgres://` URL. */ postgres: string; sqlite?: undefined; files?: undefined }
    | {
        /** CSV, TSV and XLSX files, each file or sheet of which is a table. */
        files: SheetFiles;
        /** Settings for every file that has none of its own. */
        reading?: SheetReading;
        /** The most bytes in a file, or in a workbook once expanded; 1 GiB by default. */
        maxFileBytes?: number;
        sqlite?: undefined;
        postgres?: undefined;
      }
  );

type Limits = SqlLimits & GuidanceLimits & { maxFileBytes: number };

const DEFAULT_LIMITS: Limits = {
  maxRows: 200,
  maxBytes: 40_000,
  maxValueLength: 2_000,
  timeoutMs: 10_000,
  maxMemoryBytes: 256 * 2 ** 20,
  maxConnections: 4,
  maxGuidanceTokens: 2_000,
  maxFileBytes: 2 ** 30,
};

/** What timers and both databases can take; a larger limit, such as `Infinity`, means this. */
const CEILINGS: Record<string, number> = { timeoutMs: 2 ** 31 - 2_000, maxValueLength: 2 ** 28 };

export const invalid = (problem: string) => new ToolwrightError('invalid_sql_options', `SqlTools: ${problem}.`);

/** Checks the options, and gives their limits with the defaults filled in. */
export function checkedLimits(options: SqlToolsOptions): Limits {
  if ([options.sqlite, options.postgres, options.files].filter(Boolean).length !== 1) {
    throw invalid(
      'give either { sqlite: path }, { postgres: url } or { files: path }. If it comes from the environment, is it set?',
    );
  }
  const limits = checkedToolsetLimits(
    'SqlTools',
    options,
    DEFAULT_LIMITS,
    ['sqlite', 'postgres', 'files', 'reading', 'tables', 'functions', 'showValues'],
    {
      invalid,
      ceilingOf: (key) => CEILINGS[key] ?? 2 ** 40,
    },
  );
  for (const key of ['tables', 'functions'] as const) {
    if (options[key] !== undefined && !Array.isArray(options[key])) throw invalid(`${key} must be an array of names`);
  }
  if (typeof (options.showValues ?? true) !== 'boolean') throw invalid('showValues must be true or false');
  return limits;
}
