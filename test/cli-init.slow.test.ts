// Sets up real projects from the packed package, with the commands that the manual gives.
import { execSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cleanEnv } from '../src/cli/fixtures/cli.js';
import { writeFiles } from '../src/generator/fixtures/scratch.js';

const root = mkdtempSync(join(tmpdir(), 'toolwright-init-'));
// What `npm run` leaves in the environment would point npm at this repository.
const env = Object.fromEntries(
  Object.entries(cleanEnv).filter(([name]) => !/^npm_(package|config_local_prefix)/.test(name)),
);
const run = (cwd: string, command: string) => execSync(command, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim();
let packed: string;

beforeAll(() => {
  packed = join(root, JSON.parse(run('.', `npm pack --ignore-scripts --json --pack-destination ${root}`))[0].filename);
});
afterAll(() => rmSync(root, { recursive: true }));

test('two commands lead from an empty folder to a tool call, and the project builds', () => {
  const cwd = mkdtempSync(join(root, 'empty-'));
  expect(run(cwd, `npx --yes --package ${packed} toolwright init`)).toContain('Hello, Ada!');
  expect(run(cwd, `npx --no toolwright call src/tools.ts greet '{"name":"Ada","language":"es"}'`)).toBe('¡Hola, Ada!');
  run(cwd, 'npm run build');
  rmSync(join(cwd, 'src'), { recursive: true });
  expect(run(cwd, `npx --no toolwright call dist/tools.js greet '{"name":"Bo"}'`)).toBe('Hello, Bo!');
});

test('sets up a Nest project, whose built application then has the tool', () => {
  const cwd = mkdtempSync(join(root, 'nest-'));
  writeFiles(cwd, {
    'package.json': { name: 'api', scripts: { build: 'tsc', 'start:dev': 'nest start --watch' } },
    'tsconfig.json': `{
      // Nest's own, less the option that init is to add.
      "compilerOptions": { "module": "nodenext", "target": "es2023", "isolatedModules": true, "removeComments": true,
        "experimentalDecorators": true, "skipLibCheck": true, "types": ["node"], "rootDir": "src", "outDir": "dist" },
    }`,
    'src/main.ts': `
      import { Module } from '@nestjs/common';
      import { NestFactory } from '@nestjs/core';
      import { extractTools } from 'toolwright';
      import { GreetingTools } from './greeting.tools';
      import { registerSchemas } from './toolwright.gen';
      registerSchemas();
      @Module({ providers: [GreetingTools] }) class AppModule {}
      export default NestFactory.createApplicationContext(AppModule, { logger: false }).then((app) => extractTools(app.get(GreetingTools)));`,
  });
  run(cwd, `npm install --no-audit ${packed} @nestjs/core@11 @nestjs/common@11 rxjs reflect-metadata typescript@6.0`);
  expect(run(cwd, 'npx --no toolwright init')).toMatch(/created src\/greeting\.tools\.ts[^]*Hello, Ada!/);
  expect(JSON.parse(readFileSync(join(cwd, 'package.json'), 'utf8')).scripts['prestart:dev']).toBe(
    'toolwright generate',
  );
  run(cwd, 'npm run build');
  for (const main of ['dist/main.js', 'src/main.ts']) {
    expect(run(cwd, `npx --no toolwright call ${main} greet '{"name":"Cy"}'`)).toBe('Hello, Cy!');
  }
});
