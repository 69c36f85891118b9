import type { Embed } from '../../src/index.js';
import { type FolderOptions, PARSE_LIMITS, type ParseLimits } from '../files/options.js';

/** The limits of `DocumentTools`. `Infinity` lifts one. */
export interface DocumentLimits extends ParseLimits {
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
    /** Globs of the files to search. The default is Markdown, text, PDF, DOCX and HTML. */
    include?: string[];
    /** Ranks by meaning as well as by words. It is given the text of every passage, once. */
    embed?: Embed;
  };

export const DEFAULTS: DocumentLimits = {
  ...PARSE_LIMITS,
  excerptLength: 1000,
  maxIndexBytes: 4 * 2 ** 20,
  timeoutMs: 60_000,
};
