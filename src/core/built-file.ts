import { join } from 'node:path';
import { ownFolder } from './own-folder.cjs';

/** A path from this package's dist/, for a file that is started or served rather than imported. */
export function builtFile(path: string): string {
  // The package's own tests run from its source.
  return join(ownFolder().replace(/src[\\/]core$/, 'dist'), path);
}
