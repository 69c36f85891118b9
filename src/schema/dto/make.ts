import type { Issue } from '../../core/tool.js';

/** Where construction has got to, and what it could not make. */
export interface Progress {
  path: (string | number)[];
  issues: Issue[];
  /** The instances from transforms that have been entered, since those may form a cycle. */
  entered?: Set<object>;
}

/** Makes the value that some JSON stands for. JSON of the wrong type is the schema's to report, and passes through. */
export type Make = (json: unknown, progress: Progress) => unknown;
