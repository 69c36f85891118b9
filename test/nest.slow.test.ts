import { exec, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { writeFiles } from '../src/generator/fixtures/scratch.js';
import { startTestServer } from '../src/testing/index.js';

const EXAMPLE = 'examples/nest-support-desk';
const SHARED = `rxjs reflect-metadata class-validator class-transformer libsql@0.5 @types/node@20
  @modelcontextprotocol/server@2 @modelcontextprotocol/node@2 @modelcontextprotocol/client@2`;

/** Each as `nest new` sets it up. */
const STARTERS = [
  {
    major: 11,
    type: 'commonjs',
    packages:
      'typescript@5.9 ts-node jest@30 ts-jest@29 fast-check@4 quickjs-emscripten@0.32 @modelcontextprotocol/sdk@1',
    testCommand: 'jest --runInBand test/',
    fromSource: ['--require', 'ts-node/register/transpile-only'],
  },
  {
    major: 12,
    type: 'module',
    packages: 'typescript@6.0 vitest@4 @swc/core @swc-node/register',
    testCommand: 'vitest run --globals --testTimeout 60000',
    fromSource: ['--import', '@swc-node/register/esm-register'],
  },
];

const root = mkdtempSync(join(tmpdir(), 'toolwright-nest-'));
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(OPENAI|JEST)_/.test(name)));

function run(cwd: string, command: string): Promise<string> {
  const PATH = `${join(cwd, 'node_modules/.bin')}:${env.PATH}`;
  return new Promise((resolve, reject) => {
    exec(command, { cwd, env: { ...env, PATH, NO_COLOR: '1' } }, (error, stdout, stderr) =>
      error ? reject(new Error(`${command} failed:\n${stdout}${stderr}`)) : resolve(stdout + stderr),
    );
  });
}

/** The TypeScript files under a directory, as they would be written in an application of this module type. */
function sources(from: string, to: string, type: string, keep = /(?<!\.gen)\.ts$/) {
  const names = readdirSync(from, { recursive: true, encoding: 'utf8' }).filter((name) => keep.test(name));
  const adapt = (text: string) => (type === 'module' ? text : text.replace(/(from '\.[^']*)\.js'/g, "$1'"));
  return Object.fromEntries(names.map((name) => [join(to, name), adapt(readFileSync(join(from, name), 'utf8'))]));
}

beforeAll(() => run(process.cwd(), `npm pack --ignore-scripts --pack-destination ${root}`));
afterAll(() => rmSync(root, { recursive: true, force: true }));

describe.each(STARTERS)('Nest $major as $type', ({ major, type, packages, testCommand, fromSource }) => {
  const app = join(root, `nest-${major}`);

  beforeAll(async () => {
    const jest = { testRegex: '\\.test\\.ts$', transform: { '^.+\\.(t|j)s$': 'ts-jest' }, testTimeout: 60_000 };
    writeFiles(app, {
      'package.json': { name: 'desk', private: true, type, jest },
      'tsconfig.json': readFileSync(join(EXAMPLE, 'tsconfig.json'), 'utf8'),
      ...sources(join(EXAMPLE, 'src'), 'src', type),
      ...sources(join(EXAMPLE, 'test'), 'test', type),
    });
    const nest = ['common', 'core', 'testing', 'jwt', 'platform-express', 'platform-fastify'];
    const all = `${nest.map((name) => `@nestjs/${name}@${major}`).join(' ')} ${packages} ${SHARED}`;
    await run(app, `npm install --no-audit --no-fund --prefer-offline ../toolwright-*.tgz ${all.replace(/\s+/g, ' ')}`);
    await run(app, 'toolwright generate && tsc');
  });

  /** Starts the application as a process, asks it one thing through a model server, and stops it by signal. */
  async function askOnce(nodeArguments: string[]) {
    const model = await startTestServer([{ toolCalls: [{ name: 'list', args: { status: 'late' } }] }, 'One is late.']);
    const server = spawn(process.execPath, nodeArguments, {
      cwd: app,
      env: { ...env, PORT: '0', OPENAI_BASE_URL: model.baseURL },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const exited = once(server, 'exit');
    try {
      let url;
      for await (const line of createInterface(server.stdout)) if ((url = /is at (\S+)/.exec(line)?.[1])) break;
      const post = async (path: string, body: object, token = '') => {
        const headers = { 'content-type': 'application/json', authorization: `Bearer ${token}` };
        return (await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) })).text();
      };
      const { token } = JSON.parse(await post('/login', { name: 'bob', password: 'bob-password' }));
      const messages = [{ id: 'm1', role: 'user', parts: [{ type: 'text', text: 'Is anything late?' }] }];
      expect(await post('/chat', { id: 'c1', messages }, token)).toMatch('late.');
      expect(JSON.parse(model.requests[1]!.toolResults[0]!)).toMatchObject([{ item: 'Kettle' }]);
    } finally {
      server.kill('SIGTERM');
      await Promise.all([exited, model.close()]);
    }
  }

  test('the support desk runs compiled', () => askOnce(['dist/main.js']));

  test('it runs from source, with nothing generated', () => {
    const main = readFileSync(join(app, 'src/main.ts'), 'utf8').replace(/.*registerSchemas.*\n/g, '');
    writeFiles(app, { 'src/bare.ts': main });
    return askOnce([...fromSource, 'src/bare.ts']);
  });

  test('its end-to-end tests pass under the starter’s test runner', async () => {
    expect(await run(app, testCommand)).toMatch(/Tests:? +\d+ passed/);
  });

  if (major !== 11) return;

  test('the module’s own tests pass', async () => {
    const files = {
      ...sources('src/nest', 'own/nest', type, /(?<!^models)\.test\.ts$|^fixtures\/./),
      ...sources('src/mcp/fixtures', 'own/mcp/fixtures', type, /^clients\.ts$/),
      ...sources('src/core', 'own/core', type, /^listen\.ts$/),
      'own/index.ts': "export * from 'toolwright';",
      'own/nest/index.ts': "export * from 'toolwright/nest';",
      'own/testing/index.ts': "export * from 'toolwright/testing';",
    };
    writeFiles(app, files);
    expect(await run(app, 'jest --runInBand own/')).toMatch(/Tests: +\d+ passed/);
  });

  test('toolwright/nest loads no MCP package, and toolwright loads no Nest', async () => {
    const loaded = (name: string) => run(app, `node -p "require('${name}'), Object.keys(require.cache).join()"`);
    expect(await loaded('toolwright/nest')).not.toMatch('@modelcontextprotocol');
    expect(await loaded('toolwright')).not.toMatch(/@nestjs|rxjs/);
  });
});
