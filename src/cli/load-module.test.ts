import { scratchProject, writeFiles } from '../generator/fixtures/scratch.js';
import { toolwright } from './fixtures/cli.js';

const FILES = {
  'tsconfig.json': `{ // A comment.
    "compilerOptions": { "module": "nodenext", "experimentalDecorators": true, "emitDecoratorMetadata": true, "types": [],
      "paths": { "@lib/*": ["./src/lib/*"] }, } }`,
  'src/lib/types.ts': `export interface Filter { state: 'open' | 'closed' }\nexport class Draft { to!: string; shout() { return this.to + '!' } }`,
  'src/lib/secret.cts': `export const SECRET = 'hunter2'`,
  'src/tools.ts': `
    import { ToolContext, extractTools, registerSecret, tool } from 'toolwright';
    import { Draft, Filter } from '@lib/types';
    import { SECRET } from './lib/secret.cjs';
    export { Filter } from './lib/types.js';
    registerSecret(SECRET);
    export abstract class Base { @tool('Say who asks.') who(ctx: ToolContext) { return ctx.context; } }
    export class Mail extends Base {
      constructor(options?: object) { super(); }
      @tool('Send.') async send(draft: Draft, filter: Filter, parent: ToolContext) {
        const types = Reflect.getMetadata('design:paramtypes', Mail.prototype, 'send').map((it: any) => it.name);
        return [draft.shout(), types, SECRET, (await extractTools(this).call('who', {}, { parent })).text, new Error().stack];
      }
    }`,
};

test.each(['module', 'commonjs'])(
  'loads TypeScript as %s, with paths, metadata and one copy of the package',
  async (type) => {
    const project = scratchProject({ ...FILES, 'package.json': { name: 'app', type } });
    const args = ['call', 'src/tools.ts', 'send', '{"draft":{"to":"Ada"},"filter":{"state":"OPEN"}}', '-c', '"u1"'];
    const { stdout, stderr } = await toolwright(project, args);
    expect(stderr).toBe('');
    expect(JSON.parse(stdout)).toEqual([
      'Ada!',
      ['Draft', 'Object', 'ToolContext'],
      '[redacted]',
      'u1',
      expect.stringContaining('tools.ts:12:'),
    ]);
  },
);

test('a class that needs arguments can be listed but not called, and an edit is seen', async () => {
  const source = `import { tool } from 'toolwright';
    class Repo { constructor(readonly db: object, readonly limit = 1) {} }
    export class Orders extends Repo { @tool('Count orders.', { schema: { type: 'object' } }) count() { return 1; } }`;
  const project = scratchProject({ 'orders.ts': source });
  expect((await toolwright(project, ['list', 'orders.ts', '--json'])).json().tools[0].origin).toBe('Orders.count');
  expect((await toolwright(project, ['call', 'orders.ts', 'count'])).stderr).toContain(
    'export const tools = new Orders(db);',
  );
  writeFiles(project, { 'orders.ts': `${source}\nconst = 1;` });
  expect((await toolwright(project, ['list', 'orders.ts'])).stderr).toMatch(/orders\.ts:4:\d+: /);
});

test('a lone file may use top-level await and import.meta, whatever the package says', async () => {
  const project = scratchProject({
    'package.json': { name: 'app' },
    'unit.ts': 'export default "kg"',
    'scale.ts': `import { createFunctionTool } from 'toolwright';
      import unit from './unit';
      const weight: number = await Promise.resolve(7);
      export default createFunctionTool(() => [weight, unit, typeof import.meta.url], { name: 'weigh', description: 'Weigh.' });`,
  });
  expect((await toolwright(project, ['call', 'scale.ts', 'weigh', '{"input":""}'])).json()).toEqual([
    7,
    'kg',
    'string',
  ]);
});

describe('in JavaScript', () => {
  const toolset = `
    class Files {}
    for (const name of ['read', 'wipe']) {
      Files.prototype[name] = () => name;
      tool('It does ' + name, { schema: { type: 'object' } })(Files.prototype, name, { value: Files.prototype[name] });
    }`;
  const esm = `import { Agent, extractTools, tool } from 'toolwright'; ${toolset}\nconst files = new Files();`;
  const project = scratchProject({
    'filtered.js': `${esm} export { Files, files }; export const safe = extractTools(files).filter((it) => it.name === 'read');`,
    'agent.js': `${esm} export const tools = extractTools(files); export default new Agent({ name: 'A', model: 'm', tools });`,
    'twins.js': `${esm} export const a = files, b = new Files();`,
    'instance.cjs': `const { tool } = require('toolwright'); ${toolset} module.exports = new Files();`,
    'promise.cjs': `const { tool } = require('toolwright'); ${toolset} exports.default = Promise.resolve([new Files()]);`,
    'empty.js': 'export const answer = 42;',
  });

  test.each([
    ['filtered.js', 'read'],
    ['agent.js', 'read wipe'],
    ['twins.js', 'duplicate_tool_name'],
    ['twins.js --export b', 'read wipe'],
    ['instance.cjs', 'read wipe'],
    ['promise.cjs', 'read wipe'],
    ['empty.js', 'no_tools'],
  ])('%s gives %s', async (args, expected) => {
    const { tools, error } = (await toolwright(project, ['list', '--json', ...args.split(' ')])).json();
    expect(error?.code ?? tools.map(({ name }) => name).join(' ')).toBe(expected);
  });
});
