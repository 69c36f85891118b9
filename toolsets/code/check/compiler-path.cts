import { createRequire } from 'node:module';

/** Where the schema generator's own TypeScript is. It is loaded only in a worker thread. */
export const compilerPath = (): string =>
  createRequire(require.resolve('typescript-json-schema')).resolve('typescript');
