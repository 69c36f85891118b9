import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { insert } from '../../plugin/insert.js';
import { ts } from '../compiler.js';
import { scratchProject, writeFiles } from '../fixtures/scratch.js';
import { Embedder } from './embedder.js';

const embedIn = (directory, embedder = new Embedder()) => {
  const path = (name) => join(directory, name);
  return (name) => embedder.embed(path(name), readFileSync(path(name), 'utf8'));
};
const added = ({ insertions }) => insertions.map(({ text }) => text).join('');
const toolTaking = (type, imports = '') =>
  `import { tool } from 'toolwright';\n${imports}\nclass Tools {\n  @tool('Run.') run(input: ${type}) {}\n}`;

/** Compiles a project file by file, and gives what a script then prints. */
function compileAndRun(directory, script, options = {}) {
  const embed = embedIn(directory, new Embedder({ requires: true }));
  writeFiles(directory, { 'package.json': { name: 'app' } });
  for (const name of readdirSync(directory).filter((it) => it.endsWith('.ts'))) {
    const text = readFileSync(join(directory, name), 'utf8');
    const { insertions, errors } = embed(name);
    const { code } = insert(name, text, insertions);
    expect(errors).toEqual([]);
    expect(insertions.filter((it) => it.at < text.length && it.text.includes('\n'))).toEqual([]);
    const compilerOptions: any = { target: 'es2022', module: 'commonjs', experimentalDecorators: true, ...options };
    writeFiles(directory, { [name.replace(/ts$/, 'js')]: ts.transpileModule(code, { compilerOptions }).outputText });
  }
  return JSON.parse(execFileSync(process.execPath, ['-e', script], { cwd: directory, encoding: 'utf8' }));
}

test.each([{ target: 'es2020' }, {}, { experimentalDecorators: false }])(
  'every shape of class works: %j',
  (options) => {
    const directory = scratchProject({});
    cpSync('test/fixtures/embedded', directory, { recursive: true });
    const seen = compileAndRun(directory, "require('./observe.js').observe().then(console.log)", options);
    expect(seen).toEqual(JSON.parse(readFileSync('test/fixtures/embedded/expected.json', 'utf8')));
  },
);

test('so do class expressions, which only standard decorators allow', () => {
  const directory = scratchProject({
    'main.ts': `
      import { extractTools, tool } from 'toolwright';
      const mixin = <B extends new (...all: any[]) => object>(base: B) => class extends base { @tool('A.') a(n: number) {} };
      const tools = extractTools(new (class extends mixin(Object) { @tool('B.') b(on: boolean) {} })());
      console.log(JSON.stringify([...tools].map((it) => it.inputSchema.properties)));`,
  });
  const seen = compileAndRun(directory, "require('./main.js')", { experimentalDecorators: false });
  expect(seen).toEqual([{ n: { type: 'number' } }, { on: { type: 'boolean' } }]);
});

test('a file with no tools is left alone, and needs no project unless it has a subclass or a decorated method', () => {
  const embedder = new Embedder({ tsconfig: 'absent.json' });
  for (const text of ['export const a = 1;', 'export class A { run() {} }', 'class A {}\nexport const a = new A();'])
    expect(embedder.embed('a.ts', text)).toEqual({ insertions: [], errors: [], dependencies: [], missing: [] });
  expect(() => embedder.embed('a.ts', 'class A extends Error {}')).toThrow(/absent\.json/);
});

test('it follows the disk: an edit, a refused type, a missing file, a global and a base that gains a tool', () => {
  const directory = scratchProject({
    'tools.ts': toolTaking('Input', "import type { Input } from './input.js';"),
    'input.ts': "export interface Input { mode: import('./mode.js').Mode; unit: Unit }",
    'mode.ts': "export type Mode = 'slow' | 'fast';",
    'globals.d.ts': "type Unit = 'kg' | 'lb';",
    'base.ts': 'export class Base<T> { run(input: T) {} }',
    'heir.ts': "import { Base } from './base.js';\nexport class Heir extends Base<'x' | 'y'> {}",
  });
  const embed = embedIn(directory);
  const first = embed('tools.ts');
  expect(added(first)).toContain('["slow","fast"]');
  const own = ['tools.ts', 'input.ts', 'mode.ts', 'globals.d.ts', 'tsconfig.json'];
  expect(first.dependencies).toEqual(expect.arrayContaining(own.map((name) => join(directory, name))));
  expect(first.dependencies).not.toContain(join(directory, 'base.ts'));

  writeFiles(directory, { 'mode.ts': "export type Mode = 'warm' | 'cold';" });
  expect(added(embed('tools.ts'))).toContain('["warm","cold"]');
  writeFiles(directory, { 'globals.d.ts': "type Unit = 'kg' | 'oz';" });
  expect(added(embed('tools.ts'))).toContain('["kg","oz"]');
  writeFiles(directory, { 'mode.ts': 'export type Mode = () => void;' });
  expect(embed('tools.ts').errors).toEqual([expect.stringMatching(/tools\.ts:4: Tools\.run\(input\): in `mode`/)]);
  rmSync(join(directory, 'mode.ts'));
  expect(embed('tools.ts')).toMatchObject({
    errors: [expect.stringContaining('cannot be found')],
    missing: expect.arrayContaining([join(directory, 'mode.ts')]),
  });
  writeFiles(directory, { 'mode.ts': "export type Mode = 'on' | 'off';" });
  expect(added(embed('tools.ts'))).toContain('["on","off"]');

  expect(embed('heir.ts')).toMatchObject({
    insertions: [],
    dependencies: expect.arrayContaining([join(directory, 'base.ts')]),
  });
  writeFiles(directory, {
    'base.ts': "import { tool } from 'toolwright';\nexport class Base<T> { @tool('Run.') run(input: T) {} }",
  });
  expect(added(embed('heir.ts'))).toContain('["x","y"]');
});

test('a class that nothing can name is refused with the remedy', () => {
  const directory = scratchProject({
    'tools.ts': toolTaking('InstanceType<typeof Made>', "import type { Made } from './made.js';"),
    'made.ts': 'export const Made = (() => { class Inner { count = 1; } return Inner; })();',
  });
  expect(embedIn(directory)('tools.ts').errors).toEqual([
    expect.stringMatching(/tools\.ts:4: Tools\.run\(input\): the class Inner is out of reach.*Export it/),
  ]);
});

test('a cycle that an added import would break is refused where nothing can load a module late', () => {
  const directory = scratchProject({});
  cpSync('test/fixtures/embedded', directory, { recursive: true });
  expect(embedIn(directory)('post.ts').errors).toEqual([
    expect.stringMatching(/Stamps\.run\(stamp\): .*stamp\.ts needs this file's values while it loads/),
  ]);
});

test('the handlers that a list names get their schemas at the list', () => {
  const directory = scratchProject({
    'users.ts': `
      import { tool } from 'toolwright';
      class Base { inherited(page: number) {} }
      export class Users extends Base { find(id: string) {} unlisted() {} @tool('Own.') own() {} }`,
    'app.ts': `
      import { Users } from './users.js';
      const routeTools = (controller: any, handlers: unknown) => controller[Symbol.for('toolwright.schemas')];
      routeTools(Users, { find: 'Find.' });
      console.log(JSON.stringify(routeTools(Users, { inherited: 'Count.' })));`,
  });
  const { methods } = compileAndRun(directory, "require('./app.js')");
  expect(Object.keys(methods)).toEqual(['own', 'find', 'inherited']);
  expect(methods.inherited.parameters).toEqual([{ name: 'page', schema: { type: 'number' } }]);
});
