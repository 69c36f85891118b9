import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchProject } from '../../generator/fixtures/scratch.js';
import { toolwright } from '../fixtures/cli.js';

const PLUGIN = 'toolwright/plugin';
const manifest = { type: 'module', scripts: { build: 'nest build' }, dependencies: { '@nestjs/core': '12' } };

test.each([
  [{}, { compilerOptions: { plugins: [PLUGIN] } }],
  [
    { compilerOptions: { builder: 'swc' } },
    { compilerOptions: { builder: 'swc', plugins: [PLUGIN], typeCheck: true } },
  ],
  [
    { projects: { api: { compilerOptions: { plugins: ['@nestjs/swagger'] } }, jobs: {} } },
    {
      compilerOptions: { plugins: [PLUGIN] },
      projects: { api: { compilerOptions: { plugins: ['@nestjs/swagger', PLUGIN] } }, jobs: {} },
    },
  ],
])('init gives the Nest CLI its plugin in %j, once', async (before, after) => {
  const cwd = scratchProject({ 'package.json': manifest, 'nest-cli.json': before, 'src/main.ts': 'export {};' });
  const read = (name: string) => JSON.parse(readFileSync(join(cwd, name), 'utf8'));
  await toolwright(cwd, ['init']);
  expect((await toolwright(cwd, ['init', '--json'])).json().next.join()).not.toContain('registerSchemas');
  expect(read('nest-cli.json')).toEqual(after);
  expect(read('package.json').scripts).toEqual(manifest.scripts);
});
