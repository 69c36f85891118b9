import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as secrets from '../../core/secrets.js';
import * as spans from '../../core/spans.js';

type Core = typeof secrets & typeof spans;

/**
 * The span slot and the secrets of each copy of the package in this process. The module may use the CommonJS build, or
 * another install than the command's own, and each has its own state.
 */
export async function libraryCopies(file: string, loadedFiles: string[]): Promise<Core[]> {
  const { cache, resolve: resolver } = createRequire(resolve(file));
  const load = (path: string): unknown => cache[path]?.exports ?? import(pathToFileURL(path).href);
  const installed = (resolver.paths('toolwright') ?? [])
    .map((folder) => join(folder, 'toolwright/dist/esm/src/core/spans.js'))
    .find((path) => existsSync(path));

  const copies = new Map<unknown, Core>([[spans.spans, { ...secrets, ...spans }]]);
  for (const path of new Set([...loadedFiles, ...Object.keys(cache), installed ? realpathSync(installed) : ''])) {
    if (!/[\\/]src[\\/]core[\\/]spans\.[jt]s$/.test(path)) continue;
    const secretsPath = path.replace(/spans(?=\.[jt]s$)/, 'secrets');
    if (!existsSync(secretsPath)) continue;
    const copy = Object.assign({}, await load(path), await load(secretsPath)) as Partial<Core>;
    if (copy.spans && copy.removeSecrets) copies.set(copy.spans, copy as Core);
  }
  return [...copies.values()];
}
