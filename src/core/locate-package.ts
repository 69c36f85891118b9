import { dirname, resolve } from 'node:path';
import { ownFolder } from './own-folder.cjs';

/**
 * The main file of a package that only another thread or process loads. It is looked for when the program runs, since a
 * bundler would turn `require.resolve` into an id of its own.
 *
 * @param from The folder to look from. A bundle may not know its own, so the program's is tried next.
 */
export function locatePackage(name: string, from = ownFolder()): string {
  const paths = [from, dirname(process.argv[1] ?? '.')].filter(Boolean);
  // webpack replaces a `createRequire` that is imported.
  return process.getBuiltinModule('node:module').createRequire(resolve('index.js')).resolve(name, { paths });
}
