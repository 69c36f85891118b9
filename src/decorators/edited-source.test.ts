import { spawnSync } from 'node:child_process';
import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import ts from 'typescript';
import { scratchProject, writeFiles } from '../generator/fixtures/scratch.js';
import { Registrar, generate, sameSchemas } from '../generator/index.js';

const SOURCE = {
  types: `
    import { Max } from 'class-validator';
    /** @minimum 1 */
    export type Count = number;
    export interface Query {
      /** @maxLength 20 */
      words: string;
      owner: string;
      count: Count;
    }
    export interface Unrelated {
      /** @maximum 3 */
      stars: number;
    }
    export enum Order { Newest = 'newest', Oldest = 'oldest' }
    export const PAGE = 25;
    export type integer = number;
    export class Big { @Max(5000) cents: number = 1 }
    export class Small { @Max(50) cents: number = 1 }
    export interface Bare { cents: number }`,
  tools: `
    import { tool } from 'toolwright';
    import { Big, Order, PAGE, Small, type Bare, type Query, type integer } from './types.js';
    export class Repo<T> { @tool('Get.') get(): T { throw 0; } }
    export class Bound<T extends { cents: number }> { @tool('Get.') get(): T { throw 0; } }
    export class Search {
      @tool('Pay.') pay(one: Big, many: Big[], bare: Bare, count: number): object { return [one, many, bare, count]; }
      /** @param limit Most rows. @maximum 50 */
      @tool('Find.')
      find(query: Query, limit = 10, order = Order.Newest, page = PAGE, { tags = ['new'] }: { tags?: string[] } = {}, from?: number) {
        const skipped = 1;
        return [query, limit, order, page, tags, from, skipped].length;
      }
    }
    export const made = new Search();`,
  main: `
    import { extractTools } from 'toolwright';
    import { made } from './tools.js';
    import { registerSchemas } from './toolwright.gen.js';
    registerSchemas();
    extractTools(made);`,
};

let directory: string;
let module: string;
const inFolder = (folder: string, extension: string, files: object, change: (text: string) => string) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}.${extension}`, change(text)]));
const byTsc = (text: string) =>
  ts.transpile(text, { target: 9, module: 99, experimentalDecorators: true, emitDecoratorMetadata: true });

function build(from = '', to = '', compile = byTsc): void {
  const files = { ...SOURCE, 'toolwright.gen': module };
  const edit = (text: string) => (text === module ? text : text.replace(from, to));
  expect(Object.values(SOURCE).join()).toContain(from);
  writeFiles(directory, inFolder('src', 'ts', files, edit));
  writeFiles(
    directory,
    inFolder('dist', 'js', files, (text) => compile(edit(text))),
  );
}
const start = () => spawnSync(process.execPath, [join(directory, 'dist/main.js')], { encoding: 'utf8' }).stderr;
const STALE = /Search\.find has changed.*Run `npx toolwright generate`/;

beforeAll(() => {
  directory = scratchProject(inFolder('src', 'ts', SOURCE, String), ['class-validator']);
  module = generate(directory, [{ paths: [] }]).modules[0].text;
});

test.each([
  ['@maxLength 20', '@maxLength 30'],
  ['/** @maxLength 20 */', ''],
  ['owner: string', '/** @format email */ owner: string'],
  ['@minimum 1', '@minimum 0'],
  ['@maximum 50', '@maximum 500'],
  ['PAGE = 25', 'PAGE = 250'],
  ['limit = 10', 'limit = PAGE'],
])('beside its source, a build does not start once `%s` is `%s`', (from, to) => {
  build(from, to);
  expect(start()).toMatch(STALE);
});

test.each([
  ['limit = 10', 'limit = 10 * 2'],
  ['limit = 10', 'limit?: number'],
  ['from?: number', 'from = 0'],
  ['order = Order.Newest', 'order = Order.Oldest'],
  ["['new']", "['new', 'old']"],
])('nor without its source, once `%s` is `%s`', (from, to) => {
  build(from, to);
  rmSync(join(directory, 'src'), { recursive: true });
  expect(start()).toMatch(STALE);
});

test.each([
  ['skipped = 1', '/** Not counted. */ skipped = 2'],
  ['@maximum 3', '@maximum 5'],
  ['page = PAGE', 'page: number = PAGE'],
  ['page = PAGE', 'page = 25'],
  ['PAGE = 25', 'PAGE: number = 25'],
  ['cents: number = 1', 'cents: number = 2'],
  ['/** @maxLength 20 */', '/**\n * @maxLength 20\n */'],
  ["tags = ['new']", 'tags=[\n"new",\n]'],
])('it starts when `%s` is `%s`', (from, to) => {
  build(from, to);
  expect(start()).toBe('');
});

test.each([
  ['many: Big[]', 'many: Small[]'],
  ['count: number', 'count: integer'],
])('a type of the same shape is noticed: `%s` to `%s`', (from, to) => {
  build(from, to);
  expect(start()).toMatch(/Search\.pay has changed/);
});

test.each([
  ['one: Big', 'one: Small', /Search\.pay has changed.*the type of one/],
  ['bare: Bare', 'bare: Small', /Search\.pay has changed.*the type of bare/],
  ['new Search()', 'new (class Users extends Repo<Bare> {})()', /Users\.get: its result depends on T/],
  ['new Search()', 'new (class Wider extends Bound<Big> {})()', /Wider\.get: its result depends on/],
  ['new Search()', 'new (class Narrow extends Search { pay(): Bare { throw 0; } })()', /Narrow\.pay overrides a tool/],
])('a build alone does not start once `%s` is `%s`', (from, to, message) => {
  build(from, to);
  rmSync(join(directory, 'src'), { recursive: true });
  const output = start();
  expect(output).toMatch(message);
  expect(output).toContain('stale_schemas');
});

test('an edit to a body leaves the schemas the same, and one to a limit does not', () => {
  const after = (from, to) => (build(from, to), generate(directory, [{ paths: [] }]).modules[0].text);
  const bodyEdited = after('skipped = 1', 'skipped = 2');
  expect(bodyEdited).not.toBe(module);
  expect(sameSchemas(bodyEdited, module)).toBe(true);
  expect(sameSchemas(after('@minimum 1', '@minimum 0'), module)).toBe(false);
});

test("the Nest CLI's leftover metadata serves until a type changes", () => {
  build();
  const { code } = new Registrar(directory).write(join(directory, 'src/metadata.ts'));
  const startAfter = (from, to) => {
    build(from, to);
    writeFiles(directory, {
      'dist/toolwright.gen.js': byTsc(`await (${code})(); export function registerSchemas() {}`),
    });
    return start();
  };
  expect(startAfter('skipped = 1', 'skipped = 2')).toBe('');
  expect(startAfter('owner: string', 'owner?: string')).toMatch(/Search\.find has changed.*"typeCheck": true/);
});

test('it starts when minified, and when the source was edited after the build', () => {
  build('', '', (text) => transformSync(byTsc(text), { minify: true }).code);
  writeFiles(directory, { 'src/types.ts': SOURCE.types.replace('@minimum 1', '@minimum 0') });
  const later = new Date(Date.now() + 5000);
  utimesSync(join(directory, 'src/types.ts'), later, later);
  expect(start()).toBe('');
});
