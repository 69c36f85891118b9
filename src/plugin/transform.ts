import { ToolwrightError } from '../core/errors.js';
import { mayNeedSchemas } from '../core/may-need-schemas.js';
import type { EmbedOptions, Embedder } from '../generator/index.js';
import { insert } from './insert.js';

/** The options of every build plugin. */
export interface PluginOptions {
  /** The tsconfig, or its directory. By default each file goes by the nearest, or by the reference that lists it. */
  tsconfig?: string;
}

/** How a build learns what a file's output depends on. */
export interface Watcher {
  file(path: string): void;
  /** A file that does not exist yet. */
  missing(path: string): void;
}

/** By their options. A server build and a client build in one process share a program, as do a watch's rounds. */
const embedders = new Map<string, Embedder>();

/** Gives the classes in a source their schemas. The compiler is loaded for the first file that may need it. */
export async function transform(path: string, text: string, options: EmbedOptions, watch: Watcher) {
  if (/[\\/]node_modules[\\/]/.test(path) || !mayNeedSchemas(text)) return undefined;
  const generator = await import('../generator/index.js');
  const key = JSON.stringify(options);
  const embedder = embedders.get(key) ?? new generator.Embedder({ ...options, bundles: true });
  embedders.set(key, embedder);

  const { insertions, errors, dependencies, missing } = embedder.embed(path, text);
  // Before any error, so that mending it starts another build.
  for (const file of dependencies) watch.file(file);
  for (const file of missing) watch.missing(file);
  if (errors.length > 0) throw new ToolwrightError('invalid_schema', errors.join('\n'));
  return insertions.length > 0 ? insert(path, text, insertions) : undefined;
}
