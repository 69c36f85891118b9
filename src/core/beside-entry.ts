import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

/** Finds a file that a build has left beside the program's entry file, or above it in the same package. */
export function besideEntry(name: string, folder = dirname(resolve(process.argv[1] ?? '.'))): string | undefined {
  const path = join(folder, name);
  if (existsSync(path)) return path;
  const isTop = existsSync(join(folder, 'package.json')) || dirname(folder) === folder;
  return isTop ? undefined : besideEntry(name, dirname(folder));
}
