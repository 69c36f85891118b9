import { checkedLimits, invalidOptions } from '../limits.js';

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

/** The limits on reading one PDF, DOCX or HTML document. */
export interface ParseLimits {
  /** The size of its file. Its text may be a quarter of this, and a DOCX's unpacked XML half. */
  maxDocumentBytes: number;
  /** The processor time for a PDF or DOCX. */
  maxParseMs: number;
}

export const PARSE_LIMITS: ParseLimits = { maxDocumentBytes: 64 * 2 ** 20, maxParseMs: 10_000 };

/** The limits of `FileTools`. `Infinity` lifts one. */
export interface FileLimits extends ParseLimits {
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

/** The folder that `FileTools` works in, and its limits. */
export type FileToolsOptions = FolderOptions & Partial<FileLimits>;

export const FILE_LIMITS: FileLimits = {
  ...PARSE_LIMITS,
  maxChars: 40_000,
  maxEntries: 500,
  maxMatches: 100,
  timeoutMs: 20_000,
  maxWriteBytes: 10 * 2 ** 20,
};

const isList = (value: unknown) => Array.isArray(value) && value.every((item) => item && typeof item === 'string');

/** Checks the options of a toolset over a folder, and gives its limits. `ownLists` names its other lists of globs. */
export function checkedOptions<Limits extends Record<keyof Limits, number>>(
  toolset: string,
  options: FolderOptions & Partial<NoInfer<Limits>>,
  defaults: Limits,
  ownLists: string[] = [],
  others: string[] = [],
): Limits {
  const given = { ...options } as Record<string, unknown>;
  if (typeof given.root !== 'string' || !given.root) {
    throw invalidOptions(toolset, 'give { root: path }. If it comes from the environment, is it set?');
  }
  const lists = ['hide', 'show', 'skip', ...ownLists];
  const faulty = lists.find((key) => given[key] !== undefined && !isList(given[key]));
  if (faulty) throw invalidOptions(toolset, `${faulty} must be an array of globs, none of them empty`);
  return checkedLimits(toolset, options, defaults, ['root', ...lists, ...others]);
}
