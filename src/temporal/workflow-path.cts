import { join } from 'node:path';

/** The workflow's folder, which an ES module could not name without `import.meta`. */
export function workflowPath(): string {
  return join(__dirname, 'workflow');
}
