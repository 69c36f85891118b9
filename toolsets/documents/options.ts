import type { FolderOptions } from '../files/options.js';

/** The limits of `DocumentTools`. `Infinity` lifts one. */
export interface DocumentLimits {
  /** Characters in one excerpt. */
  excerptLength: number;
  /** Documents up to this size in all are indexed in memory. More than that are read through for each search. */
  maxIndexBytes: number;
  /** How long a search may take. */
  timeoutMs: number;
}

/** The documents to search, and the limits of a search. */
export type DocumentToolsOptions = FolderOptions &
  Partial<DocumentLimits> & {
    /** Globs of the files to search. The default is Markdown and text. */
    include?: string[];
  };

export const DEFAULTS: DocumentLimits = {
  excerptLength: 1000,
  maxIndexBytes: 4 * 2 ** 20,
  timeoutMs: 60_000,
};
