import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { writeFiles } from '../src/generator/fixtures/scratch.js';

const FIXTURES = resolve('test/fixtures/toolchain');
const PACKAGES =
  `typescript@6.0 tsc5@npm:typescript@5.9 tsc7@npm:typescript@7 @swc/core@1 tsx@4 esbuild jest@30 ts-jest@29
  vitest@4 class-validator class-transformer @types/node@20`.split(/\s+/);

let root: string;
let reference: string;

function attempt(cwd: string, command: string, env = {}) {
  const PATH = `${join(root, 'node_modules/.bin')}:${process.env.PATH}`;
  const { JEST_WORKER_ID: _, ...inherited } = process.env;
  const { status, stdout, stderr } = spawnSync(command, {
    cwd,
    shell: true,
    encoding: 'utf8',
    env: { ...inherited, PATH, ...env },
  });
  return { status, stdout: stdout.trim(), output: stdout + stderr };
}

function run(cwd: string, command: string, env = {}): string {
  const { status, stdout, output } = attempt(cwd, command, env);
  if (status !== 0) throw new Error(`${command} failed:\n${output}`);
  return stdout;
}

const tsc = (version: string) => `node ${join(root, 'node_modules', version, 'bin/tsc')}`;
const edit = (directory: string, file: string, change: (text: string) => string) =>
  writeFiles(directory, { [file]: change(readFileSync(join(directory, file), 'utf8')) });

interface Flavour {
  type: 'module' | 'commonjs';
  decorators: 'legacy' | 'standard';
}
const FLAVOURS: Flavour[] = [
  { type: 'module', decorators: 'legacy' },
  { type: 'commonjs', decorators: 'legacy' },
  { type: 'module', decorators: 'standard' },
  { type: 'commonjs', decorators: 'standard' },
];
const [ESM, CJS, STANDARD_ESM] = FLAVOURS;

/** A copy of the fixture app. Its `main.ts` registers generated schemas, and `bare.ts` does not. */
function app({ type, decorators }: Flavour): string {
  const directory = mkdtempSync(join(root, 'app-'));
  cpSync(join(FIXTURES, 'app'), join(directory, 'src'), { recursive: true });
  const legacy = decorators === 'legacy';
  const compilerOptions = {
    target: 'es2022',
    module: 'nodenext',
    strict: true,
    skipLibCheck: true,
    isolatedModules: true,
    sourceMap: true,
    types: ['node'],
    rootDir: 'src',
    outDir: 'dist',
    experimentalDecorators: legacy,
    emitDecoratorMetadata: legacy,
  };
  writeFiles(directory, {
    'package.json': { name: 'app', type, sideEffects: false },
    'tsconfig.json': { compilerOptions, include: ['src'] },
    'src/bare.ts': "import { observe } from './observe.js';\nvoid observe().then(console.log);",
  });
  if (!legacy) {
    // class-validator has only legacy decorators.
    rmSync(join(directory, 'src/dto.ts'));
    rmSync(join(directory, 'src/orders.ts'));
    edit(directory, 'src/observe.ts', (text) => text.replace(/import \{ Orders.*|, new Orders\(\)/g, ''));
  }
  return directory;
}

function generatedApp(flavour: Flavour): string {
  const directory = app(flavour);
  run(directory, 'toolwright generate');
  const main =
    "import { registerSchemas } from './toolwright.gen.js';\nimport { observe } from './observe.js';\nregisterSchemas();\nvoid observe().then(console.log);";
  writeFiles(directory, { 'src/main.ts': main });
  return directory;
}

function expectSame(output: string, { decorators }: Flavour): void {
  const expected = JSON.parse(reference);
  if (decorators === 'standard') delete expected.place;
  expect(JSON.parse(output)).toEqual(expected);
  expect(output).toBe(JSON.stringify(expected));
}

beforeAll(() => {
  root = mkdtempSync(join(tmpdir(), 'toolwright-toolchains-'));
  writeFiles(root, { 'package.json': { private: true } });
  run(process.cwd(), `npm pack --ignore-scripts --pack-destination ${root}`);
  run(root, `npm install --no-audit --no-fund --prefer-offline ./toolwright-*.tgz ${PACKAGES.join(' ')}`);

  // A published generic base, whose declaration files have lost its decorators, defaults and comments.
  const library = join(root, 'library');
  cpSync(join(FIXTURES, 'library'), join(library, 'src'), { recursive: true });
  writeFiles(library, {
    'package.json': {
      name: 'crud-library',
      version: '1.0.0',
      main: 'dist/index.js',
      files: ['dist'],
      peerDependencies: { toolwright: '*' },
    },
    'tsconfig.json': {
      compilerOptions: {
        target: 'es2022',
        module: 'nodenext',
        declaration: true,
        removeComments: true,
        skipLibCheck: true,
        experimentalDecorators: true,
        rootDir: 'src',
        outDir: 'dist',
      },
    },
  });
  run(library, `toolwright generate && ${tsc('tsc7')} && npm pack --pack-destination ..`);
  run(root, 'npm install --no-audit --no-fund --prefer-offline ./crud-library-1.0.0.tgz');

  reference = run(generatedApp(ESM), `${tsc('tsc7')} && node dist/main.js`);
});

afterAll(() => rmSync(root, { recursive: true, force: true }));

test('the schemas that every toolchain is held to are right', () => {
  const { search, other_search, update, list, count, place } = JSON.parse(reference);
  expect(search.inputSchema).toEqual({
    type: 'object',
    properties: {
      query: { type: 'string', description: 'Words to find.' },
      path: { type: 'string', enum: ['left', 'right'] },
      priority: { type: 'number', enum: [0, 1], default: 1, description: '0: Low; 1: High' },
      limit: { type: 'integer', minimum: 1, default: 10, description: 'Most results.' },
    },
    required: ['query'],
    additionalProperties: false,
  });
  expect(JSON.parse(search.text)).toEqual({ tool: 'search', query: 'q', priority: 1, limit: 10 });
  expect(Object.keys(other_search.inputSchema.properties)).toEqual(['ids']);
  expect(update.description).toBe('Update a row.');
  expect(update.inputSchema.properties).toMatchObject({
    id: { type: 'integer', description: "The row's id." },
    change: {
      properties: {
        patch: { properties: { name: { type: 'string' }, born: { format: 'date-time' } } },
        reason: { minLength: 3 },
      },
    },
    notify: { default: true },
  });
  expect(list.inputSchema.properties).toMatchObject({
    limit: { default: 20, maximum: 50, description: 'Most rows.' },
    after: {},
  });
  expect(count.inputSchema.properties).toEqual({ exact: { type: 'boolean', default: false } });
  expect(place.inputSchema.properties.lines).toMatchObject({
    description: 'What to send.',
    items: { properties: { sku: { minLength: 3 } } },
  });
  expect(place.text).toBe('["1 abc"]');
});

describe.each(FLAVOURS)('$type with $decorators decorators', (flavour) => {
  let directory: string;
  beforeAll(() => {
    directory = generatedApp(flavour);
  });

  test.each(['tsc5', 'typescript', 'tsc7'])('%s', (version) => {
    // The older compilers are slow to check types, so one flavour stands for the rest.
    const flags = version === 'tsc7' || flavour === ESM ? '' : '--noCheck';
    run(directory, `rm -rf dist && ${tsc(version)} ${flags}`);
    expectSame(run(root, `node ${directory}/dist/main.js`), flavour);
  });

  test('SWC', () => {
    const legacy = flavour.decorators === 'legacy';
    const transform = legacy ? { legacyDecorator: true, decoratorMetadata: true } : { decoratorVersion: '2023-11' };
    const options = {
      jsc: { target: 'es2022', parser: { syntax: 'typescript', decorators: true }, transform },
      module: { type: flavour.type === 'module' ? 'es6' : 'commonjs' },
    };
    const script = `const fs = require('fs');
      fs.mkdirSync('swc');
      for (const name of fs.readdirSync('src')) {
        const { code } = require('@swc/core').transformFileSync('src/' + name, ${JSON.stringify(options)});
        fs.writeFileSync('swc/' + name.replace(/ts$/, 'js'), code);
      }`;
    writeFiles(directory, { 'swc.cjs': script });
    expectSame(run(directory, 'node swc.cjs && node swc/main.js'), flavour);
  });

  test('a minified esbuild bundle, far from node_modules', () => {
    const away = mkdtempSync(join(tmpdir(), 'toolwright-bundle-'));
    const isEsm = flavour.type === 'module';
    const bundle = join(away, isEsm ? 'main.mjs' : 'main.cjs');
    // Any ES module bundle of CommonJS dependencies needs this.
    const banner = `--banner:js="import{createRequire as newRequire}from'module';const require=newRequire(import.meta.url);"`;
    run(
      directory,
      `esbuild src/main.ts --bundle --minify --platform=node --target=es2022 --outfile=${bundle} ${isEsm ? `--format=esm ${banner}` : ''}`,
    );
    try {
      expectSame(run(away, `node ${bundle}`), flavour);
    } finally {
      rmSync(away, { recursive: true });
    }
  });

  test('tsx, with and without generated schemas', () => {
    expectSame(run(directory, 'tsx src/main.ts'), flavour);
    expectSame(run(directory, 'tsx src/bare.ts'), flavour);
  });
});

describe('test runners, with no set-up', () => {
  const spec = (header: string) => `${header}
    import { writeFileSync } from 'node:fs';
    import { observe } from './observe.js';
    test('observe', async () => writeFileSync('observed.json', await observe()), 120_000);`;
  const observed = (directory: string) => readFileSync(join(directory, 'observed.json'), 'utf8');

  test.each([ESM, CJS, STANDARD_ESM])('ts-jest with coverage: $type, $decorators', (flavour) => {
    const directory = app(flavour);
    const useESM = flavour.type === 'module';
    const config = {
      transform: { '\\.ts$': ['ts-jest', { useESM }] },
      moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
      ...(useESM && { extensionsToTreatAsEsm: ['.ts'] }),
    };
    writeFiles(directory, {
      'jest.config.json': config,
      'src/app.test.ts': spec("import { test } from '@jest/globals';"),
    });
    run(directory, 'jest --coverage', useESM ? { NODE_OPTIONS: '--experimental-vm-modules' } : {});
    expectSame(observed(directory), flavour);
  });

  test.each([ESM, STANDARD_ESM])('vitest: $decorators', (flavour) => {
    const directory = app(flavour);
    writeFiles(directory, { 'src/app.test.ts': spec("import { test } from 'vitest';") });
    run(directory, 'vitest run');
    expectSame(observed(directory), flavour);
  });
});

describe('stale or missing schemas', () => {
  const swap = (text: string) => text.replace('from: string, to: string', 'to: string, from: string');

  test('compiled code that registers nothing names the command, with source maps too', () => {
    const directory = app(ESM);
    run(directory, tsc('tsc7'));
    for (const flags of ['', '--enable-source-maps']) {
      expect(attempt(directory, `node ${flags} dist/bare.js`).output).toMatch(/Search\.search.*toolwright generate/);
    }
  });

  test('two swapped strings are caught by --check and at run time', () => {
    const directory = generatedApp(ESM);
    edit(directory, 'src/tools.ts', swap);
    expect(attempt(directory, 'toolwright generate --check').status).toBe(1);
    const bundled = 'esbuild src/main.ts --bundle --platform=node --outfile=bundle.cjs && node bundle.cjs';
    for (const command of [`${tsc('tsc7')} && node dist/main.js`, 'tsx src/main.ts', bundled]) {
      expect(attempt(directory, command).output).toMatch(/were \(from, to\) and are now \(to\d?, from\)/);
    }
  });

  test.each(['tsc5', 'typescript', 'tsc7'])('%s refuses to build once an imported type has changed', (version) => {
    const directory = generatedApp(ESM);
    edit(directory, 'src/types.ts', (text) => text.replace("'left'", "'left' | 'up'"));
    expect(attempt(directory, tsc(version)).output).toContain(
      'Search.search has changed. Run `npx toolwright generate`',
    );
  });

  test('a cached start runs no compiler, and an edit to an imported type is seen', () => {
    const directory = app(CJS);
    const cache = join(root, 'node_modules/.cache/toolwright');
    run(directory, 'tsx src/bare.ts');
    expect(readdirSync(cache).length).toBeGreaterThan(0);

    const spy = `require('child_process').execFileSync = () => { throw new Error('generated again'); };
      process.on('exit', () => Object.keys(require.cache).some((file) => /typescript(-json-schema)?\\//.test(file)) && process.exit(9));`;
    writeFiles(directory, { 'spy.cjs': spy });
    expectSame(run(directory, 'node --require ./spy.cjs --import tsx src/bare.ts'), CJS);

    edit(directory, 'src/types.ts', (text) => text.replace("'left'", "'up'"));
    expect(JSON.parse(run(directory, 'tsx src/bare.ts')).search.inputSchema.properties.path.enum).toEqual([
      'up',
      'right',
    ]);
  });
});
