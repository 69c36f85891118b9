// Node runs these on a thread of their own, for `import`.
import type { InitializeHook, LoadHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import { type EmittedFile, TYPESCRIPT, compiled, compiledFiles } from './compiled.js';

export const initialize: InitializeHook<Map<string, EmittedFile>> = (files) => {
  for (const entry of files) compiledFiles.set(...entry);
};

export const load: LoadHook = (url, context, next) => {
  if (!url.startsWith('file:') || !TYPESCRIPT.test(new URL(url).pathname)) return next(url, context);
  const path = fileURLToPath(url);
  const file = compiled(path);
  return { format: 'module', source: file.format === 'module' ? file.code : facade(path, file), shortCircuit: true };
};

/** Node would look for a CommonJS file's exports in its text on disk, which here is TypeScript. */
function facade(path: string, { exports }: EmittedFile): string {
  const quote = JSON.stringify;
  return [
    `import { createRequire } from 'node:module';`,
    `const loaded = createRequire(import.meta.url)(${quote(path)});`,
    ...exports.map(
      (name, index) => `const _${index} = loaded[${quote(name)}]; export { _${index} as ${quote(name)} };`,
    ),
    exports.includes('default') ? '' : 'export default loaded;',
  ].join('\n');
}
