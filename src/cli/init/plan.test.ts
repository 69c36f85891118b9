import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { scratchProject } from '../../generator/fixtures/scratch.js';
import { toolwright } from '../fixtures/cli.js';

const MINE = 'export const mine = 1;\n';

async function init(files, ...args: string[]) {
  const cwd = scratchProject({ 'src/tools.ts': MINE, ...files });
  return { ...(await toolwright(cwd, ['init', ...args])), cwd, read: (file) => readFileSync(join(cwd, file), 'utf8') };
}

test('adds to a tsconfig and to scripts, keeping comments, layout and files', async () => {
  const tsconfig =
    '\uFEFF{\r\n\t// Ours.\r\n\t"compilerOptions": {\r\n\t\t"lib": ["es2022", "dom"], // Why.\r\n\t},\r\n}\r\n';
  const { read, cwd } = await init({
    'tsconfig.json': tsconfig,
    'package.json': { scripts: { prebuild: 'rimraf dist', build: 'tsup' } },
  });
  const added = '\t\t"experimentalDecorators": true,\r\n\t\t"emitDecoratorMetadata": true,\r\n';
  expect(read('tsconfig.json')).toBe(tsconfig.replace('\t\t"lib"', `${added}$&`));
  expect(JSON.parse(read('package.json')).scripts).toEqual({
    prebuild: 'rimraf dist && toolwright generate',
    build: 'tsup',
  });
  expect(read('src/tools.ts')).toBe(MINE);
  expect((await toolwright(cwd, ['init', '--json'])).json().changes.map(({ action }) => action)).toEqual([
    'kept',
    'kept',
    'kept',
  ]);
});

test('follows references to the tsconfig that holds the code', async () => {
  const solution = { files: [], references: [{ path: './tsconfig.app.json' }] };
  const { read } = await init({ 'tsconfig.json': solution, 'tsconfig.app.json': { include: ['src'] } });
  expect(parse(read('tsconfig.app.json')).compilerOptions.experimentalDecorators).toBe(true);
  expect(read('package.json')).toContain('toolwright generate --project tsconfig.app.json');
});

test.each([
  [
    {
      'tsconfig.json': '{"extends":"./base.json"}',
      'base.json': { compilerOptions: { experimentalDecorators: false } },
    },
    'is false',
  ],
  [{ 'tsconfig.json': '{}', 'src/a.ts': 'class A {\n  @logged run() {}\n}' }, 'standard decorators'],
])('leaves a choice of decorators alone', async (files, reason) => {
  const { read, stdout } = await init(files);
  expect([read('tsconfig.json'), stdout]).toEqual([files['tsconfig.json'], expect.stringContaining(reason)]);
});

test('turns decorators on for DTOs, and adds no toolset beside those that exist', async () => {
  const cwd = scratchProject({
    'package.json': { dependencies: { 'class-validator': '*' } },
    'tsconfig.json': '{}',
    'src/orders.ts': 'export class Orders {\n  @tool("Find.") find() {}\n}',
  });
  expect((await toolwright(cwd, ['init'])).stdout).toContain('toolwright inspect src/orders.ts');
  expect(parse(readFileSync(join(cwd, 'tsconfig.json'), 'utf8')).compilerOptions.experimentalDecorators).toBe(true);
  expect(readdirSync(join(cwd, 'src'))).toEqual(['orders.ts']);
});

test.each([
  [{ 'tsconfig.json': '{ "compilerOptions": ' }, [], 2],
  [{ 'tsconfig.json': '{}' }, ['--dry-run'], 0],
])('writes nothing for %j %j', async (files, args, status) => {
  const result = await init({ ...files, 'package.json': '{}' }, ...args);
  expect([result.status, result.read('package.json'), readdirSync(join(result.cwd, 'src'))]).toEqual([
    status,
    '{}',
    ['tools.ts'],
  ]);
});
