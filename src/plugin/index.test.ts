import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { scratchProject } from '../generator/fixtures/scratch.js';
import { next } from './next.js';

const MAIN = `import { extractTools, tool } from 'toolwright';
import type { Mode } from './mode.js';
class Tools { /** @param count At most. @integer */ @tool('Run.') run(mode: Mode, count = 2) { return { mode, count }; } } const { stack } = new Error();
const { inputSchema, outputSchema } = extractTools(new Tools()).get('run')!;
console.log(JSON.stringify({ inputSchema, outputSchema, place: /main\\.ts:\\d+:\\d+/.exec(stack!)?.[0] }));`;

test.each([true, false])('a minified bundle has the schemas and places of its source (legacy: %s)', (legacy) => {
  const cwd = scratchProject(
    {
      'tsconfig.json': { compilerOptions: { experimentalDecorators: legacy, target: 'es2022', types: [] } },
      'main.ts': MAIN,
      'mode.ts': "export type Mode = 'slow' | 'fast';",
      'build.js': `import { build } from 'esbuild';
        import toolwright from 'toolwright/plugin';
        await build({ entryPoints: ['main.ts'], outfile: 'out.js', format: 'esm', target: 'es2022', packages: 'external',
          bundle: true, minify: true, sourcemap: true, plugins: [toolwright.esbuild()] });`,
    },
    ['esbuild'],
  );
  const node = (...args) => execFileSync(process.execPath, args, { cwd, encoding: 'utf8' });
  node('build.js');
  const bundled = node('--enable-source-maps', 'out.js');
  expect(bundled).toBe(node(resolve('node_modules/tsx/dist/cli.mjs'), 'main.ts'));
  expect(JSON.parse(bundled)).toMatchObject({
    inputSchema: { properties: { mode: { enum: ['slow', 'fast'] }, count: { type: 'integer' } } },
    place: `main.ts:3:${MAIN.split('\n')[2].indexOf('new Error') + 1}`,
  });
});

test("the Next.js wrapper keeps a configuration's own rules and webpack hook, also from a function", async () => {
  const own = (phase) => ({
    env: { phase },
    turbopack: { rules: { '*.svg': ['svg-loader'] } },
    webpack: (config) => ({ ...config, name: 'mine' }),
  });
  const config: any = await next(own)('build');
  expect(config.env).toEqual({ phase: 'build' });
  expect(Object.keys(config.turbopack.rules)).toEqual(['*.svg', '*.{ts,tsx,mts,cts}']);
  expect(config.webpack({ module: { rules: [] } })).toMatchObject({
    name: 'mine',
    module: { rules: [{ enforce: 'pre' }] },
  });
});
