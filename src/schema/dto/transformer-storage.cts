// class-transformer keeps its metadata in a private module, so the copy that the application wrote to must be found.
import type * as Modules from 'node:module';
import type * as Transformer from 'class-transformer';

interface StorageModule {
  defaultMetadataStorage?: { _exposeMetadatas: Map<unknown, unknown> };
}

const STORAGE_FILE = /class-transformer[\\/]\w+[\\/]storage\.js$/;
const VALIDATOR_FILE = /class-validator[\\/].*MetadataStorage\.js$/;

/** Outside a bundle, Node lists every copy that is loaded, and none is loaded for an application that has no use for it. */
function loadedStorages(): object[] | undefined {
  // Under a loader such as tsx, this file's own `require` may have no cache.
  const { cache } = (require('node:module') as typeof Modules).createRequire(module.filename);
  const files = Object.keys(cache);
  const storages = files
    .filter((file) => file.endsWith('storage.js') && STORAGE_FILE.test(file))
    .flatMap((file) => (cache[file]?.exports as StorageModule | undefined)?.defaultMetadataStorage ?? []);
  if (storages.length > 0) return storages;
  // class-validator shows itself globally. If Node did not load it, class-transformer may be out of sight with it.
  const hidden = 'classValidatorMetadataStorage' in globalThis && !files.some((file) => VALIDATOR_FILE.test(file));
  return hidden ? undefined : [];
}

/** A bundler picks one of three builds for the application's import. A probe shows which. */
function bundledStorages(): object[] | undefined {
  const probe = { constructor: () => undefined };
  (require('class-transformer') as typeof Transformer).Expose()(probe, 'probe');
  const builds = [
    () => require('class-transformer/cjs/storage.js') as StorageModule,
    () => require('class-transformer/esm5/storage.js') as StorageModule,
    () => require('class-transformer/esm2015/storage.js') as StorageModule,
  ];
  for (const load of builds) {
    const storage = load().defaultMetadataStorage;
    if (storage?._exposeMetadatas.has(probe.constructor)) return [storage];
  }
  return undefined;
}

let bundled: object[] | undefined;

/** The metadata stores in use, or `undefined` when one may exist that cannot be reached. */
export function transformerStorages(): object[] | undefined {
  // Bundlers give a module no file name.
  return module.filename ? loadedStorages() : (bundled ??= bundledStorages());
}
