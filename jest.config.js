const jsc = {
  target: 'es2023',
  parser: { syntax: 'typescript', decorators: true },
  transform: { legacyDecorator: true, decoratorMetadata: true },
};

/** `*.slow.test.ts` installs packages or needs a server, and `*.live.test.ts` a model: each has its own command. */
const suite = process.env.SUITE;

export default {
  testEnvironment: 'node',
  maxWorkers: '100%',
  // Node never frees the modules of a finished ESM test file.
  workerIdleMemoryLimit: '1GB',
  testTimeout: suite ? 600_000 : 60_000,
  roots: ['src', 'toolsets', 'examples', 'test'],
  testRegex: suite ? `\\.${suite}\\.test\\.ts$` : '(?<!\\.slow|\\.live)\\.test\\.ts$',
  testPathIgnorePatterns: ['/node_modules/', '/fixtures/'],
  modulePathIgnorePatterns: ['/fixtures/.*/package\\.json$'],
  extensionsToTreatAsEsm: ['.ts', '.mts'],
  moduleFileExtensions: ['js', 'ts', 'cjs', 'cts', 'mjs', 'mts', 'json', 'node'],
  moduleNameMapper: {
    // Fastify's middleware plugin requires an ES module release of it, which jest cannot do before Node 24.9.
    '^path-to-regexp$': '<rootDir>/node_modules/path-to-regexp',
    '^toolwright$': '<rootDir>/src/index.ts',
    '^toolwright/toolsets/(\\w+)$': '<rootDir>/toolsets/$1/index.ts',
    '^toolwright/(\\w+)$': '<rootDir>/src/$1/index.ts',
    '^(\\.{1,2}/.*)\\.js$': ['$1.js', '$1.ts'],
    '^(\\.{1,2}/.*)\\.cjs$': ['$1.cjs', '$1.cts'],
    '^(\\.{1,2}/.*)\\.mjs$': ['$1.mjs', '$1.mts'],
  },
  transform: { '\\.[cm]?ts$': ['@swc/jest', { jsc }] },
};
