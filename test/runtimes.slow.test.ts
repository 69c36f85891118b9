// The packed package under another package manager and other runtimes, against a model server on loopback.
import { exec, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { startTestServer } from 'toolwright/testing';
import { writeFiles } from '../src/generator/fixtures/scratch.js';
import { NPM_INSTALL, QUIET, packedFolder, run } from './fixtures/package/packed.js';

const root = packedFolder();
const app = join(root, 'app');
const bin = (name: string) => join(root, 'runtimes/node_modules/.bin', name);
const env = { ...process.env, ...QUIET, DENO_DIR: join(root, 'deno') };

const CALLS = [
  { name: 'find', args: { id: 7 } },
  { name: 'refund', args: { email: 'ada@example.com', cents: 5 } },
  { name: 'refund', args: { email: 'ada', cents: 5 } },
  { name: 'customer', args: { name: 'Ada L' } },
  { name: 'calculate', args: { expression: '0.1 + 0.2' } },
];

/** Runs `converse` against a model that calls each tool, and checks what the model was told. */
async function expectToolCalls(converse: (baseURL: string) => Promise<string>) {
  const server = await startTestServer([{ toolCalls: CALLS }, 'Finished.']);
  try {
    expect(await converse(server.baseURL)).toContain('Finished.');
    expect(server.requests[1].toolResults).toEqual([
      '{"status":"7 is shipped (en)"}',
      'true 5',
      expect.stringMatching(/email: must be a valid email/),
      '{"name":"Ada L"}',
      '0.3',
    ]);
  } finally {
    await server.close();
  }
}

beforeAll(() => {
  writeFiles(join(root, 'runtimes'), { 'package.json': { private: true } });
  run(join(root, 'runtimes'), `${NPM_INSTALL} pnpm@10 bun@1 deno@2 workerd@1`);

  cpSync('test/fixtures/package/app', join(app, 'src'), { recursive: true });
  const ask = 'console.log((await createAgent(process.argv[2]!).run("Go.")).output);';
  const registered = `import { createAgent } from './agent.js';
    import { registerSchemas } from './toolwright.gen.js';
    registerSchemas();`;
  const compilerOptions = {
    target: 'es2022',
    module: 'nodenext',
    strict: true,
    declaration: true,
    experimentalDecorators: true,
    types: ['node'],
    rootDir: 'src',
    outDir: 'dist',
  };
  writeFiles(app, {
    'package.json': { name: 'app', type: 'module' },
    // With nothing hoisted, a package sees only what it declares.
    '.npmrc': `hoist=false\nstore-dir=${join(root, 'store')}`,
    'tsconfig.json': { compilerOptions, include: ['src'] },
    'src/source.ts': `import { createAgent } from './agent.js'; ${ask}`,
    'src/main.ts': `${registered} ${ask}`,
    'src/worker.ts': `import { MemoryStore } from 'toolwright';
      import { chatHandler } from 'toolwright/web';
      ${registered}
      const store = new MemoryStore();
      export default {
        fetch: (request: Request, env: { MODEL_URL: string }) =>
          chatHandler(createAgent(env.MODEL_URL), { store, caller: () => ({ id: 'ada' }) })(request),
      };`,
  });
  const packages = 'class-validator class-transformer decimal.js jsep tsx@4 typescript@6.0 @types/node@20';
  run(app, `${bin('pnpm')} add --ignore-scripts ../toolwright.tgz ${packages}`);
  run(app, 'node_modules/.bin/toolwright generate && node_modules/.bin/tsc');
});

const DENO_FROM_SOURCE =
  '--allow-read --allow-write --allow-env --allow-run --allow-net=127.0.0.1 --unstable-sloppy-imports';

// Each runtime starts the generator for itself.
beforeEach(() => rmSync(join(app, 'node_modules/.cache'), { recursive: true, force: true }));

test.each([
  ['Node, from source', 'node_modules/.bin/tsx src/source.ts'],
  ['Node, compiled', 'node dist/main.js'],
  ['Bun, from source', `${bin('bun')} --no-install src/source.ts`],
  ['Bun, compiled', `${bin('bun')} --no-install dist/main.js`],
  ['Deno, from source', `${bin('deno')} run ${DENO_FROM_SOURCE} src/source.ts`],
  ['Deno, compiled', `${bin('deno')} run --allow-read --allow-env --allow-net=127.0.0.1 dist/main.js`],
])('%s, installed by pnpm', (_name, command) =>
  expectToolCalls(async (baseURL) => (await promisify(exec)(`${command} ${baseURL}`, { cwd: app, env })).stdout),
);

test('workerd serves a chat', () =>
  expectToolCalls(async (baseURL) => {
    await build({
      entryPoints: [join(app, 'dist/worker.js')],
      outfile: join(app, 'worker.js'),
      bundle: true,
      format: 'esm',
      platform: 'node',
      conditions: ['workerd', 'worker'],
    });
    writeFiles(app, {
      'workerd.capnp': `using Workerd = import "/workerd/workerd.capnp";
        const config :Workerd.Config = (
          services = [
            (name = "main", worker = (
              modules = [(name = "worker.js", esModule = embed "worker.js")],
              compatibilityDate = "2026-04-01",
              compatibilityFlags = ["nodejs_compat"],
              bindings = [(name = "MODEL_URL", text = "${baseURL}")],
            )),
            (name = "internet", network = (allow = ["127.0.0.1/32"])),
          ],
          sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
        );`,
    });
    const stdio = ['ignore', 'pipe', 'inherit'] as const;
    const workerd = spawn(bin('workerd'), ['serve', 'workerd.capnp', '--control-fd=1'], {
      cwd: app,
      env,
      stdio,
      detached: true,
    });
    try {
      const [listening] = await Promise.race([once(workerd.stdout, 'data'), once(workerd, 'exit')]);
      const response = await fetch(`http://127.0.0.1:${JSON.parse(listening).port}/chat`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({
          id: 'c',
          messages: [{ id: 'm', role: 'user', parts: [{ type: 'text', text: 'Go.' }] }],
        }),
      });
      const events = (await response.text()).match(/(?<=^data: )\{.*/gm).map((event) => JSON.parse(event));
      expect(events.at(-1)).toMatchObject({ type: 'finish' });
      return events.map(({ delta = '' }) => delta).join('');
    } finally {
      // npm's launcher may stand between this process and the server.
      if (workerd.exitCode === null) process.kill(-workerd.pid);
    }
  }));
