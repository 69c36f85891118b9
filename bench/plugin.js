// What the build plugin adds to a first esbuild build, and how long a rebuild takes after an edit to a type.
// Run `npm run build` first. Each size runs in a process of its own, so that each starts cold.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { context } from 'esbuild';

const TOOLS_PER_FILE = 10;
const EDITS = 7;
const range = (length) => Array.from({ length }, (_, index) => index);

const toolset = (n) => `import { tool } from 'toolwright';
import type { Mode } from './mode.js';
interface Query { text: string; mode: Mode; tags?: string[] }
export class Tools${n} {
${range(TOOLS_PER_FILE)
  .map((m) => `  @tool('Find.') find${m}(query: Query, limit = 10) { return { ids: [limit], text: query.text }; }`)
  .join('\n')}
}`;

async function timed(work) {
  const [start, before] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(before);
  return { ms: Math.round(performance.now() - start), cpuMs: Math.round((user + system) / 1000) };
}

async function measure(tools, plainFiles) {
  const directory = mkdtempSync(join(tmpdir(), 'toolwright-bench-'));
  const write = (name, text) => writeFileSync(join(directory, name), text);
  const sources = [
    ...range(tools / TOOLS_PER_FILE).map(toolset),
    ...range(plainFiles).map((n) => `export const a${n} = 1;`),
  ];
  sources.forEach((text, n) => write(`file${n}.ts`, text));
  write('main.ts', sources.map((_, n) => `export * from './file${n}.js';`).join('\n'));
  write('mode.ts', "export type Mode = 'a' | 'b';");
  write('tsconfig.json', '{ "compilerOptions": { "experimentalDecorators": true } }');
  mkdirSync(join(directory, 'node_modules'));
  symlinkSync(resolve('.'), join(directory, 'node_modules/toolwright'), 'junction');

  let build;
  const cold = await timed(async () => {
    const { esbuild } = await import('../dist/esm/plugin.js');
    const entryPoints = [join(directory, 'main.ts')];
    build = await context({ entryPoints, bundle: true, packages: 'external', write: false, plugins: [esbuild()] });
    await build.rebuild();
  });
  const edits = [];
  for (const n of range(tools > 0 ? EDITS : 0)) {
    write('mode.ts', `export type Mode = 'a' | 'edit${n}';`);
    const rebuild = async () => {
      const [{ text }] = (await build.rebuild()).outputFiles;
      if (text.split(`"edit${n}"`).length !== tools + 1) throw new Error('A schema did not follow the edit.');
    };
    edits.push(await timed(rebuild));
  }
  await build.dispose();
  rmSync(directory, { recursive: true });
  const median = (key) => edits.map((it) => it[key]).sort((a, b) => a - b)[EDITS >> 1];
  return {
    tools,
    plainFiles,
    coldMs: cold.ms,
    coldCpuMs: cold.cpuMs,
    editMs: median('ms'),
    editCpuMs: median('cpuMs'),
  };
}

const size = process.argv.slice(2).map(Number);
const inChild = (sizes) => JSON.parse(execFileSync(process.execPath, [process.argv[1], ...sizes.split(' ')]));
if (size.length > 0) console.log(JSON.stringify(await measure(...size)));
else console.table(['0 1000', '100 0', '1000 0'].map(inChild));
