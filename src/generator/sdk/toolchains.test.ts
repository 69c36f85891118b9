import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { scratchProject, writeFiles } from '../fixtures/scratch.js';
import { generate } from '../generate.js';

const sdk = (amount = 'number') => ({
  'node_modules/pay/package.json': { name: 'pay', type: 'module', main: 'index.js' },
  'node_modules/pay/index.js': `const create = async (given) => ({ id: 'x', given });
    export const pay = { refunds: { create, list: create }, people: { create } };`,
  'node_modules/pay/index.d.ts': `
    interface RequestOptions { apiKey?: string }
    export declare const pay: {
      refunds: {
        /** Refund, and don't \\\\ fail. */
        create(params: { amount: ${amount}; at?: Date }, options?: RequestOptions): Promise<{ id: string }>;
        create(options?: RequestOptions): Promise<{ id: string }>;
        /** List. */
        list(): Promise<unknown>;
      };
      people: { /** Add. */ create: (params: { name: string }) => Promise<{ id: string }> };
    };`,
});
const tools = (first = 'pay.refunds, { create: true }', second = ", { prefix: 'people' }") => ({
  'src/tools.ts': `import { toolsFrom } from 'toolwright';
    import { pay } from 'pay';
    export const tools = toolsFrom(${first}).merge(toolsFrom(pay.people, { create: { inject: { name: (ctx) => ctx.context ?? 'A' } } }${second}));`,
});
const compilerOptions = {
  module: 'nodenext',
  strict: true,
  skipLibCheck: true,
  types: [],
  rootDir: 'src',
  outDir: 'out',
};

const cli = resolve('dist/esm/cli/main.js');

function project() {
  const cwd = scratchProject(
    {
      ...sdk(),
      ...tools(),
      'tsconfig.json': { compilerOptions, include: ['src'] },
      'src/main.ts': `import { tools } from './tools.js';
        const result = await tools.call('create', { amount: 1 });
        console.log(JSON.stringify([tools.tools.map((it) => [it.name, it.description, it.inputSchema, it.returnType]), result.text]));`,
      'build.js': `import { build } from 'esbuild';
        import toolwright from 'toolwright/plugin';
        await build({ entryPoints: ['src/main.ts'], outfile: 'bundle.js', format: 'esm', packages: 'external',
          bundle: true, minify: true, plugins: [toolwright.esbuild()] });`,
    },
    ['esbuild'],
  );
  const node = (...args) => {
    const { stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
    return stdout + stderr;
  };
  const write = () => {
    const { modules } = generate(join(cwd, 'tsconfig.json'), [{ paths: [] }]);
    for (const { path, text } of modules) writeFileSync(path, text);
    return modules.flatMap(({ errors }) => errors);
  };
  const tsc = () => node(resolve('node_modules/typescript/bin/tsc'));
  return { cwd, node, write, tsc, run: () => node('--import', './out/toolwright.gen.js', 'out/main.js') };
}

test('source, the plugin and generate give the same tools', () => {
  const { node, write, tsc, run } = project();
  const fromSource = node(resolve('node_modules/tsx/dist/cli.mjs'), 'src/main.ts');
  const [[refund, person], text] = JSON.parse(fromSource);
  expect([refund[0], Object.keys(refund[2].properties), person[0]]).toEqual([
    'create',
    ['amount', 'at'],
    'people_create',
  ]);
  expect(text).toBe('{"id":"x"}');
  expect(node('build.js') + node('bundle.js')).toBe(fromSource);
  expect([write(), tsc(), run()]).toEqual([[], '', fromSource]);
  expect(node('out/main.js')).toMatch(/types are not known.*generate/);
});

test('generate says to import the module first, which is all that it takes', () => {
  const { cwd, node, tsc } = project();
  const said = node(cli, 'generate');
  expect(said).toContain('Import toolwright.gen.ts before any file that calls toolsFrom()');
  expect(said).not.toContain('registerSchemas');
  writeFiles(cwd, { 'src/start.ts': "import './toolwright.gen.js';\nimport './main.js';" });
  expect(tsc() + node('out/start.js')).toContain('people_create');
});

test('a toolset may import a file that calls toolsFrom as it loads', () => {
  const { cwd, node, tsc, write, run } = project();
  writeFiles(cwd, {
    'tsconfig.json': { compilerOptions: { ...compilerOptions, experimentalDecorators: true }, include: ['src'] },
    'src/shop.ts': `import { tool } from 'toolwright';
      import { tools } from './tools.js';
      export class Shop { @tool('Count.') count(): number { return tools.size; } }`,
  });
  write();
  expect([tsc(), run()]).toEqual(['', expect.stringContaining('people_create')]);
  expect(node(cli, 'generate', '--check')).toMatch(/^(.* is up to date .*\n){2}$/);
});

test('a stale module fails the build or the start', () => {
  const { cwd, write, tsc, run } = project();
  write();
  writeFiles(cwd, sdk('string'));
  expect(tsc()).toMatch(/tools\.ts.*toolwright generate/s);
  writeFiles(cwd, { ...sdk(), ...tools('pay.people, { create: true }') });
  expect(tsc()).toMatch(/tools\.ts.*toolwright generate/s);
  writeFiles(cwd, tools('pay.refunds, { create: true, list: true }'));
  expect(tsc() + run()).toMatch(/toolsFrom\(list\): it was not listed/);
});

test('a wrong name fails to compile, and generate refuses two methods of one name', () => {
  const { cwd, write, tsc } = project();
  writeFiles(cwd, tools('pay.refunds, { creat: true }'));
  expect(tsc()).toMatch(/tools\.ts.*'creat'/);
  writeFiles(cwd, tools(undefined, ''));
  expect(write()).toEqual([expect.stringMatching(/another "create".*own prefix/)]);
});
