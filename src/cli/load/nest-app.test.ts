import { scratchProject } from '../../generator/fixtures/scratch.js';
import { toolwright } from '../fixtures/cli.js';

const FILES = {
  'tsconfig.json': {
    compilerOptions: { module: 'nodenext', experimentalDecorators: true, emitDecoratorMetadata: true, types: [] },
  },
  'services.ts': `
    import { Injectable } from '@nestjs/common';
    import { tool } from 'toolwright';
    @Injectable() export class Database { rows = 3; }
    @Injectable() export class Orders {
      constructor(private readonly database: Database) {}
      @tool('Create an order for the caller.') create() { return ++this.database.rows; }
    }
    @Injectable() export class Users { @tool('Register a new person.') create() {} }`,
  'app.module.ts': `
    import { Module } from '@nestjs/common';
    import { ToolwrightModule } from 'toolwright/nest';
    import { Database, Orders, Users } from './services.js';
    @Module({ imports: [ToolwrightModule.forRoot()], providers: [Database, Orders, Users] })
    export class AppModule {}
    export { Orders };`,
  'app.ts': `
    import { NestFactory } from '@nestjs/core';
    import { AppModule } from './app.module.js';
    const app = await NestFactory.create(AppModule, { logger: false });
    export default app.useGlobalGuards({ canActivate: (it) => it.switchToHttp().getRequest().user.admin });`,
};

const project = scratchProject(FILES, ['@nestjs/common', '@nestjs/core']);
const run = async (...args) => JSON.parse((await toolwright(project, [...args, '--json'])).stdout);

test('lint starts a Nest application, whatever classes are exported beside it, and sees its global guards', async () => {
  const unguarded = async (file) =>
    (await run('lint', file)).findings.filter(({ rule }) => rule === 'unguarded_write').map(({ tool }) => tool);
  expect(await unguarded('app.module.ts')).toEqual(['Orders_create', 'Users_create']);
  expect(await unguarded('app.ts')).toEqual([]);
}, 180_000);

test('a call has the real providers and guards, and --context for its request', async () => {
  const call = (user) => run('call', 'app.ts', 'Orders_create', '--context', JSON.stringify({ user }));
  expect(await call({ admin: true })).toMatchObject({ ok: true, value: 4 });
  expect(await call({ admin: false })).toMatchObject({ ok: false, error: { code: 'forbidden' } });
}, 180_000);
