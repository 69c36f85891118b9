import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchProject } from '../../generator/fixtures/scratch.js';
import { toolwright } from '../fixtures/cli.js';
import { addPlugin } from './add-plugin.js';

const IMPORT = "import toolwright from 'toolwright/plugin';\n";

test.each([
  [
    'vite',
    'export default defineConfig({ plugins: [react()] });',
    'export default defineConfig({ plugins: [toolwright.vite(), react()] });',
  ],
  [
    'vite',
    'export default defineConfig(() => ({\n  base: "/",\n}));',
    'export default defineConfig(() => ({\n  plugins: [toolwright.vite()],\n  base: "/",\n}));',
  ],
  [
    'rollup',
    'const all = { plugins: [] };\nexport default all;',
    'const all = { plugins: [toolwright.rollup()] };\nexport default all;',
  ],
  ['next', 'export default withMdx(config);', 'export default toolwright.next(withMdx(config));'],
])('adds the plugin for %s to %j', (build, before, after) => {
  expect(addPlugin('config.ts', before, build)).toBe(IMPORT + after);
});

test('a CommonJS file gets a require, below its directive', () => {
  expect(addPlugin('config.js', "'use strict';\nmodule.exports = {};", 'webpack')).toBe(
    "'use strict';\nconst toolwright = require('toolwright/plugin');\nmodule.exports = {plugins: [toolwright.webpack()]};",
  );
});

test.each([
  'export default { ...base };',
  'export default { plugins };',
  'export default [{}, {}];',
  'export default merge(base, {});',
  'const config = {};\nconfig.plugins = [];\nexport default config;',
])('leaves %j alone', (text) => {
  expect(addPlugin('config.js', text, 'webpack')).toBeUndefined();
});

test.each([
  ['next build', {}, 'next.config.mjs', 'created', undefined],
  ['tsc -b && vite build', { 'vite.config.ts': 'export default {};' }, 'vite.config.ts', 'updated', undefined],
  ['webpack', { 'webpack.config.js': 'export default [];' }, 'webpack.config.js', 'kept', 'toolwright.webpack()'],
  ['node build.js', { 'build.js': "import 'esbuild';" }, 'build.js', 'kept', 'toolwright.esbuild()'],
])('init sets up `%s`, with no generate step', async (build, files, file, action, line) => {
  const cwd = scratchProject({ 'package.json': { scripts: { build } }, 'src/tools.ts': 'export {};', ...files });
  const { changes, next } = (await toolwright(cwd, ['init', '--json'])).json();
  expect(changes[0]).toMatchObject({ file, action });
  expect(/toolwright\.\w+\(\)/.exec(next.join())?.[0]).toBe(line);
  expect(readFileSync(join(cwd, 'package.json'), 'utf8') + next.join()).not.toMatch(/generate|registerSchemas/);
  expect((await toolwright(cwd, ['init', '--json'])).json().changes[0].action).toBe('kept');
});
