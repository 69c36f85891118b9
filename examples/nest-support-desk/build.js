// Builds the server and the page into dist/. The page's types are written afresh first, so a rename fails the build.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const cwd = fileURLToPath(new URL('.', import.meta.url));
const command = (path) => (line) =>
  execFileSync(process.execPath, [`../../${path}`, ...line.split(' ')], { cwd, stdio: 'inherit' });
const toolwright = command('dist/esm/cli/main.js');
const tsc = command('node_modules/typescript/bin/tsc');

toolwright('generate');
tsc('-p .');
toolwright('types src/app.module.ts --out web/tools.gen.ts');
tsc('-p web');
await build({
  absWorkingDir: cwd,
  entryPoints: ['web/main.tsx', 'web/index.html', 'web/icon.svg'],
  loader: { '.html': 'copy', '.svg': 'copy' },
  outdir: 'dist/page',
  bundle: true,
  minify: true,
  format: 'esm',
});
