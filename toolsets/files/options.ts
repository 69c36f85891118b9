import { ToolwrightError } from '../../src/index.js';

/** Which files a model may see. A pattern with no `/` matches a name at any depth; one with `/` starts at the root. */
export interface FolderOptions {
  /** The folder that paths are relative to, and that nothing may leave. */
  root: string;
  /** Globs to hide, besides `.env`, `.git` and the other defaults. */
  hide?: string[];
  /** Globs to show although they are hidden, such as `.env.example`. */
  show?: string[];
  /** Folders that are entered only when asked for by path. The default is `['node_modules']`. */
  skip?: string[];
}

export interface FileLimits {
  /** Characters in a result, before its note. */
  maxChars: number;
  /** Paths in a listing. */
  maxEntries: number;
  /** Matches in a search result. */
  maxMatches: number;
  /** How long a listing, read or search may take. */
  timeoutMs: number;
  /** The size of a file that may be written or edited. */
  maxWriteBytes: number;
}

export type FileToolsOptions = FolderOptions & Partial<FileLimits>;

export const FILE_LIMITS: FileLimits = {
  maxChars: 40_000,
  maxEntries: 500,
  maxMatches: 100,
  timeoutMs: 20_000,
  maxWriteBytes: 10 * 2 ** 20,
};

const LISTS = ['hide', 'show', 'skip'];

export const invalidOptions = (owner: string, problem: string, cause?: unknown): ToolwrightError =>
  new ToolwrightError('invalid_folder_options', `${owner}: ${problem}.`, { cause });

const isList = (value: unknown) => Array.isArray(value) && value.every((item) => item && typeof item === 'string');

/** Checks the options of a toolset over a folder, and gives their settings with the defaults filled in. */
export function checkedSettings<T extends object>(owner: string, options: FolderOptions & Partial<T>, defaults: T): T {
  const given = { ...options } as Record<string, unknown>;
  if (typeof given.root !== 'string' || !given.root) {
    throw invalidOptions(owner, 'give { root: path }. If it comes from the environment, is it set?');
  }
  const settings = { ...defaults } as Record<string, unknown>;
  const known = ['root', ...LISTS, ...Object.keys(defaults)];
  for (const [key, value] of Object.entries(given)) {
    // A misspelt `hide` would otherwise show what it was meant to hide.
    if (!known.includes(key))
      throw invalidOptions(owner, `there is no option "${key}". The options are ${known.join(', ')}`);
    if (value === undefined || key === 'root') continue;
    if (typeof settings[key] === 'number') {
      if (typeof value !== 'number' || !(value >= 1)) throw invalidOptions(owner, `${key} must be a number from 1 up`);
      settings[key] = Math.floor(value);
    } else {
      if (!isList(value)) throw invalidOptions(owner, `${key} must be an array of strings, none of them empty`);
      if (key in settings) settings[key] = value;
    }
  }
  return settings as T;
}
