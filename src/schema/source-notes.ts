import { createHash } from 'node:crypto';

/** What a module's schemas were read from, so that a start can tell whether they still hold. */
export interface SourceNotes {
  /** The name of the package. Paths are from its folder. */
  name?: string | undefined;
  module: string;
  tsconfig: string;
  /** Where toolsets were looked for; the whole project, when there are none. */
  paths: string[];
  tools: ToolDigests;
  /** The digest of each file that was read. */
  files: Record<string, string>;
  /** What brings the module up to date, if `generate` does not. */
  remedy?: string;
}

/** By `Class.method`, the digest of its schemas in each class of that name. */
export type ToolDigests = Record<string, string[]>;

/** A checkout may change line endings, and the compiler drops a byte order mark. */
export const digestOf = (text: string): string =>
  createHash('sha256')
    .update(text.replace(/^\uFEFF|\r/g, ''))
    .digest('hex')
    .slice(0, 12);
