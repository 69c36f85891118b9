import { resolve } from 'node:path';
import { type UnpluginBuildContext, type UnpluginContext, createUnplugin } from 'unplugin';
import { messageOf } from '../core/errors.js';
import { SOURCE_FILE, TELLTALE } from '../core/may-need-schemas.js';
import { type PluginOptions, type Watcher, transform } from './transform.js';
import { ViteCaches } from './vite-caches.js';

/** Rollup leaves a `require` as it is, and so does Vite's development server. */
const RUNS_REQUIRE = new Set(['esbuild', 'webpack', 'rspack', 'rolldown']);

function watcherOf(context: UnpluginBuildContext): Watcher {
  const native = context.getNativeBuildContext?.();
  const loader = (native && 'loaderContext' in native ? native.loaderContext : undefined) as
    { addMissingDependency(path: string): void } | undefined;
  const file = (path: string) => context.addWatchFile(path);
  return { file, missing: loader ? (path: string) => loader.addMissingDependency(path) : file };
}

/** The plugin for each bundler that unplugin serves. */
export const bundlers = createUnplugin<PluginOptions | undefined, false>((options, meta: { framework: string }) => {
  const settings = { tsconfig: options?.tsconfig, requires: RUNS_REQUIRE.has(meta.framework) };
  const caches = new ViteCaches();

  async function handler(this: UnpluginBuildContext & UnpluginContext, text: string, id: string) {
    const path = resolve(id);
    try {
      return await transform(path, text, settings, caches.watcherFor(path) ?? watcherOf(this));
    } catch (error) {
      // Where a plugin throws, esbuild forgets the files that it was to watch.
      this.error(messageOf(error));
      return undefined;
    }
  }

  const filter = { id: { include: SOURCE_FILE, exclude: /^\0|[\\/]node_modules[\\/]/ }, code: TELLTALE };
  // `enforce` is for Vite and webpack, and `order` for Rollup: the types must still be there.
  const hook = { order: 'pre', filter, handler };
  return {
    name: 'toolwright',
    enforce: 'pre',
    transform: hook,
    esbuild: { onLoadFilter: SOURCE_FILE },
    rollup: { shouldTransformCachedModule: ({ code }: { code: string }) => TELLTALE.test(code) || null },
    vite: caches.hooks,
  };
});
