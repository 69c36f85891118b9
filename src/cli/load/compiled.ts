// eslint-disable-next-line no-restricted-imports -- the compiler's process and its cache are shared with @tool.
import { cachedReport } from '../../decorators/source-cache.js';
// eslint-disable-next-line no-restricted-imports -- as above.
import type { EmitRequest, EmittedFile } from '../../schema/source-report.js';

export type { EmittedFile };

export const TYPESCRIPT = /\.[cm]?tsx?$/;

/** Each file that this thread has had compiled, by its path. */
export const compiledFiles = new Map<string, EmittedFile>();

/** A file's JavaScript. Asking for one file compiles all that it imports too. */
export function compiled(path: string, emit: EmitRequest['emit'] = 'native'): EmittedFile {
  const isUsable = (file?: EmittedFile) => file && (emit === 'native' || file.format === 'commonjs');
  if (!isUsable(compiledFiles.get(path))) {
    for (const entry of Object.entries(cachedReport({ files: [path], emit }).files)) compiledFiles.set(...entry);
  }
  return compiledFiles.get(path) ?? { format: 'commonjs', code: '', exports: [], constructors: {} };
}
