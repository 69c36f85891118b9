// What schema generation costs, beside `tsc --noEmit` on the same project. Run: npm run build && node bench/generate.js
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100, 1000];
const TOOLS_PER_FILE = 10;
const RUNS = 3;

const require = createRequire(import.meta.url);
const tsc59 = createRequire(require.resolve('typescript-json-schema')).resolve('typescript/bin/tsc');
const cli = resolve('dist/esm/cli/main.js');

const method = (n) => `
  /**
   * @param query Words to look for.
   * @param limit Most results. @integer @minimum 1
   */
  @tool('Search ${n}.')
  search${n}(query: string, filter: Filter, order?: 'newest' | 'oldest${n}', limit = 10): Promise<Page<Row>> {
    return Promise.resolve({ rows: [{ id: query + String(order), at: filter.since ?? new Date() }], total: limit });
  }`;

const toolset = (n) => `
  import { tool } from 'toolwright';
  interface Row { id: string; at: Date }
  interface Page<T> { rows: T[]; total: number }
  interface Filter {
    /** Not before. */
    since?: Date;
    labels: Record<string, string>;
    owner: { kind: 'user'; id: number } | { kind: 'team'; name: string };
  }
  export class Tools${n} {${Array.from({ length: TOOLS_PER_FILE }, (_, i) => method(n * TOOLS_PER_FILE + i)).join('')}}`;

function createProject(tools) {
  const directory = mkdtempSync(join(tmpdir(), 'toolwright-bench-'));
  const write = (name, text) => writeFileSync(join(directory, name), text);
  mkdirSync(join(directory, 'src'));
  mkdirSync(join(directory, 'node_modules'));
  symlinkSync(resolve('.'), join(directory, 'node_modules/toolwright'));
  for (const name of ['@types', 'tsx'])
    symlinkSync(resolve('node_modules', name), join(directory, 'node_modules', name));

  const files = Array.from({ length: tools / TOOLS_PER_FILE }, (_, n) => n);
  for (const n of files) write(`src/tools${n}.ts`, toolset(n));
  const main = `
    import { extractTools } from 'toolwright';
    ${files.map((n) => `import { Tools${n} } from './tools${n}.js';`).join('\n')}
    const start = process.cpuUsage();
    for (const Toolset of [${files.map((n) => `Tools${n}`).join()}] as (new () => object)[]) extractTools(new Toolset());
    const { user, system } = process.cpuUsage(start);
    console.log((user + system) / 1000);`;
  const compilerOptions = {
    target: 'es2022',
    module: 'nodenext',
    strict: true,
    skipLibCheck: true,
    types: ['node'],
    experimentalDecorators: true,
  };
  write('src/main.ts', main);
  write('package.json', '{ "name": "bench", "type": "module" }');
  write('tsconfig.json', JSON.stringify({ compilerOptions, include: ['src'] }));
  write('cpu.cjs', "process.on('exit', () => require('fs').writeFileSync('cpu', JSON.stringify(process.cpuUsage())));");
  return directory;
}

const best = (measure) => Math.round(Math.min(...Array.from({ length: RUNS }, measure)));

const rows = {};
for (const tools of SIZES) {
  const cwd = createProject(tools);
  const node = (...args) => execFileSync(process.execPath, args, { cwd, encoding: 'utf8' });
  const cpuTime = (...args) => {
    node('--require', './cpu.cjs', ...args);
    const { user, system } = JSON.parse(readFileSync(join(cwd, 'cpu'), 'utf8'));
    return (user + system) / 1000;
  };
  const extractFromSource = () => Number(node('--import', 'tsx', 'src/main.ts'));

  const tsc = best(() => cpuTime(tsc59, '--noEmit'));
  extractFromSource();
  const cachedStart = best(extractFromSource);
  const generate = best(() => cpuTime(cli, 'generate'));
  const main = join(cwd, 'src/main.ts');
  const registering = "import { registerSchemas } from './toolwright.gen.js';";
  writeFileSync(main, registering + readFileSync(main, 'utf8').replace('for (', 'registerSchemas(); for ('));
  rows[`${tools} tools`] = {
    'tsc 5.9 (CPU ms)': tsc,
    'generate (CPU ms)': generate,
    ratio: Number((generate / tsc).toFixed(2)),

    'cached start (CPU ms)': cachedStart,
    'registered (CPU ms)': best(extractFromSource),
  };
  rmSync(cwd, { recursive: true });
}
console.table(rows);
