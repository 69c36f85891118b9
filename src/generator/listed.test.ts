import { join } from 'node:path';
import { scratchProject } from './fixtures/scratch.js';
import { generate } from './generate.js';

test('generate reads the handlers that an allow-list names, and only what a client sends', () => {
  const project = scratchProject({
    // Stands in for the package, whose declarations take seconds to read.
    'node_modules/@nestjs/common/package.json': { name: '@nestjs/common', types: 'index.d.ts' },
    'node_modules/@nestjs/common/index.d.ts': ['Get', 'Param', 'Req']
      .map((name) => `export declare function ${name}(data?: string): any;`)
      .join('\n'),
    'src/users.ts': `
      import { Get, Param, Req } from '@nestjs/common';
      class Base { @Get() inherited() { return 1; } }
      export class Users extends Base {
        @Get(':id') find(@Param('id') id, @Req() request: { cookies: string }) { return { id: 1 }; }
        @Get() unlisted() {}
      }`,
    'src/app.ts': `
      import { Users } from './users.js';
      declare function routeTools(controller: unknown, handlers: unknown): unknown;
      const chosen = { find: 'Find.', inherited: 'Count.' };
      routeTools(Users, chosen);`,
  });
  const [{ text, errors }] = generate(join(project, 'tsconfig.json'), [{ paths: [] }]).modules as any;
  expect(errors).toEqual([]);
  expect(text.match(/^ {4}"\w+"/gm).map((line) => line.trim())).toEqual(['"find"', '"inherited"']);
  expect(text).not.toContain('cookies');
});
