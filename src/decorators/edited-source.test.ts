import { spawnSync } from 'node:child_process';
import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import ts from 'typescript';
import { scratchProject, writeFiles } from '../generator/fixtures/scratch.js';
import { generate } from '../generator/index.js';

const SOURCE = {
  types: `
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
    export const PAGE = 25;`,
  tools: `
    import { tool } from 'toolwright';
    import { Order, PAGE, type Query } from './types.js';
    export class Search {
      /** @param limit Most rows. @maximum 50 */
      @tool('Find.')
      find(query: Query, limit = 10, order = Order.Newest, page = PAGE, { tags = ['new'] }: { tags?: string[] } = {}, from?: number) {
        const skipped = 1;
        return [query, limit, order, page, tags, from, skipped].length;
      }
    }`,
  main: `
    import { extractTools } from 'toolwright';
    import { Search } from './tools.js';
    import { registerSchemas } from './toolwright.gen.js';
    registerSchemas();
    extractTools(new Search());`,
};

let directory: string;
let module: string;
const inFolder = (folder: string, extension: string, files: object, change: (text: string) => string) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}.${extension}`, change(text)]));
const byTsc = (text: string) => ts.transpile(text, { target: 9, module: 99, experimentalDecorators: true });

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
  directory = scratchProject(inFolder('src', 'ts', SOURCE, String));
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
  ['/** @maxLength 20 */', '/**\n * @maxLength 20\n */'],
  ["tags = ['new']", 'tags=[\n"new",\n]'],
])('it starts when `%s` is `%s`', (from, to) => {
  build(from, to);
  expect(start()).toBe('');
});

test('it starts when minified, and when the source was edited after the build', () => {
  build('', '', (text) => transformSync(byTsc(text), { minify: true }).code);
  writeFiles(directory, { 'src/types.ts': SOURCE.types.replace('@minimum 1', '@minimum 0') });
  const later = new Date(Date.now() + 5000);
  utimesSync(join(directory, 'src/types.ts'), later, later);
  expect(start()).toBe('');
});
