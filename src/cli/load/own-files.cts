import { join } from 'node:path';

/** A path from the command line's own folder, which an ES module could not name without `import.meta`. */
export function besideCli(path: string): string {
  return join(__dirname, '..', path);
}

export function ownVersion(): string {
  return (require('toolwright/package.json') as { version: string }).version;
}
