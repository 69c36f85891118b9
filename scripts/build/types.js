import { execFile } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'rolldown';
import { dts } from 'rolldown-plugin-dts';
import { subpaths, typedOnce } from './entries.js';
import { tolerateMissingTypes } from './optional-peers.js';

const LOOSE = 'dist/declarations';

const indentWithTabs = {
  name: 'indent-with-tabs',
  generateBundle(_options, files) {
    for (const file of Object.values(files)) file.code = file.code.replace(/(?<=^ *) {2}/gm, '\t');
  },
};

/** A declaration file for each subpath and format, with only the types that its exports reach. */
export async function buildTypes() {
  const tsc = ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json', '--outDir', LOOSE];
  await promisify(execFile)(process.execPath, tsc);
  // What has only a CommonJS build is loaded by build tools, and never imported.
  const entries = Object.entries(subpaths('esm'));
  const { output } = await build({
    input: Object.fromEntries(entries.map(([name, path]) => [`${name}.d`, `${LOOSE}/${path.replace(/ts$/, 'd.ts')}`])),
    external: (id) => !id.startsWith('.') && !isAbsolute(id),
    plugins: [dts({ dtsInput: true, tsconfig: false }), tolerateMissingTypes, indentWithTabs],
    checks: { pluginTimings: false },
    experimental: { attachDebugInfo: 'none' },
    output: { dir: 'dist/cjs', chunkFileNames: 'chunks/[name]-[hash].js', minifyInternalExports: false },
  });
  rmSync(LOOSE, { recursive: true });

  // Both formats use one copy of the types, but an entry that mentions a peer's has to import them in its own format.
  const shared = typedOnce();
  for (const { fileName, code } of output.filter((file) => file.isEntry && !(file.name.slice(0, -2) in shared))) {
    const toDist = '../'.repeat(fileName.split('/').length);
    mkdirSync(dirname(`dist/esm/${fileName}`), { recursive: true });
    writeFileSync(`dist/esm/${fileName}`, code.replace(/"[./]+chunks\//g, `"${toDist}cjs/chunks/`));
  }
}
