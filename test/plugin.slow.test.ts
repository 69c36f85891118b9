import { type ChildProcess, execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeFiles } from '../src/generator/fixtures/scratch.js';

const PACKAGES = `typescript@6.0 @types/node@20 class-validator class-transformer esbuild vite@8 vitest@4 rollup@4
  rollup-plugin-esbuild webpack@5 swc-loader @swc/core@1 @rspack/core@2 next@16 react react-dom @types/react
  quickjs-emscripten tsx@4`.split(/\s+/);
const EXPECTED = JSON.parse(readFileSync('test/fixtures/embedded/expected.json', 'utf8'));

let root: string;
let reference: object;
let env: NodeJS.ProcessEnv;
const started: ChildProcess[] = [];

const run = (cwd: string, command: string) => execSync(command, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim();
const setMode = (directory: string, type: string) =>
  writeFiles(directory, { 'src/mode.ts': `export type Mode = ${type};` });

/** Starts a process, and gives a function that returns all that it has printed. */
function start(cwd: string, command: string, more = {}) {
  const child = spawn(command, { cwd, env: { ...env, ...more }, shell: true, detached: true });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  started.push(child);
  return () => output;
}

async function until(read: () => string | Promise<string>, wanted: string) {
  let last = '';
  for (let tries = 0; tries < 150 && !last.includes(wanted); tries++) {
    await sleep(200);
    last = await Promise.resolve(read()).catch(String);
  }
  expect(last).toContain(wanted);
}

/** Both fixtures, and a tool whose type is two files away. */
function app(bundler?: string): string {
  const directory = mkdtempSync(join(root, 'app-'));
  cpSync('test/fixtures/toolchain/app', join(directory, 'src/app'), { recursive: true });
  cpSync('test/fixtures/embedded', join(directory, 'src/embedded'), { recursive: true });
  cpSync('test/fixtures/bundlers', directory, { recursive: true });
  const compilerOptions = {
    ...{ target: 'es2022', module: 'preserve', moduleResolution: 'bundler', strict: true, skipLibCheck: true },
    ...{ experimentalDecorators: true, types: ['node'] },
  };
  writeFiles(directory, {
    'package.json': { name: 'app', type: 'module', sideEffects: false },
    'tsconfig.json': { compilerOptions, include: ['src'] },
  });
  setMode(directory, "'first' | 'other'");
  // These two cannot load a module late, and refuse this cycle.
  if (bundler === 'vite' || bundler === 'rollup')
    run(directory, "sed -i 's/Math.min(...prices)/3/' src/embedded/stamp.ts");
  return directory;
}

beforeAll(() => {
  root = realpathSync(mkdtempSync(join(tmpdir(), 'toolwright-plugin-')));
  const { JEST_WORKER_ID, NODE_ENV, ...inherited } = process.env;
  env = { ...inherited, PATH: `${root}/node_modules/.bin:${process.env.PATH}`, NEXT_TELEMETRY_DISABLED: '1' };
  writeFiles(root, { 'package.json': { private: true } });
  run('.', `npm pack --ignore-scripts --pack-destination ${root}`);
  run(root, `npm install --no-audit --no-fund --prefer-offline ./toolwright-*.tgz ${PACKAGES.join(' ')}`);

  // The published base is built with the plugin too, so it has no generated module.
  const library = join(root, 'library');
  const source = readFileSync('test/fixtures/toolchain/library/index.ts', 'utf8');
  const compilerOptions = { experimentalDecorators: true, declaration: true, removeComments: true, skipLibCheck: true };
  writeFiles(library, {
    'index.ts': source.replace(/.*registerSchemas.*/g, ''),
    'tsconfig.json': { compilerOptions: { ...compilerOptions, outDir: 'dist' }, files: ['index.ts'] },
    'package.json': { name: 'crud-library', main: 'dist/index.js', peerDependencies: { toolwright: '*' } },
    'build.cjs': `require('esbuild').build({ entryPoints: ['index.ts'], outdir: 'dist', format: 'cjs', target: 'es2022', platform: 'node',
      plugins: [require('toolwright/plugin').esbuild()] });`,
  });
  run(library, 'tsc --emitDeclarationOnly && node build.cjs && rm index.ts');
  cpSync(library, join(root, 'node_modules/crud-library'), { recursive: true });

  const directory = app();
  writeFiles(directory, {
    'src/generated.ts': `import { observe } from './app/observe.js';
      import { registerSchemas } from './app/toolwright.gen.js';
      registerSchemas(); console.log(await observe());`,
  });
  run(directory, 'toolwright generate src/app');
  const generated = run(directory, 'tsx src/generated.ts');
  expect(generated).toContain('1 abc');
  reference = { app: generated, embedded: EXPECTED, modes: 'first,other' };
});

afterEach(async () => {
  const running = started.splice(0).filter(({ exitCode }) => exitCode === null);
  await Promise.all(running.map((child) => (process.kill(-child.pid!, 'SIGKILL'), once(child, 'exit'))));
});
afterAll(() => rmSync(root, { recursive: true, force: true }));

async function expectToFollow(directory: string, read: () => string | Promise<string>, errors = read) {
  await until(read, 'first,other');
  setMode(directory, "'second' | 'other'");
  await until(read, 'second,other');
  setMode(directory, '() => void');
  await until(errors, 'Switch.set(input): in `mode`');
  setMode(directory, "'third' | 'other'");
  await until(read, 'third,other');
}

describe.each(['esbuild', 'vite', 'rollup', 'webpack', 'rspack'])('%s', (bundler) => {
  test('a minified build has the schemas of generate, and its cache serves no old one', () => {
    const directory = app(bundler);
    expect(JSON.parse(run(directory, `node build.js ${bundler}`))).toEqual(reference);
    setMode(directory, "'second' | 'other'");
    expect(JSON.parse(run(directory, `node build.js ${bundler}`))).toEqual({ ...reference, modes: 'second,other' });
    setMode(directory, '() => void');
    expect(() => run(directory, `node build.js ${bundler}`)).toThrow(/switch\.ts:\d+: Switch\.set\(input\)/);
  });

  test('a watch follows a type, fails on a refused one and recovers', async () => {
    const directory = app(bundler);
    await expectToFollow(directory, start(directory, `node build.js ${bundler} watch`));
  });
});

test("Vite's development server follows a type", async () => {
  const directory = app('vite');
  const output = start(directory, 'node serve.js');
  await expectToFollow(directory, output);
  expect(
    JSON.parse(
      output()
        .split('\n')
        .find((line) => line.startsWith('{'))!,
    ),
  ).toEqual(reference);
});

test('vitest reruns on an edit to a type, and its cache on disk serves no old schema', async () => {
  const directory = app('vite');
  writeFiles(directory, {
    'vitest.config.js': `import toolwright from 'toolwright/plugin';
      export default { plugins: [toolwright.vite()], test: { experimental: { fsModuleCache: true } } };`,
    'src/modes.test.ts': `import { test } from 'vitest'; import { modes } from './switch.js';
      test('modes', () => console.log(modes()));`,
  });
  setMode(directory, "'cached' | 'other'");
  expect(run(directory, 'vitest run --disable-console-intercept')).toContain('cached,other');
  setMode(directory, "'first' | 'other'");
  await expectToFollow(directory, start(directory, 'vitest watch --disable-console-intercept'));
});

describe.each(['--turbopack', '--webpack'])('Next.js %s', (flag) => {
  function nextApp(): string {
    const directory = app();
    cpSync('test/fixtures/next', directory, { recursive: true });
    // Next.js finds no .ts file by a .js name.
    run(directory, `find src -name '*.ts' -exec sed -i -E "s/(from '\\.[^']*)\\.js'/\\1'/" {} +`);
    run(directory, 'toolwright init');
    return directory;
  }

  async function serve(directory: string, command: string) {
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    const { port } = probe.address() as AddressInfo;
    probe.close();
    const output = start(directory, command, { PORT: String(port), HOSTNAME: '127.0.0.1' });
    const ask = async (path: string, init?: object) => (await fetch(`http://127.0.0.1:${port}${path}`, init)).text();
    const report = () => ask('/api/report');
    await until(report, 'first,other').catch((error) => Promise.reject(new Error(`${error}\n${output()}`)));
    expect(JSON.parse(await report())).toEqual(reference);
    const messages = [{ id: '1', role: 'user', parts: [{ type: 'text', text: 'Go.' }] }];
    const body = JSON.stringify({ id: 'chat', messages });
    const headers = { 'content-type': 'application/json' };
    expect(await ask('/api/chat', { method: 'POST', headers, body })).toContain('set to other!');
    return { report, output };
  }

  test('a standalone build serves tools and scripts, far from the project', async () => {
    const directory = nextApp();
    run(directory, `next build ${flag}`);
    const away = mkdtempSync(join(tmpdir(), 'toolwright-standalone-'));
    try {
      cpSync(join(directory, '.next/standalone'), away, { recursive: true, verbatimSymlinks: true });
      await serve(away, 'node app-*/server.js');
    } finally {
      rmSync(away, { recursive: true, force: true });
    }
  });

  test('the development server follows a type', async () => {
    const directory = nextApp();
    const { report, output } = await serve(directory, `next dev ${flag} --hostname 127.0.0.1`);
    await expectToFollow(directory, report, async () => (await report()) + output());
  });
});
