// Builds dist/ twice from one source: as ES modules, and as CommonJS for jest and older Nest apps.
import { execFile } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { promisify } from 'node:util';

const tsc = (...flags) =>
  promisify(execFile)(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json', ...flags]);

rmSync('dist', { recursive: true, force: true });
const commonjs = ['--module', 'commonjs', '--moduleResolution', 'bundler', '--outDir', 'dist/cjs'];
await Promise.all([tsc(), tsc(...commonjs, '--declaration', 'false')]);
// The declarations read the same in both formats, and making them is most of the work.
cpSync('dist/esm', 'dist/cjs', { recursive: true, filter: (path) => !/\.[cm]?js$/.test(path) });
writeFileSync('dist/cjs/package.json', '{ "type": "commonjs" }\n');
chmodSync(JSON.parse(readFileSync('package.json', 'utf8')).bin.toolwright, 0o755);
