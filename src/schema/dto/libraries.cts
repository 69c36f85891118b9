// Finds the copies of class-validator and class-transformer that the application's decorators came from.
import type * as Modules from 'node:module';
import type * as Transformer from 'class-transformer';
import type { MetadataStorage } from 'class-transformer/types/MetadataStorage.js';
import type * as Validator from 'class-validator';

export interface TransformerCopy {
  library: typeof Transformer;
  /** Private to the library, which has no other way to say what a class declares. */
  storage: MetadataStorage;
}

interface StorageModule {
  defaultMetadataStorage: MetadataStorage;
}

/** Bundlers give a module no file name. */
export const isBundled = !module.filename;

/** The exports of a file in each copy that Node has loaded, outermost first. It loads nothing. */
function loaded<T>(file: RegExp): T[] {
  // Under a loader such as tsx, this file's own `require` may have no cache.
  const { cache } = (require('node:module') as typeof Modules).createRequire(module.filename);
  const files = Object.keys(cache).filter((name) => file.test(name));
  return files.sort((a, b) => a.length - b.length || a.localeCompare(b)).map((name) => cache[name]?.exports as T);
}

/** class-validator shows itself globally once one of its decorators has run. */
const usesValidator = (): boolean => 'classValidatorMetadataStorage' in globalThis;

let validator: typeof Validator | undefined;

export function loadedValidator(): typeof Validator | undefined {
  if (validator || !usesValidator()) return validator;
  if (isBundled) return (validator = require('class-validator') as typeof Validator);
  return (validator = loaded<typeof Validator>(/class-validator[\\/]cjs[\\/]index\.js$/)[0]);
}

/** A bundler picks one of three builds for the application's import. A probe shows which. */
function bundledTransformer(): TransformerCopy[] {
  const library = require('class-transformer') as typeof Transformer;
  class Probe extends Object {}
  library.Expose()(Probe.prototype, 'probe');
  const builds = [
    require('class-transformer/cjs/storage.js'),
    require('class-transformer/esm5/storage.js'),
    require('class-transformer/esm2015/storage.js'),
  ] as StorageModule[];
  return builds.flatMap(({ defaultMetadataStorage: storage }) =>
    storage.getExposedMetadatas(Probe).length > 0 ? [{ library, storage }] : [],
  );
}

let bundled: TransformerCopy[] | undefined;

export function loadedTransformers(): TransformerCopy[] {
  if (isBundled) return (bundled ??= bundledTransformer());
  const libraries = loaded<typeof Transformer>(/class-transformer[\\/]cjs[\\/]index\.js$/);
  const storages = loaded<StorageModule>(/class-transformer[\\/]cjs[\\/]storage\.js$/);
  return storages.flatMap(({ defaultMetadataStorage: storage }, index) => {
    const library = libraries[index];
    return library ? [{ library, storage }] : [];
  });
}

/** Whether the application uses a copy of either library that is not among those above. */
export function hasHiddenCopy(): boolean {
  return isBundled ? loadedTransformers().length === 0 : usesValidator() && !loadedValidator();
}
