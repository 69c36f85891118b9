import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { builtFile } from '../core/built-file.js';

interface Manifest {
  version: string;
  dependencies?: object;
  optionalDependencies?: object;
}

/** Where a package is installed, as seen from a folder. */
export function folderOf(name: string, from = builtFile('.')): string | undefined {
  const places = createRequire(join(realpathSync(from), 'index.js')).resolve.paths(name) ?? [];
  return places.map((place) => join(place, name)).find((folder) => existsSync(join(folder, 'package.json')));
}

export const manifestIn = (folder: string) =>
  JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest;

function withDependencies(name: string): string[] {
  const folders = new Set([folderOf(name) ?? []].flat());
  for (const folder of folders) {
    const { dependencies, optionalDependencies } = manifestIn(folder);
    const found = Object.keys({ ...dependencies, ...optionalDependencies }).flatMap((it) => folderOf(it, folder) ?? []);
    // Packages that need each other would have ever longer paths through their links.
    const known = new Set([...folders].map((it) => realpathSync(it)));
    for (const next of found) if (!known.has(realpathSync(next))) folders.add(next);
  }
  return [...folders];
}

/** The installed packages that only another thread or process loads, so that no tracing of imports finds them. */
export function untracedPackages(): string[] {
  const engine = withDependencies('quickjs-emscripten');
  // A script's types are checked by the generator's compiler.
  const generator = engine.length > 0 ? folderOf('typescript-json-schema') : undefined;
  const compiler = generator ? [generator, folderOf('typescript', generator) ?? []].flat() : [];
  const parsers = ['pdfjs-dist', 'mammoth', 'jszip', 'htmlparser2'].flatMap(withDependencies);
  return [...engine, ...compiler, ...withDependencies('libsql'), ...parsers];
}
