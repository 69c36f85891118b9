// Builds dist/ twice from one source: as ES modules, and as CommonJS for jest and older Nest apps.
import { execFile } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { build } from 'esbuild';

const tsc = (...flags) =>
  promisify(execFile)(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json', ...flags]);

/** The inspector's page, with its libraries inside, so that users install none of them. */
const page = () =>
  build({
    entryPoints: ['main.tsx', 'index.html', 'icon.svg'].map((file) => `src/inspector/page/${file}`),
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir: 'dist/inspector',
    bundle: true,
    minify: true,
    format: 'esm',
    target: ['chrome123', 'firefox125', 'safari18'],
    footer: { js: `/*! ${['preact', '@preact/signals', '@preact/signals-core'].map(licenceOf).join('\n')}*/` },
  });
const licenceOf = (name) => `${name}\n${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}`;

rmSync('dist', { recursive: true, force: true });
const commonjs = ['--module', 'commonjs', '--moduleResolution', 'bundler', '--outDir', 'dist/cjs'];
await Promise.all([tsc(), tsc(...commonjs, '--declaration', 'false'), page()]);
// The declarations read the same in both formats, and making them is most of the work.
cpSync('dist/esm', 'dist/cjs', { recursive: true, filter: (path) => !/\.[cm]?js$/.test(path) });
writeFileSync('dist/cjs/package.json', '{ "type": "commonjs" }\n');
chmodSync(JSON.parse(readFileSync('package.json', 'utf8')).bin.toolwright, 0o755);
