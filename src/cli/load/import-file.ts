import Module, { createRequire, register } from 'node:module';
import { sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { builtFile } from '../../core/built-file.js';
import { TYPESCRIPT, compiled, compiledFiles } from './compiled.js';

type Exports = Record<string, unknown>;

interface CommonJsModule {
  _compile(code: string, path: string): void;
}

let isHooked = false;
let isShared = false;

/**
 * Gives a CommonJS module the build of this package that the command line runs on. Two builds would each keep their
 * own registered secrets, tracer and current call.
 */
function shareOwnBuild(): void {
  if (isShared) return;
  isShared = true;
  const [commonJs, esm] = [builtFile('cjs') + sep, builtFile('esm') + sep];
  const loader = Module as unknown as { _resolveFilename: (...parameters: unknown[]) => string };
  const resolve = loader._resolveFilename.bind(loader);
  loader._resolveFilename = (...parameters) => {
    const path = resolve(...parameters);
    return path.startsWith(commonJs) ? esm + path.slice(commonJs.length) : path;
  };
}

function hookTypeScript(require: NodeJS.Require): void {
  if (isHooked) return;
  isHooked = true;
  process.setSourceMapsEnabled(true);
  for (const extension of ['.ts', '.tsx', '.cts', '.mts']) {
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- Node 20 has no other hook for `require`.
    require.extensions[extension] = (module, path) =>
      (module as unknown as CommonJsModule)._compile(compiled(path, 'commonjs').code, path);
  }
  register(pathToFileURL(builtFile('esm/cli/import-hooks.js')), { data: compiledFiles });
}

/** Runs a TypeScript or JavaScript file, ESM or CommonJS, and gives its exports. */
export async function importFile(path: string): Promise<Exports> {
  shareOwnBuild();
  if (TYPESCRIPT.test(path)) {
    const { format } = compiled(path);
    const require = createRequire(path);
    hookTypeScript(require);
    if (format === 'commonjs') return asExports(require(path));
  }
  const exports = (await import(pathToFileURL(path).href)) as Exports;
  // `import` only guesses at a CommonJS file's names.
  const commonJs = createRequire(path).cache[path];
  return commonJs ? asExports(commonJs.exports) : exports;
}

/** `module.exports = new Toolset()` is a default export. */
function asExports(value: unknown): Exports {
  const isPlain = [null, Object.prototype].includes(Object.getPrototypeOf(Object(value)) as object | null);
  return isPlain && !('execute' in Object(value)) ? (Object(value) as Exports) : { default: value };
}
