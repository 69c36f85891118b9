// What an application's bundler makes of the packed package, with no list of externals.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { build } from 'esbuild';
import { subpaths } from '../scripts/build/entries.js';
import { writeFiles } from '../src/generator/fixtures/scratch.js';
import { NPM_INSTALL, packedFolder, run } from './fixtures/package/packed.js';
import { USES, type Use } from './fixtures/package/uses.js';

const root = packedFolder();
const bare = join(root, 'bare');

beforeAll(() => {
  writeFiles(bare, { 'package.json': { private: true } });
  run(bare, `${NPM_INSTALL} ../toolwright.tgz`);
});

/** A project inside the bare install, with a copy of the package that sees these peers and no others. */
function project({ subpath, code }: Use, peers: string[]): string {
  const directory = mkdtempSync(join(bare, 'app-'));
  cpSync(join(bare, 'node_modules/toolwright'), join(directory, 'node_modules/toolwright'), { recursive: true });
  for (const peer of peers) {
    mkdirSync(dirname(join(directory, 'node_modules', peer)), { recursive: true });
    symlinkSync(resolve('node_modules', peer), join(directory, 'node_modules', peer));
  }
  const main = `(async () => { ${code} })().catch((error) => error.message).then((result) => {
    console.log(JSON.stringify(result));
    process.exit();
  });`;
  writeFiles(directory, {
    'main.mjs': `import * as root from 'toolwright'; import * as it from 'toolwright${subpath}'; ${main}`,
    'main.cjs': `const root = require('toolwright'), it = require('toolwright${subpath}'); ${main}`,
  });
  return directory;
}

const esbuild = (entry: string, outfile: string, options: object) =>
  build({ entryPoints: [entry], outfile, bundle: true, platform: 'node', logLevel: 'silent', ...options });

const BUNDLERS = {
  async 'esbuild, as ESM'(directory: string, out: string, external: string[], hasPeers: boolean) {
    // A CommonJS peer needs it to reach Node's own modules.
    const js = hasPeers ? "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" : '';
    await esbuild(join(directory, 'main.mjs'), join(out, 'bundle.mjs'), {
      format: 'esm',
      minify: true,
      external,
      banner: { js },
    });
    return join(out, 'bundle.mjs');
  },
  async 'esbuild, as CommonJS'(directory: string, out: string, external: string[]) {
    await esbuild(join(directory, 'main.cjs'), join(out, 'bundle.cjs'), { format: 'cjs', external });
    return join(out, 'bundle.cjs');
  },
  webpack(directory: string, out: string, external: string[]) {
    const output = { path: out, filename: 'bundle.cjs', chunkFilename: '[id].cjs' };
    const config = {
      mode: 'production',
      target: 'node',
      entry: './main.mjs',
      output,
      optimization: { minimize: false },
    };
    const externals =
      external.length > 0 ? `[new RegExp('^(${external.join('|')})')], externalsType: 'commonjs'` : '[]';
    writeFiles(directory, {
      'webpack.cjs': `require(${JSON.stringify(resolve('node_modules/webpack'))})({ ...${JSON.stringify(config)}, externals: ${externals} }, (error, stats) => {
        if (error || stats.hasErrors()) throw error ?? new Error(stats.toString('errors-only'));
      });`,
    });
    run(directory, 'node webpack.cjs');
    return join(out, 'bundle.cjs');
  },
};

async function resultOf(use: Use, bundler: string, peers: string[]) {
  const directory = project(use, peers);
  const out = use.installed ? join(directory, 'out') : mkdtempSync(join(root, 'out-'));
  const bundle = await BUNDLERS[bundler](directory, out, use.external ?? [], peers.length > 0 && !use.installed);
  const data = mkdtempSync(join(root, 'data-'));
  writeFiles(data, { 'empty.db': '', 'note.txt': 'A quiet harbour.' });
  return JSON.parse(run(data, `node ${bundle}`));
}

test('every subpath that runs in an application is tried', () => {
  const tried = new Set(Object.values(USES).map(({ subpath }) => subpath.slice(1) || 'index'));
  expect(Object.keys(subpaths('esm')).filter((name) => !tried.has(name) && !name.startsWith('plugin'))).toEqual([]);
});

describe.each(Object.keys(BUNDLERS))('%s', (bundler) => {
  const uses = Object.entries(USES).filter(([, { esmOnly }]) => !esmOnly || !bundler.includes('CommonJS'));

  test.each(uses)('%s works with only its own peers', async (_name, use) => {
    expect(await resultOf(use, bundler, use.required ?? use.peers ?? [])).toEqual(use.gives);
  });

  test.each(uses.filter(([, { peers }]) => peers))('%s names a missing peer', async (_name, use) => {
    expect(await resultOf(use, bundler, [])).toContain(`npm install ${use.peers[0]}`);
  });
});

test('a bundle of an agent holds no compiler, and one of a registry holds no agent', async () => {
  async function bundleOf(names: string) {
    writeFiles(bare, { 'small.mjs': `import { ${names} } from 'toolwright'; console.log(${names});` });
    const outfile = join(root, 'small.mjs');
    const { metafile } = await esbuild(join(bare, 'small.mjs'), outfile, { format: 'esm', metafile: true });
    return { files: Object.keys(metafile.inputs).join('\n'), code: readFileSync(outfile, 'utf8') };
  }
  const agent = await bundleOf('Agent, extractTools, tool');
  expect(agent.files).toContain('node_modules/reflect-metadata/');
  expect(agent.files).not.toMatch(
    /node_modules\/(typescript|ts-node|unplugin|openai\/client|commander|yaml|minisearch)/,
  );
  expect(agent.code).toContain('/chat/completions');
  expect((await bundleOf('ToolRegistry, extractTools, tool')).code).not.toContain('/chat/completions');
});

test('the package takes under 3 MB on disk', () => {
  expect(parseInt(run(bare, 'du -sk node_modules/toolwright'))).toBeLessThan(3 * 1024);
});
