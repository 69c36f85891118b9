import { exec, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { writeFiles } from '../src/generator/fixtures/scratch.js';

const SHARED = 'rxjs reflect-metadata class-validator class-transformer @types/node@20 @swc/core';
const PACKAGES = {
  11: 'typescript@5.9 @swc/cli@0.7 ts-loader@9',
  12: `typescript@6.0 @swc/cli@0.8 @rspack/core webpack webpack-node-externals tsconfig-paths-webpack-plugin ts-loader@9`,
};

const root = mkdtempSync(join(tmpdir(), 'toolwright-nest-cli-'));
const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('JEST_')));
const envOf = (cwd: string) => ({ ...inherited, PATH: `${cwd}/../node_modules/.bin:${inherited.PATH}`, NO_COLOR: '1' });

function run(cwd: string, command: string): Promise<string> {
  return new Promise((resolve, reject) => {
    exec(command, { cwd, env: envOf(cwd) }, (error, stdout, stderr) =>
      error ? reject(new Error(`${command} failed:\n${stdout}${stderr}`)) : resolve(stdout),
    );
  });
}

const modes = (...names: string[]) => `export type Mode = ${names.map((it) => `'${it}'`).join(' | ')};`;

/** An application whose tools take a union from two imports away, and a DTO that only an interface names. */
function app(major: number, compilerOptions: object, { type = 'commonjs', monorepo = false } = {}) {
  const directory = mkdtempSync(join(root, `nest-${major}`, 'app-'));
  const [src, lib] = monorepo ? ['apps/api/src', 'libs/ship/src'] : ['src', 'src/ship'];
  const end = type === 'module' ? '.js' : '';
  const more = Array.from({ length: 98 }, (_, n) => `@tool('More.') more${n}(parcel: Parcel) { return parcel.mode; }`);
  const tsconfig = {
    ...{ target: 'es2022', module: 'nodenext', strict: true, skipLibCheck: true, types: ['node'], outDir: 'dist' },
    ...{ experimentalDecorators: true, emitDecoratorMetadata: true, isolatedModules: true, incremental: true },
    ...{
      declaration: true,
      rootDir: monorepo ? '.' : major === 12 ? 'src' : undefined,
      tsBuildInfoFile: 'dist/build.tsbuildinfo',
    },
    ...(monorepo && { paths: { '@app/ship': [`./${lib}/ship.tools${end && '.ts'}`] } }),
    ...(major === 11 && { baseUrl: '.' }),
  };
  const project = { type: 'application', root: 'apps/api', sourceRoot: src, entryFile: 'main' };
  const ownConfig = { tsConfigPath: 'apps/api/tsconfig.app.json' };
  writeFiles(directory, {
    'package.json': { name: 'app', type, dependencies: { '@nestjs/core': '*', toolwright: '*' } },
    'tsconfig.json': { compilerOptions: tsconfig, ...(!monorepo && { include: ['src'] }) },
    ...(monorepo && {
      [ownConfig.tsConfigPath]: {
        extends: '../../tsconfig.json',
        compilerOptions: { outDir: '../../dist/apps/api' },
        include: ['src'],
      },
    }),
    'nest-cli.json': monorepo
      ? {
          monorepo,
          root: 'apps/api',
          sourceRoot: src,
          compilerOptions: { ...compilerOptions, ...ownConfig },
          projects: { api: { ...project, compilerOptions: ownConfig } },
        }
      : { sourceRoot: src, compilerOptions },
    [`${lib}/mode.ts`]: modes('air', 'road'),
    [`${lib}/parcel.ts`]: `import { MinLength } from 'class-validator';
      import type { Mode } from './mode${end}';
      ${'typeCheck' in compilerOptions ? 'export' : ''} class Address { @MinLength(3) city!: string }
      export interface Parcel { mode: Mode; to: Address }`,
    [`${lib}/ship.tools.ts`]: `import { Injectable } from '@nestjs/common';
      import { tool } from 'toolwright';
      import type { Parcel } from './parcel${end}';
      @Injectable()
      export class ShipTools {
        @tool('Ship.') ship(parcel: Parcel) { return parcel.to.constructor.name; }
        ${more.join('\n')}
      }`,
    [`${lib}/courier.ts`]: `import { toolsFrom } from 'toolwright';
      import type { Mode } from './mode${end}';
      export const courier = toolsFrom({ book: (mode: Mode) => mode }, { book: 'Book.' });`,
    [`${src}/rates.controller.ts`]: `import { Controller, Get, Param } from '@nestjs/common';
      @Controller('rates')
      export class Rates { @Get(':zone') rate(@Param('zone') zone: 'eu' | 'us') { return { zone }; } }`,
    [`${src}/main.ts`]: `import { Module } from '@nestjs/common';
      import { NestFactory } from '@nestjs/core';
      import { type Agent, extractTools } from 'toolwright';
      import { ToolwrightModule, getAgentToken, routeTools } from 'toolwright/nest';
      import { ShipTools } from '${monorepo ? '@app/ship' : `./ship/ship.tools${end}`}';
      import { courier } from '${monorepo ? `../../../${lib}` : './ship'}/courier${end}';
      import { Rates } from './rates.controller${end}';
      const tools = [ShipTools, routeTools(Rates, { rate: 'Get a rate.' }), courier];
      @Module({
        imports: [ToolwrightModule.forRoot({ model: 'none' }), ToolwrightModule.forFeature({ name: 'desk', tools })],
        providers: [ShipTools],
        controllers: [Rates],
      })
      class AppModule {}
      void NestFactory.createApplicationContext(AppModule, { logger: ['error'] }).then(async (app) => {
        const shown = app.get<Agent>(getAgentToken('desk')).tools;
        const enumOf = (name: string, field: string) => shown.get(name)?.inputSchema.properties?.[field]?.enum;
        const ship = (city: string) => extractTools(app.get(ShipTools)).call('ship', { mode: 'air', to: { city } });
        const calls = [(await ship('Oslo')).text, (await ship('O')).ok];
        console.log(\`seen \${[enumOf('ship', 'mode'), enumOf('book', 'mode'), enumOf('rate', 'zone'), calls].join(' ')}.\`);
      });`,
  });
  return {
    directory,
    setModes: (...names: string[]) => writeFiles(directory, { [`${lib}/mode.ts`]: modes(...names) }),
  };
}

const seen = (modes: string) => `seen ${modes} ${modes} eu,us Address,false.`;
const plugins = ['toolwright/plugin'];

beforeAll(() => run(process.cwd(), `npm pack --ignore-scripts --pack-destination ${root}`));
afterAll(() => rmSync(root, { recursive: true, force: true }));

describe.each([11, 12])('the Nest CLI %i', (major) => {
  beforeAll(async () => {
    const folder = join(root, `nest-${major}`);
    writeFiles(folder, { 'package.json': { private: true } });
    const nest = ['cli', 'common', 'core'].map((name) => `@nestjs/${name}@${major}`).join(' ');
    const flags = '--no-audit --no-fund --prefer-offline --ignore-scripts';
    await run(folder, `npm install ${flags} ../toolwright-*.tgz ${nest} ${PACKAGES[major]} ${SHARED}`);
  });

  const type = major === 12 ? 'module' : 'commonjs';
  const BUILDS = [
    ['tsc', { plugins }, { type }, 'dist/main.js'],
    ['SWC', { plugins, builder: 'swc', typeCheck: true }, { type }, 'dist/main.js'],
    ['webpack, in a monorepo', { plugins, builder: 'webpack' }, { monorepo: true }, 'dist/apps/api/main.js'],
    major === 12
      ? ['Rspack, in a monorepo', { builder: 'rspack' }, { type, monorepo: true }, 'dist/apps/api/main.js']
      : ['tsc, in a monorepo', { plugins }, { monorepo: true }, 'dist/apps/api/apps/api/src/main.js'],
  ] as const;

  test.each(BUILDS)('builds and watches with %s', async (name, compilerOptions, layout, entry) => {
    const { directory, setModes } = app(major, compilerOptions, layout);
    // Bundlers leave out the packages that they find here.
    await run(directory, 'ln -s ../node_modules node_modules');
    if (name.startsWith('Rspack')) await run(directory, 'toolwright init');

    const watch = spawn('nest', ['start', '--watch'], { cwd: directory, env: envOf(directory), detached: true });
    let output = '';
    for (const stream of [watch.stdout, watch.stderr]) stream.on('data', (data) => (output += data));
    const until = async (text: string) => {
      for (let waited = 0; !output.includes(text) && waited < 60_000; waited += 20) await setTimeout(20);
      expect(output).toContain(text);
    };
    try {
      await until(seen('air,road'));
      setModes('air', 'sea');
      await until(seen('air,sea'));
    } finally {
      if (watch.exitCode === null) await Promise.all([once(watch, 'exit'), process.kill(-watch.pid!, 'SIGKILL')]);
    }

    // An incremental build, which is then run with no source near it.
    setModes('air', 'rail');
    await run(directory, 'nest build');
    const deployed = mkdtempSync(join(directory, '..', 'deployed-'));
    cpSync(join(directory, 'dist'), join(deployed, 'dist'), { recursive: true });
    writeFiles(deployed, { 'package.json': readFileSync(join(directory, 'package.json'), 'utf8') });
    expect(await run(deployed, `node ${entry}`)).toContain(seen('air,rail'));
  });

  test('a type that cannot be a schema fails the build', async () => {
    const { directory } = app(major, { plugins });
    writeFiles(directory, { 'src/ship/mode.ts': 'export type Mode = Map<string, string>;' });
    await expect(run(directory, 'nest build')).rejects.toThrow(/ShipTools\.ship\(parcel\).*Take a Record/);
  });
});
