// Builds dist/ twice from one source: as ES modules, and as CommonJS for jest and older Nest apps.
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { buildCode } from './build/code.js';
import { manifest } from './build/entries.js';
import { buildTypes } from './build/types.js';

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
await Promise.all([buildTypes(), buildCode(), page()]);
writeFileSync('dist/cjs/package.json', '{ "type": "commonjs" }\n');
chmodSync(manifest.bin.toolwright, 0o755);
